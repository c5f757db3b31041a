/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Turning the lines of a view, or of a paste of one, into entries. */
#ifndef DBF_SOURCE_PARSER_H
#define DBF_SOURCE_PARSER_H

#include "lib/log.h"
#include "lib/text/header.h"
#include "util/lines.h"

struct dbf_parser {
	struct dbf_source *source;
	struct dbf_lines lines;
	/* Where entries go. */
	struct dbf_log *log;
	struct dbf_store *store;
	bool all_hex; /* the view is hex_ascii */
	bool quiet; /* the same text has been reported on before */

	bool found; /* an entry */
	bool has_text; /* an entry that is a message */
	bool in_message; /* the last entry is one, and may go on */
	unsigned long blank_lines; /* since the last line that was not */
	unsigned long first_skipped, last_skipped;
	struct dbf_buf bytes;
	struct dbf_header header;
};

/* The first header of the current line, into @header. */
bool dbf_parser_find(struct dbf_parser *parser);

/* Add that entry, and those that have run together with it. */
int dbf_parser_add_entries(struct dbf_parser *parser, struct dbf_error *err);

/* Add a line to the last message, after the blank lines that came before it. */
int dbf_parser_continue(struct dbf_parser *parser, const char *text,
			const char *end, struct dbf_error *err);

/*
 * Pass over the current line, or a part of it. Neighbours are reported as one
 * range, by the next dbf_parser_report().
 */
void dbf_parser_skip(struct dbf_parser *parser);
void dbf_parser_report(struct dbf_parser *parser);

/* Report the current line as damaged. */
void dbf_parser_damage(struct dbf_parser *parser, const char *what);

void dbf_parser_free(struct dbf_parser *parser);

#endif /* DBF_SOURCE_PARSER_H */
