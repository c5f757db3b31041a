/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The lines that dump_on_oops prints, behind whatever a logger put in front. */
#ifndef DBF_TEXT_CONSOLE_H
#define DBF_TEXT_CONSOLE_H

#include "lib/text/parser.h"
#include "lib/text/printk.h"

/* Starts as all zeros. */
struct dbf_console {
	struct dbf_names logs;
	struct dbf_printk printk;
	unsigned long begins, ends;
	bool overlap; /* one dump began inside another */
	/* Each console on one serial line prints a copy of every line. */
	struct dbf_buf last;
	unsigned int copies, copies_seen;
};

/*
 * Take the parser's current line if it is one of those, with its "dbf: "
 * before @limit. Returns 1 if so, 0 if not, and -1 on failure.
 */
int dbf_console_line(struct dbf_console *console, struct dbf_parser *parser,
		     const char *limit, struct dbf_error *err);

/* After the last line. Reports dumps that are not whole. */
int dbf_console_end(struct dbf_console *console, struct dbf_source *source,
		    struct dbf_error *err);
void dbf_console_free(struct dbf_console *console);

#endif /* DBF_TEXT_CONSOLE_H */
