// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Why a source lacks an event that another saw.
 *
 * Either it reported loss between the neighbours of the event that it did keep,
 * or the event never came.
 */
#include "timeline/timeline.h"

#include <inttypes.h>

struct ranked {
	double time;
	size_t event;
};

const char *missing_cause(const struct missing *missing)
{
	return missing->collection ? "collection" : "absent";
}

/* Allows for some overtaking. Hashes and addresses fall every other time. */
static bool ids_count_up(const struct source *source)
{
	const struct key *keys = source->keys[TAG_ID].at;
	size_t falls = 0;

	for (size_t i = 1; i < source->keys[TAG_ID].count; i++)
		falls += keys[i].stamp < keys[i - 1].stamp;
	return falls * 10 <= source->keys[TAG_ID].count;
}

/* When the first source saw the event, or would have. */
static double start_time(const struct timeline *timeline, size_t event)
{
	double latency = 0;
	size_t source = 0;

	for (; timeline_stamp(timeline, event, source) == NO_STAMP; source++)
		if (timeline->boundaries[source].count)
			latency += timeline->boundaries[source].median;
	return timeline_instant(timeline, event, source).time - latency;
}

static int compare_ranked(const void *left, const void *right)
{
	const struct ranked *a = left, *b = right;

	return a->time != b->time ? DBF_COMPARE(a->time, b->time) :
				    DBF_COMPARE(a->event, b->event);
}

/* The events in the order that makes them neighbours: by id, or else by time. */
static struct ranked *rank_events(const struct timeline *timeline)
{
	struct ranked *order = xcalloc(timeline->ids.count, sizeof(*order));
	bool by_id = true;

	for (size_t i = 0; i < timeline->nr_sources; i++)
		by_id = by_id && ids_count_up(&timeline->sources[i]);
	for (size_t event = 0; event < timeline->ids.count; event++) {
		order[event].event = event;
		order[event].time = by_id ? 0 : start_time(timeline, event);
	}
	dbf_sort(order, timeline->ids.count, sizeof(*order), compare_ranked);
	return order;
}

/*
 * Place N lies just before stamp N. Element N of the result is how many of
 * the places before N may have lost entries.
 */
static long *count_lossy_places(const struct source *source)
{
	size_t places = source->stamps.count + 1;
	long *counts = xcalloc(places + 1, sizeof(*counts));
	long open = 0, lossy = 0;

	for (size_t i = 0; i < source->losses.count; i++) {
		counts[source->losses.at[i].first]++;
		counts[source->losses.at[i].last + 1]--;
	}
	for (size_t place = 0; place <= places; place++) {
		open += counts[place];
		counts[place] = lossy;
		lossy += open > 0;
	}
	return counts;
}

static int compare_missing(const void *left, const void *right)
{
	const struct missing *a = left, *b = right;

	return a->source != b->source ? DBF_COMPARE(a->source, b->source) :
					DBF_COMPARE(a->id, b->id);
}

static void warn_of_doubt(const struct source *source, size_t collection,
			  size_t absent)
{
	if (collection > source->lost && !source->lost_uncounted)
		source_warn(source,
			    "%zu ids are missing where it lost only %" PRIu64
			    ", so some of them never came",
			    collection, source->lost);
	if (absent && source->blind_spot &&
	    (!source->lost || source->lost > collection))
		source_warn(source,
			    "its absent ids may have been overwritten: %s",
			    source->blind_spot);
}

static void find_in_source(struct timeline *timeline, size_t index,
			   const struct ranked *order)
{
	const struct source *source = &timeline->sources[index];
	long *lossy_before = count_lossy_places(source);
	size_t count = timeline->ids.count, pending = 0, after_previous = 0;
	size_t causes[2] = { 0 };

	for (size_t rank = 0; rank <= count; rank++) {
		size_t stamp = source->stamps.count;
		struct missing missing = { .source = index };

		if (rank < count)
			stamp = timeline_stamp(timeline, order[rank].event,
					       index);
		if (stamp == NO_STAMP)
			continue;
		missing.collection = lossy_before[stamp + 1] !=
				     lossy_before[after_previous];
		for (; pending < rank; pending++) {
			missing.id = timeline->ids.at[order[pending].event];
			array_push(timeline->missing, missing);
			causes[missing.collection]++;
		}
		pending = rank + 1;
		after_previous = stamp + 1;
	}
	free(lossy_before);
	warn_of_doubt(source, causes[true], causes[false]);
}

void timeline_find_missing(struct timeline *timeline)
{
	struct ranked *order = rank_events(timeline);

	for (size_t i = 0; i < timeline->nr_sources; i++)
		find_in_source(timeline, i, order);
	free(order);
	dbf_sort(timeline->missing.at, timeline->missing.count,
		 sizeof(struct missing), compare_missing);
}
