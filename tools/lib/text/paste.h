/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One text file as people paste it, and the parts of its reader. */
#ifndef DBF_TEXT_PASTE_H
#define DBF_TEXT_PASTE_H

#include "lib/text/parser.h"

extern const struct dbf_source_type dbf_text_source;

bool dbf_may_be_text(const unsigned char *head, size_t size);

/* Whether @head starts with a line like "Panic#1 Part2". Part1 is the newest. */
bool dbf_is_pstore_part(const unsigned char *head, size_t size);

/*
 * Make each line the parser's current one, and call @take, until something fails.
 * From the first such heading on, they come oldest first, with their own numbers.
 */
void dbf_pstore_each_line(struct dbf_parser *parser,
			  void (*take)(void *context), void *context);

/* Take the current line if it has a JSON object of dbf's before @limit. */
bool dbf_json_line(struct dbf_parser *parser, const char *limit);

struct dbf_refusal {
	const char *word, *pattern; /* the word spares most files the pattern */
	const char *what; /* the text is, and the way out */
	bool hides; /* entries, even if none can be found in it */
	bool spoils; /* those that can */
};

/* The one that suits the head of @in, or NULL. */
const struct dbf_refusal *dbf_text_refusal(const struct dbf_input *in);

#endif /* DBF_TEXT_PASTE_H */
