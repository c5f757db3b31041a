/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The lines that dump_on_oops prints, behind whatever a logger put in front. */
#ifndef DBF_SOURCE_CONSOLE_H
#define DBF_SOURCE_CONSOLE_H

#include "lib/text/parser.h"

/* Starts as all zeros. */
struct dbf_console {
	struct dbf_names logs;
	unsigned long begins, ends;
};

/*
 * Take the parser's current line if it is one of those, with its "dbf: "
 * before @limit. Returns 1 if so, 0 if not, and -1 on failure.
 */
int dbf_console_line(struct dbf_console *console, struct dbf_parser *parser,
		     const char *limit, struct dbf_error *err);

/* Report a dump that lacks its beginning or its end. */
void dbf_console_check(const struct dbf_console *console,
		       struct dbf_source *source);
void dbf_console_free(struct dbf_console *console);

#endif /* DBF_SOURCE_CONSOLE_H */
