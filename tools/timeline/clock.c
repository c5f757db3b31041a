// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * From a source's clock to the reference clock.
 *
 * A clock is mapped by straight lines from marker to marker, so a drift that
 * changes is followed. Such lines pass through every marker and leave no
 * residual of their own: a marker's residual is its distance from the line
 * through its two neighbours.
 */
#include "timeline/clock.h"

#include <inttypes.h>
#include <math.h>

/* Two ordinary crystals, each within 100 ppm. */
#define UNKNOWN_DRIFT 200e-6
/* What a drift that was measured may change by, where no marker watches. */
#define WANDER 1e-6
/* Twice what NTP may slew. More than this is a wrong unit. */
#define PLAUSIBLE_DRIFT_PPM 1000
/* The median residual is 0.8 sigma of the markers' jitter. */
#define JITTER_FACTOR 3

int compare_doubles(const void *a, const void *b)
{
	return DBF_COMPARE(*(const double *)a, *(const double *)b);
}

static int compare_stamps(const void *a, const void *b)
{
	return DBF_COMPARE(((const struct stamp *)a)->raw,
			   ((const struct stamp *)b)->raw);
}

static void add_knot(struct clock *clock, const struct source *source,
		     const struct source *reference, const struct stamp *marker)
{
	uint32_t twin = source_find(reference, TAG_SYNC, marker->number);
	struct knot last = { .raw = -INFINITY, .reference = -INFINITY };
	struct knot knot = { .raw = marker->raw - source->latency };

	if (twin == NO_STAMP)
		return;
	knot.reference = reference->stamps.at[twin].raw - reference->latency;
	if (clock->knots.count)
		last = clock->knots.at[clock->knots.count - 1];
	if (knot.reference < last.reference && knot.raw > last.raw)
		source_fail_at(
			source, marker->line,
			"%s=%" PRIu64
			" is out of order with the markers of %s (did time run backwards, or are these two captures?)",
			source->tag_names[TAG_SYNC], marker->number,
			reference->name);
	/* Two markers within one tick of either clock say no more than one. */
	if (knot.raw > last.raw && knot.reference > last.reference)
		array_push(clock->knots, knot);
}

static void find_knots(struct clock *clock, const struct source *source,
		       const struct source *reference)
{
	size_t count = source->keys[TAG_SYNC].count;
	struct stamp *markers = xcalloc(count, sizeof(*markers));

	for (size_t i = 0; i < count; i++)
		markers[i] =
			source->stamps.at[source->keys[TAG_SYNC].at[i].stamp];
	dbf_sort(markers, count, sizeof(*markers), compare_stamps);
	for (size_t i = 0; i < count; i++)
		add_knot(clock, source, reference, &markers[i]);
	free(markers);
}

static double slope(const struct knot *a, const struct knot *b)
{
	return (b->reference - a->reference) / (b->raw - a->raw);
}

static double interpolate(const struct knot *a, const struct knot *b,
			  double raw)
{
	return a->reference + (raw - a->raw) * slope(a, b);
}

/* Infinite for the first and the last knot, which have one neighbour. */
static double residual(const struct clock *clock, size_t index)
{
	const struct knot *knot = &clock->knots.at[index];

	if (!index || index == clock->knots.count - 1)
		return INFINITY;
	return fabs(knot->reference -
		    interpolate(knot - 1, knot + 1, knot->raw));
}

/* What any marker may be off by, from the median so that one bend is not it. */
static double jitter(const struct clock *clock)
{
	size_t count = clock->knots.count - 2;
	double *residuals, median;

	if (clock->knots.count < 5)
		return 0;
	residuals = xcalloc(count, sizeof(*residuals));
	for (size_t i = 0; i < count; i++)
		residuals[i] = residual(clock, i + 1);
	dbf_sort(residuals, count, sizeof(double), compare_doubles);
	median = residuals[(count - 1) / 2];
	free(residuals);
	return JITTER_FACTOR * median;
}

/*
 * A late marker, or a change of drift between two markers, shows in the
 * residuals at both ends of the line that it spoils, and among evenly spaced
 * markers the error is at most twice the smaller. A change right at a marker
 * shows at one end only, and spoils nothing.
 */
static void estimate_errors(struct clock *clock, double rounding)
{
	double least = fmax(rounding, jitter(clock));

	for (size_t i = 0; i < clock->knots.count; i++) {
		double bend = 0;

		if (clock->knots.count > 2 && i + 1 < clock->knots.count)
			bend = fmin(residual(clock, i), residual(clock, i + 1));
		clock->knots.at[i].error =
			fmax(least, 2 * bend) + clock->resolution / 2;
		clock->uncertainty =
			fmax(clock->uncertainty, clock->knots.at[i].error);
	}
}

/*
 * Go on from the knot @end for @reach seconds. The slope comes from a stretch
 * at least that long, if there is one: two close markers would magnify jitter.
 */
