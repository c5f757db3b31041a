// SPDX-License-Identifier: GPL-2.0
/* Statistics on plain arrays. A result that does not exist is NAN. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>
#include <gsl/gsl_rng.h>
#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics.h>

#include "cli/alloc.h"
#include "stats.h"

#define FENCE_IN_IQR 1.5
#define TAIL 0.025
#define NEWTON_STEPS 100

static double quantile(const double *sorted, size_t n, double fraction)
{
	return gsl_stats_quantile_from_sorted_data(sorted, 1, n, fraction);
}

struct summary stats_summarise(double *values, size_t n)
{
	struct summary summary;

	gsl_sort(values, 1, n);
	summary.mean = gsl_stats_mean(values, 1, n);
	summary.median = quantile(values, n, 0.5);
	summary.fence = FENCE_IN_IQR *
			(quantile(values, n, 0.75) - quantile(values, n, 0.25));
	return summary;
}

bool stats_is_outlier(const struct summary *summary, double value)
{
	/* A decimal that lies on the fence must not cross it by rounding. */
	double rounding = 1e-12 * (fabs(value) + fabs(summary->median));

	return fabs(value - summary->median) > summary->fence + rounding;
}

/*
 * The outliers among n runs drawn with replacement from a group are
 * binomially distributed, so one draw stands for a whole resample.
 */
double *stats_resample(const struct count *groups, size_t nr,
		       unsigned long seed)
{
	double *rates = xcalloc(nr * STATS_RESAMPLES, sizeof(*rates));
	gsl_rng *rng = gsl_rng_alloc(gsl_rng_mt19937);

	gsl_rng_set(rng, seed);
	for (size_t g = 0; g < nr; g++) {
		double n = (double)groups[g].n;
		double p = (double)groups[g].outliers / n;

		for (size_t i = 0; i < STATS_RESAMPLES; i++)
			rates[g * STATS_RESAMPLES + i] =
				100.0 * gsl_ran_binomial(rng, p, groups[g].n) /
				n;
	}
	gsl_rng_free(rng);
	return rates;
}

/* Sorts @draws. */
static struct estimate percentiles(double value, double *draws, size_t n)
{
	if (!n)
		return (struct estimate){ value, NAN, NAN };
	gsl_sort(draws, 1, n);
	return (struct estimate){ value, quantile(draws, n, TAIL),
				  quantile(draws, n, 1 - TAIL) };
}

struct estimate stats_rate(struct count group, const double *resampled)
{
	double draws[STATS_RESAMPLES];

	memcpy(draws, resampled, sizeof(draws));
	return percentiles(100.0 * (double)group.outliers / (double)group.n,
			   draws, STATS_RESAMPLES);
}

struct contrast stats_contrast(double rate_a, const double *resampled_a,
			       double rate_b, const double *resampled_b)
{
	double draws[STATS_RESAMPLES];
	struct contrast contrast;
	size_t n = 0;

	for (size_t i = 0; i < STATS_RESAMPLES; i++)
		draws[i] = resampled_a[i] - resampled_b[i];
	contrast.difference =
		percentiles(rate_a - rate_b, draws, STATS_RESAMPLES);

	for (size_t i = 0; i < STATS_RESAMPLES; i++)
		if (resampled_a[i] > 0 && resampled_b[i] > 0)
			draws[n++] = log(resampled_a[i] / resampled_b[i]);
	contrast.empty_resamples = STATS_RESAMPLES - n;
	contrast.ratio =
		percentiles(rate_b > 0 ? rate_a / rate_b : NAN, draws, n);
	contrast.ratio.low = exp(contrast.ratio.low);
	contrast.ratio.high = exp(contrast.ratio.high);
	return contrast;
}

/* Steps over the values equal to @value, and returns how many there were. */
static double take_equal(const double *sorted, size_t n, size_t *at,
			 double value)
{
	size_t from = *at;

	while (*at < n && sorted[*at] == value)
		++*at;
	return (double)(*at - from);
}

