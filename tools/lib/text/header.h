/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The parts of a printed entry, in all the forms that they take in the wild. */
#ifndef DBF_TEXT_HEADER_H
#define DBF_TEXT_HEADER_H

#include "lib/model/store.h"

/* A kernel symbol, its offset and its module. */
#define DBF_SYMBOL_MAX 640

struct dbf_header {
	char *start, *data; /* where it starts, and what follows it */
	struct dbf_entry entry; /* its time, area, CPU, level and flag */
	uint64_t caller;
	int caller_digits; /* 0 where there is no address */
	char symbol[DBF_SYMBOL_MAX + 1];
};

/*
 * Find the first header in @text, where a NUL stands at @end. Where lines have
 * run together, digits before a header may belong to either side; @last_area,
 * the area of the entry before, settles that.
 */
bool dbf_find_header(char *text, const char *end, unsigned int last_area,
		     struct dbf_header *header);

/* Whether there is a header near the start of a file, in any other bytes. */
bool dbf_head_has_entry(const unsigned char *head, size_t size);

/* Whether @text starts as an entry does, whatever follows. */
bool dbf_looks_like_entry(const char *text);

/*
 * If @text is "45 43 | EC", put its bytes into @bytes. With @trusted, the
 * characters need not agree with them.
 */
bool dbf_parse_hex_ascii(const char *text, const char *end, bool trusted,
			 struct dbf_buf *bytes);

/* The value of two hex digits, or -1. */
int dbf_hex_byte(const char *text);

/* The last is the no-break space of Latin-1, and the end of UTF-8's. */
static inline bool dbf_is_blank(char c)
{
	return c == ' ' || c == '\t' || c == '\xa0';
}

/* What follows the blank at @text, or else @text. */
static inline char *dbf_skip_blank(const char *text)
{
	return (char *)text + (text[0] == '\xc2' && text[1] == '\xa0' ?
				       2 :
				       dbf_is_blank(*text));
}

static inline char *dbf_skip_blanks(const char *text)
{
	while (dbf_skip_blank(text) > text)
		text = dbf_skip_blank(text);
	return (char *)text;
}

#endif /* DBF_TEXT_HEADER_H */
