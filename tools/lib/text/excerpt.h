/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finding the lines of excerpts in a text, behind whatever a logger put first. */
#ifndef DBF_TEXT_EXCERPT_H
#define DBF_TEXT_EXCERPT_H

#include "lib/text/console.h"

/* Each starts as all zeros. This has lines with a number and a check. */
struct dbf_excerpts {
	struct dbf_names ids; /* each counts as the latest excerpt that has it */
	struct dbf_names lines; /* by excerpt and number */
	uint32_t count, current;
	uint64_t last; /* the key of the last whole line */
	long ascents; /* of the keys, less their descents */
	/* A line whose check has not come yet, with a newline where it is wrapped. */
	struct dbf_buf open;
	unsigned long open_at;
	size_t quotes; /* how many ">" stood before it */
};

/* The lines of version 1 had neither. */
struct dbf_old_excerpts {
	unsigned long begins, ends;
	bool has_entry; /* the last line was of one */
	unsigned long last_at; /* where in the file the last one stood */
	size_t widest; /* of all the file's lines so far */
	struct dbf_buf line;
	/* Each console on one serial line prints a copy of every line. */
	struct dbf_buf last;
	unsigned int copies, copies_seen;
};

/*
 * Take the parser's current line if it is one of those, and starts before @limit.
 * Both return 1 if so, 0 if not, and -1 on failure.
 */
int dbf_excerpts_line(struct dbf_excerpts *all, struct dbf_console *console,
		      const char *limit, struct dbf_error *err);
int dbf_old_excerpts_line(struct dbf_old_excerpts *old,
			  struct dbf_console *console, const char *limit,
			  struct dbf_error *err);

/* After the last line. Both report what is not whole. */
int dbf_excerpts_end(struct dbf_excerpts *all, struct dbf_console *console,
		     struct dbf_error *err);
void dbf_old_excerpts_end(const struct dbf_old_excerpts *old,
			  struct dbf_console *console);

void dbf_excerpts_free(struct dbf_excerpts *all, struct dbf_old_excerpts *old);

#endif /* DBF_TEXT_EXCERPT_H */