struct rank_test stats_mann_whitney(const double *a, size_t na, const double *b,
				    size_t nb)
{
	double pairs = (double)na * (double)nb, n = (double)(na + nb);
	double u = 0, ties = 0, variance, distance;
	size_t i = 0, j = 0;

	while (i < na || j < nb) {
		double value = j == nb || (i < na && a[i] < b[j]) ? a[i] : b[j];
		double b_below = (double)j;
		double in_a = take_equal(a, na, &i, value);
		double in_b = take_equal(b, nb, &j, value);
		double tied = in_a + in_b;

		u += in_a * (b_below + in_b / 2);
		ties += tied * tied * tied - tied;
	}
	variance = pairs / 12 * (n + 1 - ties / (n * (n - 1)));
	distance = fabs(u - pairs / 2) - 0.5;
	if (distance <= 0)
		return (struct rank_test){ u, 1 };
	return (struct rank_test){ u, 2 * gsl_cdf_ugaussian_Q(distance /
							      sqrt(variance)) };
}

static bool varies(const double *values, size_t n)
{
	return n && gsl_stats_min(values, 1, n) < gsl_stats_max(values, 1, n);
}

double stats_correlation(const double *x, const double *y, size_t n)
{
	if (!varies(x, n) || !varies(y, n))
		return NAN;
	return gsl_stats_correlation(x, 1, y, 1, n);
}

/* If a threshold on x parts the ones from the zeros, the slope is infinite. */
static bool classes_overlap(const double *x, const double *y, size_t n)
{
	double low[2] = { INFINITY, INFINITY };
	double high[2] = { -INFINITY, -INFINITY };

	for (size_t i = 0; i < n; i++) {
		int class = y[i] > 0;

		low[class] = fmin(low[class], x[i]);
		high[class] = fmax(high[class], x[i]);
	}
	return low[0] < high[1] && low[1] < high[0];
}

/* The log-likelihood of a line, with its gradient and information matrix. */
struct logit_fit {
	double intercept, slope;
	double likelihood;
	double g0, g1;
	double h00, h01, h11;
};

static struct logit_fit logit_at(const double *x, const double *y, size_t n,
				 double intercept, double slope)
{
	struct logit_fit fit = { .intercept = intercept, .slope = slope };

	for (size_t i = 0; i < n; i++) {
		double z = intercept + slope * x[i];
		double p = gsl_cdf_logistic_P(z, 1), weight = p * (1 - p);

		fit.likelihood += y[i] * z - fmax(z, 0) - log1p(exp(-fabs(z)));
		fit.g0 += y[i] - p;
		fit.g1 += (y[i] - p) * x[i];
		fit.h00 += weight;
		fit.h01 += weight * x[i];
		fit.h11 += weight * x[i] * x[i];
	}
	return fit;
}

/* GSL has no logistic regression: Newton's method, with step halving. */
struct slope stats_logistic_slope(const double *x, const double *y, size_t n)
{
	struct logit_fit fit, next;

	if (!classes_overlap(x, y, n))
		return (struct slope){ NAN, NAN };
	fit = logit_at(x, y, n, 0, 0);
	for (int i = 0; i < NEWTON_STEPS; i++) {
		double det = fit.h00 * fit.h11 - fit.h01 * fit.h01;
		double d0 = (fit.h11 * fit.g0 - fit.h01 * fit.g1) / det;
		double d1 = (fit.h00 * fit.g1 - fit.h01 * fit.g0) / det;
		int halvings = 0;

		if (d0 * fit.g0 + d1 * fit.g1 < 1e-13 * (double)n)
			return (struct slope){ fit.slope + d1,
					       sqrt(fit.h00 / det) };
		do {
			next = logit_at(x, y, n,
					fit.intercept + ldexp(d0, -halvings),
					fit.slope + ldexp(d1, -halvings));
		} while (next.likelihood < fit.likelihood && ++halvings < 30);
		fit = next;
	}
	return (struct slope){ NAN, NAN };
}

double stats_runs_needed(double rate_a, double rate_b, double points)
{
	double variance = rate_a * (100 - rate_a) + rate_b * (100 - rate_b);
	double z = gsl_cdf_ugaussian_Qinv(TAIL);

	return variance > 0 ? ceil(z * z * variance / (points * points)) : NAN;
}
