// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The laps of a counter that wraps.
 *
 * A counter that wraps was read as if no gap lasted a whole lap. Here a guide,
 * a source whose clock does not wrap, checks that: the time between two markers
 * says how many laps the gaps between them hide, and the events that the guide
 * saw too say which gaps. What they leave open is refused.
 */
#include "timeline/clock.h"

#include <math.h>

/* How far two clocks may disagree before laps can no longer be counted. */
#define DRIFT_MAX 200e-6
#define SLACK_IN_LAPS 0.25

struct unwrapping {
	struct source *source;
	const struct source *guide;
	double period;
	double *laps; /* to add, for each stamp */
	struct oddity far_events;
};

/* The guide's stamp for the same marker or event, or NULL. */
static const struct stamp *twin(const struct unwrapping *state, size_t index)
{
	const struct stamp *stamp = &state->source->stamps.at[index];
	uint32_t found;

	if (source_find(state->source, stamp->tag, stamp->number) != index)
		return NULL;
	found = source_find(state->guide, stamp->tag, stamp->number);
	return found == NO_STAMP ? NULL : &state->guide->stamps.at[found];
}

/* How many laps more passed for the guide, from stamp @from to stamp @to. */
static double hidden_laps(const struct unwrapping *state, size_t from,
			  size_t to)
{
	const struct stamp *stamps = state->source->stamps.at;

	return (twin(state, to)->raw - twin(state, from)->raw -
		(stamps[to].raw - stamps[from].raw)) /
	       state->period;
}

static bool is_whole(double laps)
{
	return fabs(laps - round(laps)) < SLACK_IN_LAPS;
}

static void refuse(const struct unwrapping *state, size_t from, size_t to,
		   const char *why)
{
	const struct source *source = state->source;

	source_fail(
		source,
		"%s %u to %u: a gap may hide a wrap of the counter (every %.6g s), and %s",
		source_place(source), source->stamps.at[from].line,
		source->stamps.at[to].line, state->period, why);
}

/* Share out the laps that are hidden between the markers @from and @to. */
static void place_laps(struct unwrapping *state, size_t from, size_t to)
{
	size_t known = from;

	for (size_t i = from + 1; i <= to; i++) {
		double laps;

		if (!twin(state, i))
			continue;
		laps = hidden_laps(state, from, i);
		state->laps[i] = state->laps[from] + round(laps);
		if (!is_whole(laps) ||
		    (i > known + 1 && state->laps[i] != state->laps[known]))
			refuse(state, known, i,
			       "the markers do not say where (log or mark more often)");
		while (++known < i)
			state->laps[known] = state->laps[i];
	}
}

/* No lap is hidden between these markers, unless two faults cancel out. */
static void keep_laps(struct unwrapping *state, size_t from, size_t to)
{
	for (size_t i = from + 1; i <= to; i++) {
		state->laps[i] = state->laps[from];
		if (twin(state, i) && round(hidden_laps(state, from, i)))
			oddity_note(&state->far_events,
				    state->source->stamps.at[i].line);
	}
}

static void span_markers(struct unwrapping *state, size_t from, size_t to)
{
	double elapsed = fabs(twin(state, to)->raw - twin(state, from)->raw);
	double laps = hidden_laps(state, from, to);

	if (elapsed * DRIFT_MAX > state->period * (1 - SLACK_IN_LAPS))
		refuse(state, from, to,
		       "these markers are too far apart to count laps (mark more often)");
	if (!is_whole(laps))
		refuse(state, from, to,
		       "no number of laps fits these markers (check hz= and bits=)");
	if (!round(laps))
		keep_laps(state, from, to);
	else if (state->guide->bits)
		refuse(state, from, to,
		       "every other clock wraps too (add a source that does not)");
	else
		place_laps(state, from, to);
}

/* Beyond @marker, one more lap and one lap of latency look the same. */
static void check_outside(struct unwrapping *state, size_t marker, size_t first,
			  size_t end)
{
	for (size_t i = first; i < end; i++) {
		state->laps[i] = state->laps[marker];
		if (twin(state, i) && round(hidden_laps(state, marker, i)))
			refuse(state, i < marker ? i : marker,
			       i < marker ? marker : i,
			       "there is no marker on its other side (mark before and after the events)");
	}
}

static void count_laps(struct unwrapping *state)
{
	size_t count = state->source->stamps.count, previous = count;

	for (size_t i = 0; i < count; i++) {
		if (state->source->stamps.at[i].tag != TAG_SYNC ||
		    !twin(state, i))
			continue;
		if (previous == count)
			check_outside(state, i, 0, i);
		else
			span_markers(state, previous, i);
		previous = i;
	}
	if (previous != count)
		check_outside(state, previous, previous + 1, count);
}

static void unwrap(struct source *source, const struct source *guide)
{
	struct unwrapping state = {
		.source = source,
		.guide = guide,
		.period = ldexp(source->origin_unit, (int)source->bits),
		.laps = xcalloc(source->stamps.count, sizeof(double)),
	};

	count_laps(&state);
	for (size_t i = 0; i < source->stamps.count; i++)
		source->stamps.at[i].raw += state.laps[i] * state.period;
	source_warn_oddity(
		source, &state.far_events,
		"the latency is half a lap of the counter or more (check bits=)");
	free(state.laps);
}

static size_t shared_markers(const struct source *a, const struct source *b)
{
	size_t count = 0;

	for (size_t i = 0; i < a->keys[TAG_SYNC].count; i++)
		count += source_find(b, TAG_SYNC,
				     a->keys[TAG_SYNC].at[i].number) !=
			 NO_STAMP;
	return count;
}

/* The first that does not wrap and shares the most markers; else the reference. */
static const struct source *choose_guide(const struct source *source,
					 const struct source *sources,
					 size_t count)
{
	const struct source *guide = sources;
	size_t most = 0;

	for (size_t i = 0; i < count; i++) {
		size_t shared = shared_markers(source, &sources[i]);

		if (!sources[i].bits && shared > most) {
			guide = &sources[i];
			most = shared;
		}
	}
	return guide;
}

void resolve_wraps(struct source *sources, size_t count)
{
	for (struct source *source = sources; source < sources + count;
	     source++) {
		const struct source *guide;

		if (!source->bits)
			continue;
		guide = choose_guide(source, sources, count);
		if (guide == source)
			source_warn(
				source,
				"every clock wraps, so a gap that hides a lap of them all would go unseen");
		else
			unwrap(source, guide);
	}
}
