/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Lines of text as people save them: with a byte order mark, in UTF-16, or
 * ended by CR LF or CR alone. They come out as UTF-8, without their ends.
 */
#ifndef DBF_UTIL_LINES_H
#define DBF_UTIL_LINES_H

#include "util/input.h"

/* Roomy, as a whole view is one line where its formats lack newlines. */
#define DBF_LINE_LIMIT ((size_t)16 << 20)

/* Start one as { .in = input }. */
struct dbf_lines {
	struct dbf_input *in;
	/* The current line. It may be changed; a NUL follows it. */
	char *text;
	size_t size;
	unsigned long number;
	/* False for a last line that just stops. */
	bool terminated;

	/* The rest is private. */
	struct dbf_buf buf;
	size_t next;
	int utf16_high_byte;
	unsigned int surrogate;
	char separator;
	bool ended;
};

/* Returns 1 with a line, 0 at the end, -1 on failure or past the limit. */
int dbf_lines_next(struct dbf_lines *lines, struct dbf_error *err);
/* Leaves the input open. */
void dbf_lines_free(struct dbf_lines *lines);

/* Which byte of each pair is the high one if @head is UTF-16 text, or -1. */
int dbf_utf16_high_byte(const unsigned char *head, size_t size);

#endif /* DBF_UTIL_LINES_H */
