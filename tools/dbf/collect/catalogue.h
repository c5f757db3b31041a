/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The incidents on the disk: a store's files, and dumps. */
#ifndef DBF_COLLECT_CATALOGUE_H
#define DBF_COLLECT_CATALOGUE_H

#include "dbf/collect/summary.h"

struct catalogue_row {
	const char *number; /* "3" in a store; "d3" for a dump that is in none */
	const char *path;
	/* More of the same incident, or NULL: */
	const char *dump, *devcoredump;
	struct summary summary;
};

typedef ARRAY(struct catalogue_row) catalogue_t;

/*
 * Add what is in @dirs, or with none in the usual places, oldest first. Reports
 * what cannot be read, and returns an exit status.
 */
int catalogue_read(catalogue_t *rows, char **dirs, int count);

/* The path of the incident with @number, or "last". */
const char *catalogue_find(const char *number);

#endif /* DBF_COLLECT_CATALOGUE_H */
