/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The steps of `dbf collect`, in their order: gather, announce, trim. */
#ifndef DBF_COLLECT_STEPS_H
#define DBF_COLLECT_STEPS_H

#include "dbf/collect/store.h"

/* What the command line asks for, beside cli_from. */
extern struct collection {
	const char *store, *hooks;
	int64_t max_files, max_bytes;
} collection;

/* Each locks the store for itself, and returns an exit status. */

/* Save the crash in cli_from. */
int gather_dump(void);

/* Save and release the last boot, the running kernel and its devcoredumps. */
int gather_system(void);

/* Announce the oldest file that has not been, and run the hooks for it. */
int announce_next(void);
/* Its status if there was one. */
#define ANNOUNCED 100

/* Remove files until the store fits: repeats, then the oldest. */
int trim_store(void);

#endif /* DBF_COLLECT_STEPS_H */
