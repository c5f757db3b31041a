/* SPDX-License-Identifier: GPL-2.0-or-later */
/* From a source's clock to the reference clock. All times are in seconds. */
#ifndef DBF_TIMELINE_CLOCK_H
#define DBF_TIMELINE_CLOCK_H

#include "timeline/input.h"

/* A marker that both clocks saw, with their known delays taken off. */
struct knot {
	double raw, reference;
	double error; /* of the line from here to the next knot */
};

/* The line that goes on past the first or the last knot. */
struct tail {
	double slope, error;
	double growth; /* of the error, per second */
};

struct clock {
	ARRAY(struct knot) knots; /* none for the reference itself */
	struct tail before, after;
	double resolution;

	double offset; /* own time less the reference's, at the first knot */
	double drift_ppm; /* NAN with a single knot */
	double uncertainty; /* the largest, of any event or between knots */
	size_t markers;
};

/* A time on the reference clock, give or take @error. */
struct instant {
	double time, error;
};

/* Against @reference, which may be @source itself. */
void clock_calibrate(struct clock *clock, const struct source *source,
		     const struct source *reference);
struct instant clock_convert(const struct clock *clock, double raw);

/* For dbf_sort(). */
int compare_doubles(const void *a, const void *b);

/* wrap.c: add the laps that gaps hide in counters, before calibration. */
void resolve_wraps(struct source *sources, size_t count);

#endif
