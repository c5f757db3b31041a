// SPDX-License-Identifier: GPL-2.0
/* All that "dbf-cstate compare" finds, ready to be printed or drawn. */
#define _GNU_SOURCE
#include "comparison.h"

#include <ctype.h>
#include <err.h>
#include <math.h>
#include <string.h>

#include "cli/alloc.h"

#define MIN_RUNS 50

/* Linux has six. More than this means that the column holds something else. */
#define MAX_GOVERNORS 32

#define WARN(comparison, ...)                                                \
	do {                                                                 \
		char *text_ = xasprintf(__VA_ARGS__);                        \
                                                                             \
		*APPEND((comparison)->warnings, (comparison)->nr_warnings) = \
			text_;                                               \
	} while (0)

static struct group *find_group(struct comparison *c, const char *name)
{
	struct group *group;

	for (size_t i = 0; i < c->nr_groups; i++)
		if (!strcasecmp(c->groups[i].name, name))
			return &c->groups[i];
	group = APPEND(c->groups, c->nr_groups);
	group->name = name;
	return group;
}

static void count_exclusion(struct comparison *c, const char *reason)
{
	size_t i = 0;

	while (i < c->nr_exclusions &&
	       strcmp(c->exclusions[i].reason, reason) != 0)
		i++;
	if (i == c->nr_exclusions)
		APPEND(c->exclusions, c->nr_exclusions)->reason = reason;
	c->exclusions[i].count++;
	c->excluded++;
}

static void sort_into_groups(struct comparison *c, const struct runs *runs,
			     const char *only_id, const char *path)
{
	const char *id = NULL, *other_id = NULL;

	for (size_t i = 0; i < runs->count; i++) {
		const struct run *run = &runs->runs[i];
		struct group *group;

		if (only_id && (!run->id || strcasecmp(run->id, only_id) != 0))
			continue;
		if (run->excluded) {
			count_exclusion(c, run->excluded);
			continue;
		}
		if (!id)
			id = run->id;
		else if (run->id && strcasecmp(run->id, id) != 0)
			other_id = run->id;
		group = find_group(c, run->governor);
		*APPEND(group->runs, group->count.n) = *run;
		if (c->nr_groups > MAX_GOVERNORS)
			errx(EXIT_FAILURE,
			     "%s: line %lu: more than %d governors (is that the right column?)",
			     path, run->line, MAX_GOVERNORS);
	}
	if (other_id)
		WARN(c,
		     "runs of several benchmarks (%s, %s) are pooled: pick one with --id",
		     id, other_id);
}

static void need_two_groups(const struct comparison *c, const char *only_id,
			    const char *path)
{
	bool enough = c->nr_groups >= 2 && c->groups[0].count.n &&
		      c->groups[1].count.n;

	if (enough)
		return;
	for (size_t i = 0; i < c->nr_exclusions; i++)
		warnx("%s: %zu left out: %s", path, c->exclusions[i].count,
		      c->exclusions[i].reason);
	if (!c->nr_groups)
		errx(EXIT_FAILURE, "%s: no usable runs%s%s", path,
		     only_id ? " with the id " : "", only_id ? only_id : "");
	if (c->nr_groups == 1)
		errx(EXIT_FAILURE,
		     "%s: all usable runs are under %s (record some under a second governor)",
		     path, c->groups[0].name);
	errx(EXIT_FAILURE, "%s: no usable runs under %s", path,
	     c->groups[c->groups[0].count.n ? 1 : 0].name);
}

/* Returns the line of the first stored flag that disagrees, or 0. */
static unsigned long find_outliers(struct comparison *c, struct group *group)
{
	unsigned long mismatch = 0;

	group->sorted = xcalloc(group->count.n, sizeof(*group->sorted));
	for (size_t i = 0; i < group->count.n; i++)
		group->sorted[i] = group->runs[i].metric;
	group->summary = stats_summarise(group->sorted, group->count.n);
	for (size_t i = 0; i < group->count.n; i++) {
		const struct run *run = &group->runs[i];
		int outlier = stats_is_outlier(&group->summary, run->metric);

		group->count.outliers += outlier;
		if (run->flag == FLAG_NONE || run->flag == outlier)
			continue;
		c->flag_mismatches++;
		if (!mismatch)
			mismatch = run->line;
	}
	return mismatch;
}

static void describe_groups(struct comparison *c)
{
	unsigned long first = 0;

	for (size_t i = 0; i < c->nr_groups; i++) {
		struct group *group = &c->groups[i];
		unsigned long mismatch = find_outliers(c, group);

		if (mismatch && (!first || mismatch < first))
			first = mismatch;
		if (group->count.n < MIN_RUNS)
			WARN(c,
			     "%s has only %zu of the %d runs that a group needs for reliable intervals",
			     group->name, group->count.n, MIN_RUNS);
		if (!group->count.outliers)
			WARN(c,
			     "%s has no outlier, so resampling understates its uncertainty",
			     group->name);
		else if (group->summary.fence == 0)
			WARN(c,
			     "%s has an IQR of 0, so any other value is an outlier: measure more finely",
			     group->name);
	}
	if (first)
		WARN(c,
		     "stored outlier flags disagree with the rule in %zu of the rows, first on line %lu; the rule is used",
		     c->flag_mismatches, first);
}

