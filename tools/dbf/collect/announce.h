/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Telling people of a saved incident: a line in the journal, and the hooks. */
#ifndef DBF_COLLECT_ANNOUNCE_H
#define DBF_COLLECT_ANNOUNCE_H

#include "dbf/collect/store.h"

/*
 * Announce each file of the store in @dir that has not been, and run the
 * executables in @hooks for it. Returns how many there were, or -1.
 */
int announce_all(const char *dir, const char *hooks, struct dbf_error *err);

#endif /* DBF_COLLECT_ANNOUNCE_H */
