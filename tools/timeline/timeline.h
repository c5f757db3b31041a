/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Events followed from source to source, on the reference clock. */
#ifndef DBF_TIMELINE_TIMELINE_H
#define DBF_TIMELINE_TIMELINE_H

#include "timeline/clock.h"

/* Latencies from one source to the next, in seconds; NAN if @count is 0. */
struct boundary {
	size_t count, undecided;
	double median, p99, max, uncertainty;
};

/* An event's way from one source to the next that saw it. */
struct hop {
	uint64_t id;
	uint32_t from, to;
	double latency, uncertainty;
};

struct missing {
	uint64_t id;
	uint32_t source;
	bool collection; /* the source reported loss there */
};

/* One line of the merged timeline. */
struct sighting {
	struct instant at;
	double latency; /* since the event's previous source, or NAN */
	const struct stamp *stamp;
	uint32_t source;
	bool undecided;
	bool earliest, latest; /* of its event, by time */
};

struct timeline {
	size_t nr_sources;
	struct source *sources;
	struct clock *clocks;
	struct boundary *boundaries;

	/* Every id, ascending, and its stamp or NO_STAMP in each source. */
	ARRAY(uint64_t) ids;
	ARRAY(uint32_t) stamps;

	ARRAY(struct hop) undecided;
	ARRAY(struct missing) missing; /* by source, then id */
	ARRAY(struct sighting) sightings; /* by time, once merged */
};

/* timeline.c: calibrate the loaded sources and follow each event. */
void timeline_build(struct timeline *timeline);

static inline uint32_t timeline_stamp(const struct timeline *timeline,
				      size_t event, size_t source)
{
	return timeline->stamps.at[event * timeline->nr_sources + source];
}

struct instant timeline_instant(const struct timeline *timeline, size_t event,
				size_t source);

/* False if @source did not see @event, or was the first to. */
bool timeline_hop(const struct timeline *timeline, size_t event, size_t source,
		  struct hop *hop);

/* missing.c */
void timeline_find_missing(struct timeline *timeline);
const char *missing_cause(const struct missing *missing);

/* merge.c: fill @sightings. Time 0 is the first entry read from the reference. */
void timeline_merge(struct timeline *timeline);

/* report_*.c: the first two list the sightings if they were merged. */
void report_text(const struct timeline *timeline);
void report_json(const struct timeline *timeline);
void report_perfetto(const struct timeline *timeline);

#endif
