/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * CSV as people save it.
 *
 * libcsv splits the cells; this finds the delimiter (comma, semicolon, tab or
 * bar, or Excel's "sep=" line) and the header, and counts lines. lines.h deals
 * with encodings and line ends, number.h with decimal commas.
 */
#ifndef DBF_UTIL_CSV_H
#define DBF_UTIL_CSV_H

#include <stdbool.h>
#include <stddef.h>

/* Cells are trimmed, and empty cells at the end of a row are not counted. */
struct table_row {
	unsigned long line; /* where the row starts */
	size_t count;
	char **cells;
};

/* Keep {a,b} in one cell even though nobody quoted it. */
#define TABLE_JOIN_BRACES 1u

struct table {
	char delimiter;
	char *error; /* such as "line 7: a quote is never closed", or NULL */

	/* The rest is private. */
	const char *text, *next;
	unsigned long line;
	unsigned int flags;
	bool row_done;
	struct table_row row, header;
};

/* Read the string @text, which must outlive the table. */
struct table *table_open(const char *text, unsigned int flags);
void table_close(struct table *table);

/*
 * Skip title rows: look near the top for the row that @is_header accepts.
 * Returns it, valid until table_close(), and table_next() goes on below it.
 * Returns NULL if there is none, and table_next() starts from the top.
 */
const struct table_row *
table_find_header(struct table *table,
		  bool (*is_header)(const struct table_row *row, void *context),
		  void *context);

/*
 * The next row that is not empty, a # comment or a code fence; valid until
 * the next call. NULL at the end, and on failure: see @error.
 */
const struct table_row *table_next(struct table *table);

/* The cell, or "" where the row has no such column. */
const char *table_cell(const struct table_row *row, long column);

/*
 * The column called @name, or -1. Letter case, a unit in brackets and the
 * difference between blank, - and _ are ignored.
 */
long table_column(const struct table_row *header, const char *name);

#endif
