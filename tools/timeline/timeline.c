// SPDX-License-Identifier: GPL-2.0-or-later
/* Events followed from source to source, on the reference clock. */
#include "timeline/timeline.h"

#include <inttypes.h>
#include <math.h>

static void require_markers(const struct timeline *timeline)
{
	bool lacking = false;

	for (size_t i = 0; i < timeline->nr_sources; i++) {
		const struct source *source = &timeline->sources[i];

		if (source->keys[TAG_SYNC].count)
			continue;
		source_say(
			source, "", 0,
			"no %s= marker in %s, read as %s, so its clock cannot be compared with the others%s",
			source->tag_names[TAG_SYNC], source->path,
			source_type_names[source->type],
			source->losses.count ?
				" (it lost entries: mark more often)" :
				"");
		lacking = true;
	}
	if (lacking)
		exit(EXIT_FAILED);
}

static const struct key *key_at(const struct source *source, size_t index)
{
	return index < source->keys[TAG_ID].count ?
		       &source->keys[TAG_ID].at[index] :
		       NULL;
}

static const struct key *lowest_key(const struct timeline *timeline,
				    const size_t *next)
{
	const struct key *lowest = NULL;

	for (size_t i = 0; i < timeline->nr_sources; i++) {
		const struct key *key = key_at(&timeline->sources[i], next[i]);

		if (key && (!lowest || key->number < lowest->number))
			lowest = key;
	}
	return lowest;
}

static void join_ids(struct timeline *timeline)
{
	size_t *next = xcalloc(timeline->nr_sources, sizeof(*next));
	const struct key *lowest;

	while ((lowest = lowest_key(timeline, next))) {
		array_push(timeline->ids, lowest->number);
		for (size_t i = 0; i < timeline->nr_sources; i++) {
			const struct key *key =
				key_at(&timeline->sources[i], next[i]);
			bool seen = key && key->number == lowest->number;

			array_push(timeline->stamps,
				   seen ? key->stamp : NO_STAMP);
			next[i] += seen;
		}
	}
	free(next);
}

struct instant timeline_instant(const struct timeline *timeline, size_t event,
				size_t source)
{
	uint32_t stamp = timeline_stamp(timeline, event, source);

	return clock_convert(&timeline->clocks[source],
			     timeline->sources[source].stamps.at[stamp].raw);
}

bool timeline_hop(const struct timeline *timeline, size_t event, size_t source,
		  struct hop *hop)
{
	struct instant left, arrived;
	size_t from = source;

	if (timeline_stamp(timeline, event, source) == NO_STAMP)
		return false;
	do {
		if (!from--)
			return false;
	} while (timeline_stamp(timeline, event, from) == NO_STAMP);
	left = timeline_instant(timeline, event, from);
	arrived = timeline_instant(timeline, event, source);
	*hop = (struct hop){
		.id = timeline->ids.at[event],
		.from = from,
		.to = source,
		.latency = arrived.time - left.time,
		.uncertainty = arrived.error + left.error,
	};
	return true;
}

static void summarise(struct boundary *boundary, double *latencies)
{
	size_t count = boundary->count;

	if (!count) {
		boundary->median = boundary->p99 = NAN;
		boundary->max = boundary->uncertainty = NAN;
		return;
	}
	dbf_sort(latencies, count, sizeof(double), compare_doubles);
	boundary->median =
		(latencies[(count - 1) / 2] + latencies[count / 2]) / 2;
	boundary->p99 = latencies[count - count / 100 - 1];
	boundary->max = latencies[count - 1];
}

static void measure_boundary(struct timeline *timeline, size_t to,
			     double *latencies)
{
	struct boundary *boundary = &timeline->boundaries[to - 1];
	const struct source *source = &timeline->sources[to];
	struct hop hop, first_early = { 0 };
	size_t early = 0;
	bool undecided;

	for (size_t event = 0; event < timeline->ids.count; event++) {
		if (!timeline_hop(timeline, event, to, &hop))
			continue;
		undecided = fabs(hop.latency) <= hop.uncertainty;
		if (undecided)
			array_push(timeline->undecided, hop);
		else if (hop.latency < 0 && !early++)
			first_early = hop;
		if (hop.from != to - 1)
			continue;
		latencies[boundary->count++] = hop.latency;
		boundary->undecided += undecided;
		boundary->uncertainty =
			fmax(boundary->uncertainty, hop.uncertainty);
	}
	summarise(boundary, latencies);
	if (!boundary->count)
		source_warn(source, "shares no %s= event with %s",
			    source->tag_names[TAG_ID], source[-1].name);
	if (early)
		source_warn(
			source,
			"saw %s=%" PRIu64
			" %.2f us before %s did, and %zu in all too early (check the order of the sources, and latency=)",
			source->tag_names[TAG_ID], first_early.id,
			-first_early.latency * 1e6,
			timeline->sources[first_early.from].name, early);
}

void timeline_build(struct timeline *timeline)
{
	struct source *sources = timeline->sources;
	size_t count = timeline->nr_sources;
	double *latencies;

	timeline->clocks = xcalloc(count, sizeof(struct clock));
	timeline->boundaries = xcalloc(count - 1, sizeof(struct boundary));
	require_markers(timeline);
	resolve_wraps(sources, count);
	for (size_t i = 0; i < count; i++)
		source_check_order(&sources[i]);
	for (size_t i = 0; i < count; i++)
		clock_calibrate(&timeline->clocks[i], &sources[i], sources);
	join_ids(timeline);
	latencies = xcalloc(timeline->ids.count, sizeof(*latencies));
	for (size_t to = 1; to < count; to++)
		measure_boundary(timeline, to, latencies);
	free(latencies);
	timeline_find_missing(timeline);
}
