// SPDX-License-Identifier: GPL-2.0-or-later
/* Every event in every source, and the reference's markers, in one order. */
#include "timeline/timeline.h"

#include <math.h>

static int compare_sightings(const void *left, const void *right)
{
	const struct sighting *a = left, *b = right;

	if (a->at.time != b->at.time)
		return DBF_COMPARE(a->at.time, b->at.time);
	return a->source != b->source ? DBF_COMPARE(a->source, b->source) :
					DBF_COMPARE(a->stamp, b->stamp);
}

/* A latency may be negative, so the order of the sources does not tell. */
static void mark_ends(struct sighting *sightings, size_t count)
{
	struct sighting *earliest = sightings, *latest = sightings;

	for (size_t i = 1; i < count; i++) {
		if (compare_sightings(&sightings[i], earliest) < 0)
			earliest = &sightings[i];
		if (compare_sightings(&sightings[i], latest) > 0)
			latest = &sightings[i];
	}
	earliest->earliest = true;
	latest->latest = true;
}

static void add_event(struct timeline *timeline, size_t event)
{
	size_t first = timeline->sightings.count;

	for (size_t i = 0; i < timeline->nr_sources; i++) {
		uint32_t stamp = timeline_stamp(timeline, event, i);
		struct sighting sighting = { .source = i, .latency = NAN };
		struct hop hop;

		if (stamp == NO_STAMP)
			continue;
		sighting.stamp = &timeline->sources[i].stamps.at[stamp];
		sighting.at = timeline_instant(timeline, event, i);
		if (timeline_hop(timeline, event, i, &hop))
			sighting.latency = hop.latency;
		array_push(timeline->sightings, sighting);
	}
	mark_ends(timeline->sightings.at + first,
		  timeline->sightings.count - first);
}

static void add_markers(struct timeline *timeline)
{
	const struct source *reference = timeline->sources;

	for (size_t i = 0; i < reference->keys[TAG_SYNC].count; i++) {
		uint32_t stamp = reference->keys[TAG_SYNC].at[i].stamp;
		struct sighting sighting = {
			.stamp = &reference->stamps.at[stamp],
			.latency = NAN,
		};

		sighting.at =
			clock_convert(timeline->clocks,
				      sighting.stamp->raw - reference->latency);
		array_push(timeline->sightings, sighting);
	}
}

/*
 * Walk forwards (@sign 1) or backwards (-1), and mark each event whose error
 * bar an earlier one of another source reaches. Within one source the order is
 * certain, however badly its clock is known.
 */
static void mark_overlaps(struct timeline *timeline, int sign)
{
	size_t count = timeline->sightings.count;
	double *reach = xcalloc(timeline->nr_sources, sizeof(*reach));

	for (size_t i = 0; i < timeline->nr_sources; i++)
		reach[i] = -INFINITY;
	for (size_t step = 0; step < count; step++) {
		struct sighting *sighting =
			&timeline->sightings
				 .at[sign > 0 ? step : count - 1 - step];
		double time = sign * sighting->at.time;

		if (sighting->stamp->tag != TAG_ID)
			continue;
		for (size_t i = 0; i < timeline->nr_sources; i++)
			if (i != sighting->source &&
			    reach[i] >= time - sighting->at.error)
				sighting->undecided = true;
		reach[sighting->source] = fmax(reach[sighting->source],
					       time + sighting->at.error);
	}
	free(reach);
}

void timeline_merge(struct timeline *timeline)
{
	for (size_t event = 0; event < timeline->ids.count; event++)
		add_event(timeline, event);
	add_markers(timeline);
	dbf_sort(timeline->sightings.at, timeline->sightings.count,
		 sizeof(struct sighting), compare_sightings);
	mark_overlaps(timeline, 1);
	mark_overlaps(timeline, -1);
}
