/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A table for people, which fits their terminal. */
#ifndef DBF_TABLE_H
#define DBF_TABLE_H

#include "cli/alloc.h"

#define TABLE_MAX_COLUMNS 12

struct table_column {
	const char *title;
	bool right; /* aligned so */
	/* On a narrow terminal, columns go in this order, from 1; 0 stays. */
	int drop;
	/* But first, each is cut to no less than this width; 0 is never cut. */
	int cut;
};

/* Set the first two members, and the rest to zeros. */
struct table {
	const struct table_column *columns;
	size_t nr_columns;
	ARRAY(char *) cells;
};

/*
 * Add the next cell. A row has one for each column and then a note, which is
 * printed in brackets unless it is empty.
 */
void table_add(struct table *table, const char *format, ...) DBF_PRINTF(2, 3);

/* Each takes a negative number for what is unknown. */
void table_add_number(struct table *table, int64_t number);
void table_add_bytes(struct table *table, int64_t bytes);

/* To the second, in UTC; 0 for none. */
void table_add_time(struct table *table, int64_t time);

/* Print it, and free its cells. */
void table_finish(struct table *table);

#endif /* DBF_TABLE_H */
