/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finding the incidents that are not yet in the store, and saving them. */
#ifndef DBF_COLLECT_GATHER_H
#define DBF_COLLECT_GATHER_H

#include "dbf/collect/store.h"

/*
 * Both take a locked store, report their failures and return an exit status.
 * The first takes the last boot, the running kernel and its devcoredumps, and
 * releases what it has saved. The second takes a dump.
 */
int gather_system(struct store *store);
int gather_dump(struct store *store, const struct cli_source *from);

#endif /* DBF_COLLECT_GATHER_H */
