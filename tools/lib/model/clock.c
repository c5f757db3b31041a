// SPDX-License-Identifier: GPL-2.0-or-later
/* The clocks of an entry, and the steps of the wall clock. */
#include <inttypes.h>

#include "lib/model/source.h"
#include "util/times.h"

/*
 * A writer reads the clock before it takes its slots, and may be interrupted
 * in between, so neighbours can be out of order by a little.
 */
#define CLOCK_STEP_MIN (DBF_SECOND / 2)
#define CLOCK_STEPS_NOTED 10

static const struct dbf_offsets *clock_at(const struct dbf_source *source,
					  uint32_t number)
{
	static const struct dbf_offsets wall_only;

	if (!number || !source->clocks.count)
		return &wall_only;
	return (const struct dbf_offsets *)source->clocks.items[number - 1].text;
}

/* Times come from files, so their sums may wrap. */
int64_t dbf_wall_time(const struct dbf_log *log, const struct dbf_entry *entry,
		      int64_t time)
{
	return (int64_t)((uint64_t)time +
			 clock_at(dbf_log_state(log)->source, entry->clock)
				 ->wall);
}

void dbf_unpack_times(const struct dbf_log *log, const struct dbf_entry *entry,
		      struct dbf_record *record)
{
	const struct dbf_source *source = dbf_log_state(log)->source;
	const struct dbf_offsets *clock = clock_at(source, entry->clock);
	uint64_t order = (uint64_t)entry->time;

	record->time = (int64_t)(order + clock->wall);
	if (clock->has_monotonic)
		record->monotonic = (int64_t)(order + clock->monotonic);
	if (clock->has_printk)
		record->printk_time = (int64_t)(order + clock->printk);
	else if (source->info.boot_time && record->time)
		record->printk_time =
			(int64_t)((uint64_t)record->time -
				  (uint64_t)source->info.boot_time);
}

static void choose_epoch(struct dbf_log_state *state, int64_t wall,
			 int64_t monotonic)
{
	struct dbf_source *source = state->source;

	if (source->info.alive_monotonic) {
		wall = source->info.alive_time;
		monotonic = source->info.alive_monotonic;
	}
	/* A board without a clock has an offset of 0, which stands for none. */
	if (!source->epoch)
		source->epoch = (uint64_t)wall - (uint64_t)monotonic;
	source->epoch += !source->epoch;
	state->epoch = source->epoch;
}

void dbf_log_stamp(struct dbf_log *log, struct dbf_entry *entry, int64_t wall,
		   int64_t monotonic, int64_t printk)
{
	struct dbf_log_state *state = dbf_log_state(log);
	struct dbf_source *source = state->source;
	struct dbf_offsets clock;
	uint64_t order;

	if (monotonic && !state->epoch)
		choose_epoch(state, wall, monotonic);
	order = monotonic ? (uint64_t)monotonic + state->epoch : (uint64_t)wall;
	clock = (struct dbf_offsets){
		.wall = (uint64_t)wall - order,
		.monotonic = monotonic ? (uint64_t)monotonic - order : 0,
		.printk = printk ? (uint64_t)printk - order : 0,
		.has_monotonic = monotonic != 0,
		.has_printk = printk != 0,
	};
	if (memcmp(&clock, clock_at(source, source->last_clock),
		   sizeof(clock)) != 0)
		source->last_clock = 1 + dbf_index_of(source, &source->clocks,
						      0, (const char *)&clock,
						      sizeof(clock));
	entry->time = (int64_t)order;
	entry->clock = source->last_clock;
}

void dbf_note_step(const struct dbf_log *log, int64_t from, int64_t to)
{
	struct dbf_source *source = dbf_log_state(log)->source;
	uint64_t step = to < from ? (uint64_t)from - (uint64_t)to :
				    (uint64_t)to - (uint64_t)from;

	if (step < CLOCK_STEP_MIN || ++source->clock_steps > CLOCK_STEPS_NOTED)
		return;
	dbf_note(
		source,
		"%s: the clock stepped %s by %" PRIu64
		".%03u s, to %s%s; entries stay in the order they were written%s",
		log->name, to < from ? "back" : "forward", step / DBF_SECOND,
		(unsigned int)(step % DBF_SECOND / 1000000), DBF_TIME_TEXT(to),
		to < from ? "" : " (a suspend does that too)",
		source->clock_steps < CLOCK_STEPS_NOTED ?
			"" :
			" (further steps are not reported)");
}

/* A step shows as a change in how wall time relates to the order. */
void dbf_watch_merged(struct dbf_watch *watch, const struct dbf_log *log,
		      const struct dbf_entry *entry)
{
	const struct dbf_log_state *state = dbf_log_state(log);
	uint64_t order = (uint64_t)entry->time, offset;

	/* A follower merges some entries a second time. */
	if (!state->epoch || !dbf_entry_is_timed(entry) ||
	    entry->time < watch->time)
		return;
	offset = clock_at(state->source, entry->clock)->wall;
	if (state->epoch == watch->epoch && offset != watch->offset)
		dbf_note_step(log, (int64_t)(order + watch->offset),
			      (int64_t)(order + offset));
	watch->time = entry->time;
	watch->epoch = state->epoch;
	watch->offset = offset;
}
