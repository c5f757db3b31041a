/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the lines of an excerpt say, in either version, once they are in order. */
#ifndef DBF_TEXT_CONSOLE_H
#define DBF_TEXT_CONSOLE_H

#include "lib/text/printk.h"

/* Starts as all zeros, but for @parser. */
struct dbf_console {
	struct dbf_parser *parser;
	struct dbf_printk printk;
	/* An oops and the panic after it may print the same entries. */
	struct dbf_names printed;
	unsigned long excerpts; /* how many came before the current one */
	bool overlap; /* one excerpt began inside another */

	struct dbf_log *log; /* of the last line */
	bool in_entry; /* its last entry may go on */
	bool goes_on; /* and has said that it does */
	bool after_loss;
};

/* The parser's current line has one of an excerpt's at @start. */
void dbf_console_found(struct dbf_console *console, const char *start);

/* The first line, in the order of the file; and the last. */
void dbf_console_begin(struct dbf_console *console, const char *line);
void dbf_console_end(struct dbf_console *console, const char *line);

/* Go on with that log. The next three are for it, if this returns true. */
bool dbf_console_choose(struct dbf_console *console, enum dbf_form form,
			const char *name);
void dbf_console_describe(struct dbf_console *console, const char *keys);

/* @record has the header, and @word the kind and marks. Both change @text. */
void dbf_console_entry(struct dbf_console *console, const char *word,
		       struct dbf_record *record, char *text);
void dbf_console_more(struct dbf_console *console, char *text);

/* The last entry is cut; or lines are missing here. The caller reports either. */
void dbf_console_cut(struct dbf_console *console);
void dbf_console_lose(struct dbf_console *console);

/* Undo \xHH in place, and return the new size. */
size_t dbf_unescape(char *text, size_t size);

#endif /* DBF_TEXT_CONSOLE_H */
