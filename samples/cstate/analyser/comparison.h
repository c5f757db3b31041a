/* SPDX-License-Identifier: GPL-2.0 */
/* All that "dbf-cstate compare" finds, ready to be printed or drawn. */
#ifndef CSTATE_COMPARISON_H
#define CSTATE_COMPARISON_H

#include "run.h"
#include "stats.h"

/* The half-width of the interval for which runs_needed is worked out. */
#define WANTED_POINTS 3

struct group {
	const char *name;
	struct run *runs; /* shallow copies, in the order of the table */
	double *sorted; /* their metrics */
	struct count count;
	struct summary summary;
	struct estimate rate;
	double runs_needed;
};

struct exclusion {
	const char *reason;
	size_t count;
};

struct comparison_options {
	const char *id; /* only this benchmark's runs */
	const char *governors[2]; /* instead of the first two */
	const char *deep; /* a list of states, instead of the deepest */
	unsigned long seed;
};

/* Points into the runs that it was made from. */
struct comparison {
	/* At least two. What follows sets the first against the second. */
	struct group *groups;
	size_t nr_groups;
	struct contrast contrast;
	struct rank_test rank_test;
	double runs_needed;

	const char *deep; /* NULL if no run has a residency */
	size_t deep_runs;
	double correlation;
	struct slope slope; /* log odds per point of residency */

	unsigned long seed;
	struct exclusion *exclusions;
	size_t nr_exclusions, excluded;
	size_t flag_mismatches;
	char **warnings;
	size_t nr_warnings;
};

/* Ends the program if there is nothing to compare; @path is for saying so. */
void comparison_make(struct comparison *comparison, const struct runs *runs,
		     const struct comparison_options *options,
		     const char *path);
void comparison_free(struct comparison *comparison);

void comparison_print_text(const struct comparison *comparison);
void comparison_print_json(const struct comparison *comparison);
void comparison_plot(const struct comparison *comparison, const char *path);

#endif
