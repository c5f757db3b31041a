/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finding the lines of excerpts in a text, behind whatever a logger put first. */
#ifndef DBF_TEXT_EXCERPT_H
#define DBF_TEXT_EXCERPT_H

#include "lib/text/console.h"

/* Each starts as all zeros, but for @console. This has numbered lines. */
struct dbf_excerpts {
	struct dbf_console *console;
	struct dbf_names ids; /* each counts as the latest excerpt that has it */
	/* A line's key is its excerpt and its number. */
	struct dbf_names keys; /* of whole lines */
	struct dbf_names lines; /* by key and text; each counts as its place */
	uint32_t count;
	uint64_t last; /* the key of the last whole line */
	long ascents; /* of the keys, less their descents */
	/* A line whose check has not come yet, with a newline where it is wrapped. */
	struct dbf_buf open;
	unsigned long open_at;
	size_t quotes; /* how many ">" stood before it */
};

/* The lines of version 1 had neither a number nor a check. */
struct dbf_old_excerpts {
	struct dbf_console *console;
	unsigned long begins, ends;
	bool has_entry; /* the last line was of one */
	unsigned long last_at; /* where in the file the last one stood */
	size_t widest; /* of all the file's lines so far */
	/* Each console on one serial line prints a copy of every line. */
	struct dbf_buf last;
	unsigned int copies, copies_seen;
};

/* Take the parser's current line if it is one of those, and starts before @limit. */
bool dbf_excerpts_line(struct dbf_excerpts *all, const char *limit);
bool dbf_old_excerpts_line(struct dbf_old_excerpts *old, const char *limit);

/* After the last line. Both report what is not whole. */
void dbf_excerpts_end(struct dbf_excerpts *all);
void dbf_old_excerpts_end(const struct dbf_old_excerpts *old);

#endif /* DBF_TEXT_EXCERPT_H */
