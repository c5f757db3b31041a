/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The incidents on the disk: a store's files, and dumps. */
#ifndef DBF_COLLECT_CATALOGUE_H
#define DBF_COLLECT_CATALOGUE_H

#include "dbf/collect/summary.h"
#include "cli/alloc.h"

struct catalogue_row {
	char number[24]; /* "3" in a store; "d3" for a dump that is in none */
	struct summary summary;
	int64_t size;
	char *path;
	/* More of the same incident, or NULL: */
	char *dump, *devcoredump;
};

/* Starts as all zeros. Oldest first. */
struct catalogue {
	ARRAY(struct catalogue_row) rows;
	unsigned int dumps; /* how many have been numbered */
};

/*
 * Add what is in @dirs, or with none in the usual places. Reports what cannot be
 * read, and returns an exit status.
 */
int catalogue_read(struct catalogue *catalogue, char **dirs, int count);
void catalogue_free(struct catalogue *catalogue);

/* The path of the incident with @number, or "last"; for the caller to free. */
char *catalogue_find(const char *number, struct dbf_error *err);

#endif /* DBF_COLLECT_CATALOGUE_H */
