/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The kernel's own lines in a console log, as the source's kernel log. */
#ifndef DBF_TEXT_PRINTK_H
#define DBF_TEXT_PRINTK_H

#include "lib/text/parser.h"

/* What shows that a line is the kernel's. */
enum dbf_printk_form {
	DBF_PRINTK_BARE, /* nothing */
	DBF_PRINTK_SYSLOG, /* "kernel: " */
	DBF_PRINTK_STAMPED, /* printk's time */
};

/* Starts as all zeros. Times are nanoseconds. */
struct dbf_printk {
	struct dbf_log *log;
	struct dbf_names taken; /* two consoles or records may show one line */
	bool seen; /* a line that is not bare */
	bool guessed; /* the lines of some boot were placed by estimate */
	bool left_out; /* those of some boot could not be placed */
	const char *spoilt; /* a graver warning, from the caller */

	/* The current boot. */
	struct dbf_store lines;
	int64_t latest; /* printk's time of its last line */
	/* Of its first excerpt. */
	bool has_excerpt;
	enum dbf_printk_form form;
	int64_t excerpt_time;
	/* The caller sets these: what to add to printk's time, if an excerpt says. */
	int64_t offset;
	int64_t newest_entry;
};

/* Take the current line. Of an excerpt's own, only the form and the time count. */
void dbf_printk_line(struct dbf_printk *printk, struct dbf_parser *parser,
		     bool of_excerpt);

enum dbf_printk_form dbf_printk_form(const char *line);

/* After the last line. */
void dbf_printk_end(struct dbf_printk *printk, struct dbf_parser *parser);

#endif /* DBF_TEXT_PRINTK_H */