static void estimate_rates(struct comparison *c)
{
	struct group *a = &c->groups[0], *b = &c->groups[1];
	struct count counts[MAX_GOVERNORS];
	double *draws;

	for (size_t i = 0; i < c->nr_groups; i++)
		counts[i] = c->groups[i].count;
	draws = stats_resample(counts, c->nr_groups, c->seed);
	for (size_t i = 0; i < c->nr_groups; i++) {
		struct group *group = &c->groups[i];

		group->rate =
			stats_rate(group->count, draws + i * STATS_RESAMPLES);
		group->runs_needed =
			stats_runs_needed(group->rate.value, 0, WANTED_POINTS);
	}
	/* NOLINTNEXTLINE(*NullDereference): need_two_groups() has seen to that */
	c->contrast = stats_contrast(a->rate.value, draws, b->rate.value,
				     draws + STATS_RESAMPLES);
	c->runs_needed =
		stats_runs_needed(a->rate.value, b->rate.value, WANTED_POINTS);
	free(draws);

	/* That is as many as one tail of the interval holds. */
	if (c->contrast.empty_resamples > STATS_RESAMPLES / 40)
		WARN(c,
		     "%zu of %d resamples have an empty cell, so the risk ratio's interval is unreliable",
		     c->contrast.empty_resamples, STATS_RESAMPLES);
}

/* Run @n of the first two groups, counted as one row. */
static const struct run *compared_run(const struct comparison *c, size_t n,
				      bool *outlier)
{
	const struct group *group = &c->groups[0];

	if (n >= group->count.n)
		n -= group++->count.n;
	if (outlier)
		*outlier = stats_is_outlier(&group->summary,
					    group->runs[n].metric);
	return &group->runs[n];
}

/* The 6 of C6; -1 for a name such as POLL or WFI. */
static long state_number(const char *name)
{
	if (toupper((unsigned char)name[0]) != 'C' ||
	    !isdigit((unsigned char)name[1]))
		return -1;
	return strtol(name + 1, NULL, 10);
}

/* The deepest state in use: by its number, then by its place in the row. */
static const char *deepest_state(const struct comparison *c)
{
	const char *deepest = NULL;
	size_t place = 0;

	for (size_t n = 0; n < c->groups[0].count.n + c->groups[1].count.n;
	     n++) {
		const struct run *run = compared_run(c, n, NULL);

		for (size_t i = 0; i < run->nr_residencies; i++) {
			const char *state = run->residencies[i].state;
			long deeper = deepest ? state_number(state) -
							state_number(deepest) :
						1;

			if (run->residencies[i].percent > 0 &&
			    (deeper > 0 || (!deeper && i > place))) {
				deepest = state;
				place = i;
			}
		}
	}
	return deepest;
}

static bool list_has(const char *list, const char *name)
{
	for (;;) {
		size_t length = strcspn(list, ",");

		if (length == strlen(name) && !strncasecmp(list, name, length))
			return true;
		if (!list[length])
			return false;
		list += length + 1;
	}
}

static void relate_to_deep_states(struct comparison *c, const char *path)
{
	size_t total = c->groups[0].count.n + c->groups[1].count.n;
	double *x = xcalloc(2 * total, sizeof(*x)), *y = x + total;
	bool found = false;

	for (size_t n = 0; n < total && c->deep; n++) {
		bool outlier;
		const struct run *run = compared_run(c, n, &outlier);

		for (size_t i = 0; i < run->nr_residencies; i++) {
			if (!list_has(c->deep, run->residencies[i].state))
				continue;
			x[c->deep_runs] += run->residencies[i].percent;
			found = true;
		}
		if (run->nr_residencies)
			y[c->deep_runs++] = outlier;
	}
	if (c->deep && !found)
		errx(EXIT_FAILURE, "%s: no run has a state called %s", path,
		     c->deep);
	c->correlation = stats_correlation(x, y, c->deep_runs);
	c->slope = stats_logistic_slope(x, y, c->deep_runs);
	free(x);
}

void comparison_make(struct comparison *c, const struct runs *runs,
		     const struct comparison_options *options, const char *path)
{
	*c = (struct comparison){ .seed = options->seed };
	for (size_t i = 0; i < 2 && options->governors[i]; i++)
		find_group(c, options->governors[i]);
	sort_into_groups(c, runs, options->id, path);
	need_two_groups(c, options->id, path);
	if (c->nr_groups > 2 && !options->governors[0])
		WARN(c,
		     "of %zu governors, %s is set against %s: choose with --governors",
		     c->nr_groups, c->groups[0].name, c->groups[1].name);
	describe_groups(c);
	estimate_rates(c);
	c->rank_test =
		stats_mann_whitney(c->groups[0].sorted, c->groups[0].count.n,
				   c->groups[1].sorted, c->groups[1].count.n);
	c->deep = options->deep ? options->deep : deepest_state(c);
	relate_to_deep_states(c, path);
}

void comparison_free(struct comparison *c)
{
	for (size_t i = 0; i < c->nr_groups; i++) {
		free(c->groups[i].runs);
		free(c->groups[i].sorted);
	}
	for (size_t i = 0; i < c->nr_warnings; i++)
		free(c->warnings[i]);
	free(c->groups);
	free(c->exclusions);
	free(c->warnings);
}
