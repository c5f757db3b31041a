/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A table for people, which fits their terminal. */
#ifndef DBF_TABLE_H
#define DBF_TABLE_H

#include "dbf/cli.h"

struct table_column {
	const char *title;
	bool right; /* aligned so */
	/* On a narrow terminal, columns go in this order, from 1; 0 stays. */
	int drop;
	/* But first, each is cut to no less than this width; 0 is never cut. */
	int cut;
};

void table_start(const struct table_column *columns, size_t count);

/*
 * Add the next cell. A row has one for each column and then a note, which is
 * printed in brackets unless it is empty.
 */
void table_add(const char *format, ...) DBF_PRINTF(1, 2);

/* Each takes a negative number for what is unknown. */
void table_add_number(int64_t number);
void table_add_bytes(int64_t bytes);

/* To the second, in UTC; 0 for none. */
void table_add_time(int64_t time);

void table_print(void);

#endif /* DBF_TABLE_H */
