/* SPDX-License-Identifier: GPL-2.0 */
/* Statistics on plain arrays. A result that does not exist is NAN. */
#ifndef CSTATE_STATS_H
#define CSTATE_STATS_H

#include <stdbool.h>
#include <stddef.h>

#define STATS_RESAMPLES 10000

/* A value with its 95% interval. */
struct estimate {
	double value, low, high;
};

struct summary {
	double mean, median;
	double fence; /* how far from the median an outlier begins */
};

struct count {
	size_t n, outliers;
};

struct contrast {
	struct estimate difference; /* in points */
	struct estimate ratio;
	size_t empty_resamples; /* left out of the ratio's interval */
};

struct rank_test {
	double u, p;
};

struct slope {
	double value, standard_error;
};

/* Sorts @values. */
struct summary stats_summarise(double *values, size_t n);
bool stats_is_outlier(const struct summary *summary, double value);

/*
 * Draws STATS_RESAMPLES outlier rates, in percent, for each of @nr groups.
 * The caller frees the result, which holds one group after the other.
 */
double *stats_resample(const struct count *groups, size_t nr,
		       unsigned long seed);
struct estimate stats_rate(struct count group, const double *resampled);
struct contrast stats_contrast(double rate_a, const double *resampled_a,
			       double rate_b, const double *resampled_b);

/* Both arrays are sorted. U is that of @a. */
struct rank_test stats_mann_whitney(const double *a, size_t na, const double *b,
				    size_t nb);

/* In both, @y holds zeros and ones. */
double stats_correlation(const double *x, const double *y, size_t n);
struct slope stats_logistic_slope(const double *x, const double *y, size_t n);

/*
 * Runs per group for an interval of plus or minus @points around the difference
 * of two rates in percent. With @rate_b 0, that is around @rate_a itself.
 */
double stats_runs_needed(double rate_a, double rate_b, double points);

#endif
