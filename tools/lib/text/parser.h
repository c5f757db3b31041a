/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Turning lines of text into entries. Failures go to the source's error. */
#ifndef DBF_TEXT_PARSER_H
#define DBF_TEXT_PARSER_H

#include "lib/model/source.h"
#include "lib/text/header.h"
#include "util/lines.h"

/* Entries that come in different forms make different logs. */
enum dbf_form {
	DBF_FORM_EXCERPT,
	DBF_FORM_VIEW,
	DBF_FORM_JSON,
	DBF_FORM_KERNEL,
	DBF_FORM_INCIDENTS, /* its entries are as in dbf_format.h */
};

struct dbf_parser {
	struct dbf_source *source;
	struct dbf_error *err; /* the source's */
	struct dbf_lines lines;
	/* Where the entries of a view go. */
	struct dbf_log *log;
	struct dbf_store *store;
	bool all_hex; /* the view is hex_ascii */
	bool quiet; /* the same text has been reported on before */

	struct dbf_names logs; /* by form and name */
	bool found; /* an entry, outside excerpts */
	size_t messages; /* how many entries are one */
	bool in_message; /* the last entry is one, and may go on */
	unsigned long blank_lines; /* since the last line that was not */
	unsigned long first_skipped, last_skipped;
	struct dbf_buf bytes;
	struct dbf_header header;
};

/* The log of that form and name, which is added the first time; or NULL. */
struct dbf_log *dbf_parser_log(struct dbf_parser *parser, enum dbf_form form,
			       const char *name);

/* Add a record that is no view's to its log, and the view that would print it. */
void dbf_parser_append(struct dbf_log *log, const struct dbf_record *record);

/* The first header of the current line, into @header. */
bool dbf_parser_find(struct dbf_parser *parser);

/* Add that entry, and those that have run together with it. */
void dbf_parser_add_entries(struct dbf_parser *parser);

/* Add a line to the last message, after the blank lines that came before it. */
void dbf_parser_continue(struct dbf_parser *parser, const char *text,
			 const char *end);

/*
 * Pass over the current line, or a part of it. Neighbours are reported as one
 * range, by the next dbf_parser_report().
 */
void dbf_parser_skip(struct dbf_parser *parser);
void dbf_parser_report(struct dbf_parser *parser);

/* Fails if what starts at @at, in the current line, is in a quoted string. */
void dbf_parser_check_unquoted(const struct dbf_parser *parser, const char *at);

/* Report the current line as damaged. */
void dbf_parser_damage(struct dbf_parser *parser, const char *format, ...)
	DBF_PRINTF(2, 3);

void dbf_parser_free(struct dbf_parser *parser);

#endif /* DBF_TEXT_PARSER_H */
