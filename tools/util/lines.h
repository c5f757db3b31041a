/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Lines of text as people save them.
 *
 * They may have a byte order mark, of UTF-8 or UTF-16, and end in CR LF or CR.
 * They come out as UTF-8, without their ends.
 */
#ifndef DBF_UTIL_LINES_H
#define DBF_UTIL_LINES_H

#include <iconv.h>

#include "util/input.h"

/* Roomy, as a whole view is one line where its formats lack newlines. */
#define DBF_LINE_LIMIT ((size_t)16 << 20)

/* Start one as { .in = input }. */
struct dbf_lines {
	struct dbf_input *in;
	/* Give every line to dbf_lines_clean(), with DBF_CLEAN_ALL. */
	bool clean;
	/* The current line. It may be changed; a NUL follows it. */
	char *text;
	size_t size;
	unsigned long number;
	/* False for a last line that just stops. */
	bool terminated;

	/* The rest is private. */
	struct dbf_buf buf;
	size_t next;
	iconv_t utf16;
	char units[4096];
	size_t nr_units;
	char separator;
	bool ended;
};

/* Returns 1 with a line, 0 at the end, -1 on failure or past the limit. */
int dbf_lines_next(struct dbf_lines *lines, struct dbf_error *err);

/* What terminals, web pages and serial lines add to a text. */
#define DBF_CLEAN_COLOURS 1U /* colour codes go */
#define DBF_CLEAN_BLANKS 2U /* no-break spaces become plain ones */
#define DBF_CLEAN_NULS 4U /* NULs go */
#define DBF_CLEAN_ALL 7U

/* Undo @what in the current line. */
void dbf_lines_clean(struct dbf_lines *lines, unsigned int what);

/* Add all the lines that are left to @text, each with a newline. */
int dbf_lines_join(struct dbf_lines *lines, struct dbf_buf *text,
		   struct dbf_error *err);

/* Leaves the input open. */
void dbf_lines_free(struct dbf_lines *lines);

/* Whether @head starts with the byte order mark of UTF-16. */
bool dbf_is_utf16(const unsigned char *head, size_t size);

#endif /* DBF_UTIL_LINES_H */
