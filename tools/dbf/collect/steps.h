/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The steps of `dbf collect`, in their order: gather, announce, trim. */
#ifndef DBF_COLLECT_STEPS_H
#define DBF_COLLECT_STEPS_H

#include "dbf/collect/store.h"

/*
 * Both take a locked store, report their failures and return an exit status.
 * The first takes the last boot, the running kernel and its devcoredumps, and
 * releases what it has saved. The second takes a dump.
 */
int gather_system(struct store *store);
int gather_dump(struct store *store, const struct cli_source *from);

/*
 * Announce each file of the store in @dir that has not been, and run the
 * executables in @hooks for it. Returns how many there were, or -1.
 */
int announce_all(const char *dir, const char *hooks, struct dbf_error *err);

struct trim_limits {
	uint64_t files, bytes;
};

/* Remove files from a locked store until it fits: repeats, then the oldest. */
int trim_store(struct store *store, const struct trim_limits *limits,
	       struct dbf_error *err);

#endif /* DBF_COLLECT_STEPS_H */
