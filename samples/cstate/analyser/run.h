/* SPDX-License-Identifier: GPL-2.0 */
/* A benchmark run, and the table of them. */
#ifndef CSTATE_RUN_H
#define CSTATE_RUN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <time.h>

/* Reasons to leave a run out. A table may hold any other text too. */
#define EXCLUDED_LOST "lost events"
#define EXCLUDED_NO_GOVERNOR "no governor"
#define EXCLUDED_GOVERNOR_CHANGE "governor change"
#define EXCLUDED_MIXED_GOVERNORS "mixed governors"
#define EXCLUDED_FAILED "command failed"
#define EXCLUDED_CLOCK "clock step"

/* What stands in the governor's column if there was none. */
#define NO_GOVERNOR "none"

#define FLAG_NONE (-1)

struct residency {
	char *state;
	double percent; /* of the time that the CPUs were idle */
};

/* Owns its strings. Those that are optional are NULL when absent. */
struct run {
	unsigned long line;
	time_t time; /* written, but not read back */
	char *governor;
	double metric;
	int flag; /* 0, 1 or FLAG_NONE */
	struct residency *residencies; /* from shallow to deep */
	size_t nr_residencies;
	char *id; /* optional */
	char *excluded; /* optional */
};

struct runs {
	struct run *runs;
	size_t count;
	/* Rows as run_print() writes them can be appended to the file. */
	bool appendable;
};

void run_free(struct run *run);

/* Keeps the first reason given. */
void run_exclude(struct run *run, const char *reason);

/* Whether @name can stand in a row as a governor, a state or an id. */
bool run_name_is_valid(const char *name);

void run_format_time(const struct run *run, char text[32]);
void run_print(FILE *stream, const struct run *run);

/* Ends the program at a row that it cannot read. */
void runs_load(struct runs *runs, const char *path);
void runs_free(struct runs *runs);

/* Ends the program unless @path is new, or a table that can take rows. */
void runs_check_appendable(const char *path);

/* Sets @run's flag from the runs so far, and adds its row to @path. */
void runs_append(const char *path, struct run *run);

#endif
