// SPDX-License-Identifier: GPL-2.0
/* What "compare" prints. */
#include <math.h>
#include <string.h>

#include "cli/program.h"
#include "comparison.h"

static void print_groups(const struct comparison *c)
{
	int width = (int)strlen("governor");

	for (size_t i = 0; i < c->nr_groups; i++)
		if ((int)strlen(c->groups[i].name) > width)
			width = (int)strlen(c->groups[i].name);
	printf("%-*s      n  outliers    rate    95%% interval      mean    median\n",
	       width, "governor");
	for (size_t i = 0; i < c->nr_groups; i++) {
		const struct group *g = &c->groups[i];

		printf("%-*s %6zu %9zu %6.1f%%  %5.1f to %5.1f %#9.4g %#9.4g\n",
		       width, g->name, g->count.n, g->count.outliers,
		       g->rate.value, g->rate.low, g->rate.high,
		       g->summary.mean, g->summary.median);
	}
	for (size_t i = 0; i < c->nr_exclusions; i++)
		printf("left out: %zu (%s)\n", c->exclusions[i].count,
		       c->exclusions[i].reason);
}

static void print_contrast(const struct comparison *c)
{
	const struct estimate *difference = &c->contrast.difference;
	const struct estimate *ratio = &c->contrast.ratio;

	printf("\n%s against %s\n", c->groups[0].name, c->groups[1].name);
	printf("  risk difference  %.1f points (%.1f to %.1f)\n",
	       difference->value, difference->low, difference->high);
	if (isnan(ratio->low))
		puts("  risk ratio       none, as a group has no outlier");
	else
		printf("  risk ratio       %.2f (%.2f to %.2f), on the log scale, leaving out the\n"
		       "                   %zu resamples with an empty cell (no outlier in a group)\n",
		       ratio->value, ratio->low, ratio->high,
		       c->contrast.empty_resamples);
	printf("  Mann-Whitney     U = %.1f, p = %.3g (two-sided, on the metric)\n",
	       c->rank_test.u, c->rank_test.p);
	if (!isnan(c->runs_needed))
		printf("  runs needed      %.0f per group, to know the difference to +/-%d points\n",
		       c->runs_needed, WANTED_POINTS);
}

static void print_deep_states(const struct comparison *c)
{
	if (!c->deep) {
		puts("\nNo run has idle-state residencies.");
		return;
	}
	printf("\noutliers against %s residency, over %zu runs\n", c->deep,
	       c->deep_runs);
	if (isnan(c->correlation)) {
		puts("  no relation can be seen, as one of the two never varies");
		return;
	}
	printf("  correlation      %.4f\n", c->correlation);
	if (isnan(c->slope.value))
		puts("  logistic slope   none, as residency alone parts the outliers from the rest");
	else
		printf("  logistic slope   %.4f log odds per point (standard error %.4f)\n",
		       c->slope.value, c->slope.standard_error);
}

void comparison_print_text(const struct comparison *c)
{
	const struct estimate *difference = &c->contrast.difference;

	print_groups(c);
	print_contrast(c);
	print_deep_states(c);
	printf("\nIntervals are 95%% percentile intervals of %d resamples, seed %lu.\n",
	       STATS_RESAMPLES, c->seed);
	if (difference->low > 0 || difference->high < 0)
		printf("Outliers are more frequent under %s.\n",
		       c->groups[difference->high < 0].name);
	else
		puts("These runs show no difference in how frequent outliers are.");
}

/* @prefix is all that comes before the value: punctuation and key. */
static void number(const char *prefix, double value)
{
	fputs(prefix, stdout);
	cli_json_real(NULL, -1, value);
}

static void string(const char *prefix, const char *value)
{
	fputs(prefix, stdout);
	cli_json_string(NULL, value);
}

static void estimate(const char *prefix, const struct estimate *estimate)
{
	number(prefix, estimate->value);
	number(",\"ci\":[", estimate->low);
	number(",", estimate->high);
	putchar(']');
}

static void json_group(const struct group *group)
{
	string("{\"name\":", group->name);
	printf(",\"n\":%zu,\"outliers\":%zu", group->count.n,
	       group->count.outliers);
	estimate(",\"rate\":", &group->rate);
	number(",\"mean\":", group->summary.mean);
	number(",\"median\":", group->summary.median);
	number(",\"runs_needed\":", group->runs_needed);
	putchar('}');
}

static void json_caveats(const struct comparison *c)
{
	printf(",\"excluded\":%zu,\"exclusions\":[", c->excluded);
	for (size_t i = 0; i < c->nr_exclusions; i++) {
		string(i ? ",{\"reason\":" : "{\"reason\":",
		       c->exclusions[i].reason);
		printf(",\"count\":%zu}", c->exclusions[i].count);
	}
	printf("],\"flag_mismatches\":%zu,\"warnings\":[", c->flag_mismatches);
	for (size_t i = 0; i < c->nr_warnings; i++)
		string(i ? "," : "", c->warnings[i]);
	putchar(']');
}

void comparison_print_json(const struct comparison *c)
{
	fputs("{\"groups\":[", stdout);
	for (size_t i = 0; i < c->nr_groups; i++) {
		fputs(i ? "," : "", stdout);
		json_group(&c->groups[i]);
	}
	estimate("],\"difference\":{\"value\":", &c->contrast.difference);
	number(",\"runs_needed\":", c->runs_needed);
	estimate("},\"risk_ratio\":{\"value\":", &c->contrast.ratio);
	printf(",\"resamples_left_out\":%zu", c->contrast.empty_resamples);
	number("},\"mann_whitney\":{\"u\":", c->rank_test.u);
	number(",\"p\":", c->rank_test.p);
	string("},\"deep_state\":{\"name\":", c->deep);
	printf(",\"n\":%zu", c->deep_runs);
	number(",\"correlation\":", c->correlation);
	number(",\"logistic_slope\":", c->slope.value);
	number(",\"standard_error\":", c->slope.standard_error);
	printf("},\"resamples\":%d,\"seed\":%lu", STATS_RESAMPLES, c->seed);
	json_caveats(c);
	puts("}");
}