static struct tail fit_tail(const struct clock *clock, const struct knot *end,
			    double reach)
{
	const struct knot *first = clock->knots.at;
	const struct knot *last = first + clock->knots.count - 1;
	const struct knot *far_end = end == first ? last : first, *base = end;
	struct tail tail = { 1, end->error, UNKNOWN_DRIFT };
	double length = 0;

	if (first == last)
		return tail;
	do {
		base += end == first ? 1 : -1;
		length = fabs(base->raw - end->raw);
		tail.error = fmax(tail.error,
				  (end == first ? base - 1 : base)->error);
	} while (base != far_end && length < reach);
	tail.slope = slope(base, end);
	tail.growth = 2 * tail.error / length + WANDER * tail.slope +
		      fabs(tail.slope - slope(first, last));
	return tail;
}

static void fit_tails(struct clock *clock, const struct source *source)
{
	const struct knot *first = clock->knots.at;
	const struct knot *last = first + clock->knots.count - 1;
	double earliest = first->raw, latest = last->raw;
	size_t outside = 0;

	for (size_t i = 0; i < source->keys[TAG_ID].count; i++) {
		double raw =
			source->stamps.at[source->keys[TAG_ID].at[i].stamp].raw;

		outside += raw < first->raw ||
			   raw > last->raw + source->latency;
		earliest = fmin(earliest, raw);
		latest = fmax(latest, raw);
	}
	clock->before = fit_tail(clock, first, first->raw - earliest);
	clock->after = fit_tail(clock, last, latest - last->raw);
	clock->uncertainty = fmax(clock->uncertainty,
				  fmax(clock_convert(clock, earliest).error,
				       clock_convert(clock, latest).error));
	if (first == last)
		source_warn(
			source,
			"a single marker gives no drift; assuming up to %.0f ppm widens the uncertainty to %.2f us",
			UNKNOWN_DRIFT * 1e6, clock->uncertainty * 1e6);
	else if (outside)
		source_warn(
			source,
			"%zu %s outside its markers, which widens the uncertainty to %.2f us",
			outside, outside == 1 ? "event lies" : "events lie",
			clock->uncertainty * 1e6);
}

static long double origin_seconds(const struct source *source)
{
	long double value =
		(long double)source->origin.whole + source->origin.fraction;

	return (source->origin.negative ? -value : value) * source->origin_unit;
}

static void measure_drift(struct clock *clock, const struct source *source,
			  const struct source *reference)
{
	const struct knot *first = clock->knots.at;
	const struct knot *last = first + clock->knots.count - 1;
	double rate, rounding;

	clock->drift_ppm = NAN;
	if (first == last)
		return;
	rate = 1 / slope(first, last);
	rounding = (clock->resolution / rate + source_resolution(reference)) /
		   (last->reference - first->reference);
	clock->drift_ppm = (rate - 1) * 1e6;
	clock->resolution /= rate;
	if (fabs(clock->drift_ppm) > PLAUSIBLE_DRIFT_PPM + rounding * 1e6)
		source_warn(
			source,
			"its clock runs %.6g times as fast as that of %s (check hz= and bits= of both, and the markers)",
			rate, reference->name);
}

void clock_calibrate(struct clock *clock, const struct source *source,
		     const struct source *reference)
{
	clock->resolution = source_resolution(source);
	if (source == reference) {
		clock->uncertainty = clock->resolution / 2;
		clock->markers = source->keys[TAG_SYNC].count;
		return;
	}
	find_knots(clock, source, reference);
	if (!clock->knots.count)
		source_fail(
			source,
			"none of its %s= markers is in %s, so their clocks cannot be compared",
			source->tag_names[TAG_SYNC], reference->name);
	clock->markers = clock->knots.count;
	clock->offset =
		(double)(origin_seconds(source) + clock->knots.at[0].raw -
			 origin_seconds(reference) -
			 clock->knots.at[0].reference);
	measure_drift(clock, source, reference);
	estimate_errors(clock,
			(clock->resolution + source_resolution(reference)) / 2);
	fit_tails(clock, source);
}

static struct instant extrapolate(const struct knot *end,
				  const struct tail *tail, double raw)
{
	return (struct instant){
		end->reference + (raw - end->raw) * tail->slope,
		tail->error + fabs(raw - end->raw) * tail->growth,
	};
}

struct instant clock_convert(const struct clock *clock, double raw)
{
	const struct knot *low = clock->knots.at, *high;

	if (!clock->knots.count)
		return (struct instant){ raw, clock->uncertainty };
	high = low + clock->knots.count - 1;
	if (raw <= low->raw)
		return extrapolate(low, &clock->before, raw);
	if (raw >= high->raw)
		return extrapolate(high, &clock->after, raw);
	while (high - low > 1) {
		const struct knot *middle = low + (high - low) / 2;

		if (raw < middle->raw)
			high = middle;
		else
			low = middle;
	}
	return (struct instant){ interpolate(low, high, raw), low->error };
}
