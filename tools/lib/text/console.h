/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the lines of an excerpt say, once they are in order. */
#ifndef DBF_TEXT_CONSOLE_H
#define DBF_TEXT_CONSOLE_H

#include "lib/text/parser.h"
#include "lib/text/printk.h"

/* Starts as all zeros, but for @parser. */
struct dbf_console {
	struct dbf_parser *parser;
	struct dbf_printk printk;
	/* An oops and the panic after it may print the same entries. */
	struct dbf_names printed;
	unsigned long excerpts; /* how many came before the current one */
	bool no_contexts; /* the module did not print them yet */
	bool overlap; /* one excerpt began inside another */

	struct dbf_log *log; /* of the last line */
	bool in_entry; /* its last entry may go on */
	bool goes_on; /* and has said that it does */
	bool after_loss;
};

/* The parser's current line has one of an excerpt's at @start. */
int dbf_console_found(struct dbf_console *console, const char *start,
		      struct dbf_error *err);

/*
 * Both take a line without its number and check. The first is for the kernel's
 * lines, and is called in the order of the file.
 */
void dbf_console_notice(struct dbf_console *console, const char *line);
int dbf_console_take(struct dbf_console *console, char *line,
		     struct dbf_error *err);

/* Whether @line starts with one of the words that an excerpt has. */
bool dbf_console_knows(const char *line);

/* The last entry is cut; or lines are missing here. The caller reports either. */
int dbf_console_cut(struct dbf_console *console, struct dbf_error *err);
int dbf_console_lose(struct dbf_console *console, struct dbf_error *err);

/* Undo \xHH in place, and return the new size. */
size_t dbf_unescape(char *text, size_t size);

#endif /* DBF_TEXT_CONSOLE_H */
