// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Turning the slots of one ring into entries and gaps.
 *
 * The work is bounded by the pages that are there, never by a counter: the
 * positions of missing pages are passed over in one step.
 */
#include "lib/dump/ring.h"

#include <stdlib.h>

#include "lib/dump/slot.h"
#include "util/times.h"

#define LEVEL_MAX 6
#define PRINTK_LEVEL_MAX 7
/* Far more than a ring ever takes; sums of a few cannot overflow. */
#define POSITION_MAX (UINT64_C(1) << 51)
/*
 * A slot that was reserved but never claimed is blank in the first lap, and so
 * is one that was wiped. A longer run of them is taken for the latter.
 */
#define BLANK_RUN_MAX 4
/* A writer that is held up between its claim and the clock is late by less. */
#define DISORDER_MAX (10 * DBF_SECOND)

struct ring {
	struct dump_decoder *decoder;
	const struct dump_generation *shape;
	struct dump_span pages;
	unsigned int area, level_max;
	uint64_t stamp_max;
	/* The memory has been through a reset, which may have taken any cache line. */
	bool after_reset;
	/* It also has checks. */
	bool is_strict;
	bool has_lost_head;
	size_t slot_size, per_page;
	uint64_t nr_slots;
	struct dbf_ring_counters counters;
	/* The positions to read, and the next of them. */
	uint64_t start, end, next;
	/* The entry that is being joined. */
	struct dump_slot first;
	uint64_t joined;
	/* Why the slot before was lost, and blank slots not yet accounted for. */
	enum dbf_loss loss;
	uint64_t blank;
};

/* Goes through the committed slots in the order of memory. Starts as all zeros. */
struct cursor {
	size_t page, index;
	struct dump_slot slot;
};

static size_t slots_in(const struct ring *ring, const struct dump_page *page)
{
	if (page->header.index >= ring->shape->pages_per_ring ||
	    DBF_LAYOUT_BUF_SIZE(page->header.layout) != ring->shape->buf_size ||
	    !(page->header.layout & DBF_LAYOUT_PID) == ring->shape->has_pid ||
	    dump_page_is_checked(page) != ring->shape->is_checked)
		return 0;
	return (page->size - DUMP_HEADER_SIZE) / ring->slot_size;
}

static bool is_committed(const struct ring *ring, const struct dump_slot *slot)
{
	return dump_slot_is_committed(slot) &&
	       DBF_SOURCE_LEVEL(slot->source) <= ring->level_max &&
	       slot->stamp <= ring->stamp_max;
}

static bool advance(const struct ring *ring, struct cursor *at)
{
	for (; at->page < ring->pages.count; at->page++, at->index = 0) {
		const struct dump_page *page = ring->pages.items[at->page];

		while (at->index < slots_in(ring, page)) {
			at->slot = dump_slot_at(page, at->index++,
						ring->slot_size);
			if (is_committed(ring, &at->slot))
				return true;
		}
	}
	return false;
}

/* How many laps @slot is behind @lap; DUMP_LAPS - 1 for one ahead. */
static uint32_t laps_behind(const struct dump_slot *slot, uint64_t lap)
{
	return (uint32_t)(lap - (slot->state >> DBF_SLOT_LAP_SHIFT)) %
	       DUMP_LAPS;
}

static bool is_near(const struct dump_slot *slot, uint64_t lap)
{
	return (laps_behind(slot, lap) + 1) % DUMP_LAPS <= 2;
}

/*
 * Returns the lap that most committed slots are in or next to, or 0 if none is
 * committed; DUMP_LAPS is added so that it can be counted down. Overwritten slots
 * agree on no lap, and so lose the vote.
 */
static uint64_t usual_lap(const struct ring *ring)
{
	uint64_t lap = 0, lead = 0, last = 0;
	bool agreed = false;

	for (struct cursor at = { 0 }; advance(ring, &at);) {
		uint64_t own =
			DUMP_LAPS + (at.slot.state >> DBF_SLOT_LAP_SHIFT);
		bool repeats = own == last;

		last = own;
		if (!agreed || (repeats && !lead))
			lap = own;
		if (repeats) {
			agreed = true;
			lead += is_near(&at.slot, lap) ? 1 : -1;
		}
	}
	return lap;
}

/*
 * The position of a slot that is in or next to @lap, or with which it passes its
 * check; else UINT64_MAX.
 */
static uint64_t position_of(const struct ring *ring, struct dump_slot *slot,
			    uint64_t lap)
{
	uint64_t place = (uint64_t)slot->page->header.index * ring->per_page +
			 slot->index;
	/* The state has only the lap's low bits, and @lap may be of a decayed head. */
	uint64_t laps[] = { lap + 1 - laps_behind(slot, lap + 1),
			    slot->state >> DBF_SLOT_LAP_SHIFT };

	/* Lap 0 holds copies of what the other generation has. */
	if (ring->shape->resizing && !laps[1])
		return UINT64_MAX;
	if (!ring->shape->is_checked)
		return is_near(slot, lap) ? laps[0] * ring->nr_slots + place :
					    UINT64_MAX;
	for (size_t i = 0; i < ARRAY_SIZE(laps); i++) {
		uint64_t position = laps[i] * ring->nr_slots + place;

		if (position < POSITION_MAX &&
		    dbf_dump_slot_prove(slot, position))
			return position;
	}
	return UINT64_MAX;
}

static uint64_t head_lap(const struct ring *ring)
{
	return ring->counters.head / dbf_max(ring->nr_slots, 1);
}

/* Without counters, the slots tell: the window is their newest lap's worth. */
static void infer_window(struct ring *ring)
{
	uint64_t lap = ring->shape->is_checked ? head_lap(ring) :
						 usual_lap(ring);

	ring->start = UINT64_MAX;
	ring->end = 0;
	for (struct cursor at = { 0 }; advance(ring, &at);) {
		uint64_t position = position_of(ring, &at.slot, lap);

		ring->start = dbf_min(ring->start, position);
		ring->end = dbf_max(ring->end, position + 1);
	}
	ring->start = dbf_max(ring->start,
			      ring->end - dbf_min(ring->end, ring->nr_slots));
}

/* The head has no check, and is what a cache is most likely to have kept. */
static void mend_head(struct ring *ring)
{
	uint64_t least;

	infer_window(ring);
	least = dbf_max(dbf_max(ring->end, ring->nr_slots),
			ring->counters.origin + ring->counters.floor);
	if (ring->counters.head - least <= ring->nr_slots)
		return;
	ring->counters.head = least;
	ring->has_lost_head = true;
	ring->decoder->tally.lost_heads++;
}

/* Of the ring with this @number in its area. False if they are lost. */
static bool read_counters(struct ring *ring, unsigned int number)
{
	const struct dump_generation *shape = ring->shape;
	size_t room = (shape->page_size - sizeof(struct dbf_table_page)) /
		      sizeof(uint64_t);
	const struct dump_page *page;
	const uint64_t *cells;
	size_t at, count;

	if (!shape->table)
		return false;
	count = dump_counter_cells(shape->table);
	at = (ring->area * shape->nr_rings + number) * count;
	page = dump_span_find(shape->tables, DUMP_BY_INDEX, at / room);
	if (!dump_table_fits(shape, page) ||
	    at % room + count > dump_table_cells(page))
		return false;
	cells = page->table->cells + at % room;
	ring->counters =
		(struct dbf_ring_counters){ cells[0], ring->nr_slots, 0, 0 };
	if (shape->resizing)
		return true;
	memcpy(&ring->counters, cells, sizeof(ring->counters));
	return !dump_page_is_checked(shape->table) ||
	       cells[4] == dbf_check_counters(dbf_check_ring_seed(&page->header,
								  ring->area,
								  number),
					      &ring->counters);
}

static bool counters_are_sound(const struct ring *ring)
{
	const struct dbf_ring_counters *counters = &ring->counters;
	uint64_t end = counters->head - counters->origin;
	struct cursor at = { 0 };

	if (counters->head < ring->nr_slots || counters->head > POSITION_MAX ||
	    end > POSITION_MAX || counters->floor > end || counters->base > end)
		return false;
	if (ring->is_strict || counters->head == ring->nr_slots)
		return true;
	/* If any slot is committed, one must bear the head out. */
	while (advance(ring, &at))
		if (is_near(&at.slot, head_lap(ring)))
			return true;
	return !usual_lap(ring);
}

static void store_gap(struct ring *ring, int64_t slots, enum dbf_loss loss)
{
	dbf_store_gap(ring->decoder->store, ring->area, slots, loss,
		      ring->decoder->dictionary.source->error);
}

static void add_gap(struct ring *ring, uint64_t slots, enum dbf_loss loss)
{
	struct dump_tally *tally = &ring->decoder->tally;

	if (!slots)
		return;
	/* What looks like the work of a writer may be stale. */
	if (ring->is_strict && loss != DBF_LOSS_OVERWRITTEN)
		loss = DBF_LOSS_DAMAGED;
	if (loss == DBF_LOSS_OVERWRITTEN)
		tally->overwritten += slots;
	else if (loss == DBF_LOSS_UNFINISHED)
		tally->unfinished += slots;
	else if (loss == DBF_LOSS_DAMAGED)
		tally->damaged += slots;
	ring->loss = loss;
	store_gap(ring, (int64_t)slots, loss);
}

/* Sets the positions to read, and adds the gap before them. */
static void find_window(struct ring *ring, bool has_counters)
{
	const struct dbf_ring_counters *counters = &ring->counters;
	uint64_t end, start;

	if (has_counters && ring->is_strict)
		mend_head(ring);
	if (!has_counters || !counters_are_sound(ring)) {
		infer_window(ring);
		ring->decoder->tally.lost_counters++;
		ring->loss = DBF_LOSS_UNKNOWN;
		store_gap(ring, DBF_UNKNOWN, DBF_LOSS_DAMAGED);
		return;
	}
	end = counters->head - counters->origin;
	start = dbf_max(dbf_max(counters->floor, counters->base),
			end - dbf_min(end, ring->nr_slots));
	ring->end = counters->head;
	ring->start = ring->end - (end - start);
	ring->decoder->tally.written += end;
	add_gap(ring, start - counters->floor, DBF_LOSS_OVERWRITTEN);
}

/* The cause for a position that its writer did not claim. */
static enum dbf_loss unclaimed(const struct ring *ring)
{
	if (ring->loss == DBF_LOSS_UNFINISHED ||
	    ring->decoder->log->dropped <= 0)
		return DBF_LOSS_UNFINISHED;
	return DBF_LOSS_DROPPED;
}

/* Gives up the entry that is being joined, and then @slots more. */
static void lose(struct ring *ring, uint64_t slots, enum dbf_loss loss)
{
	enum dbf_loss before = loss;

	if (ring->blank > BLANK_RUN_MAX && ring->loss != DBF_LOSS_UNFINISHED)
		before = DBF_LOSS_DAMAGED;
	else if (ring->blank)
		before = unclaimed(ring);
	add_gap(ring, ring->joined + ring->blank, before);
	add_gap(ring, slots, loss);
	ring->blank = ring->joined = 0;
}

static void lose_invalid(struct ring *ring, const struct dump_slot *slot,
			 uint64_t lap)
{
	uint32_t behind = laps_behind(slot, lap);
	uint32_t flags = slot->state & DUMP_SLOT_FLAGS;

	if (!slot->state && (lap <= 1 || ring->decoder->log->dropped > 0))
		ring->blank++;
	else if (slot->state && (flags & ~DBF_SLOT_BUSY) == 0 && behind <= lap)
		/* A writer holds it, or died holding it. */
		lose(ring, 1, behind ? DBF_LOSS_DROPPED : DBF_LOSS_UNFINISHED);
	else if (is_committed(ring, slot) && behind && behind <= 2)
		lose(ring, 1, unclaimed(ring));
	else if (is_committed(ring, slot) && behind == DUMP_LAPS - 1 &&
		 !ring->is_strict)
		/* The machine ran on while it was dumped. */
		lose(ring, 1, DBF_LOSS_OVERWRITTEN);
	else
		lose(ring, 1, DBF_LOSS_DAMAGED);
}

static void add_entry(struct ring *ring, const struct dump_slot *last,
		      const void *data, size_t size)
{
	struct dump_decoder *decoder = ring->decoder;
	const struct dump_caller *caller = dbf_dump_dictionary_caller(
		&decoder->dictionary, DBF_SOURCE_CALLER(last->source));
	struct dbf_entry entry = {
		.kind = DBF_RECORD_DATA,
		.time = (int64_t)last->stamp,
		.area = (uint16_t)ring->area,
		.cpu = DBF_SOURCE_CPU(last->source),
		.level = DBF_SOURCE_LEVEL(last->source),
		.exception = last->state & DBF_SLOT_EXCEPTION,
		.cut = last->state & DBF_SLOT_CUT,
	};

	ring->joined = 0;
	ring->loss = DBF_LOSS_DAMAGED;
	if (!dbf_allocated(decoder->dictionary.source, !decoder->data.failed))
		return;
	entry.caller = caller->index;
	decoder->tally.lost_callers += caller->lost;
	if (decoder->dictionary.version > 1) {
		entry.context = dbf_context_of(DBF_STAMP_CONTEXT(last->stamp));
		entry.pid = last->pid;
		dbf_dump_clock_stamp(&decoder->clock, decoder->log, &entry,
				     DBF_STAMP_TIME(last->stamp));
	}
	if (last->state & DBF_SLOT_MESSAGE) {
		struct dbf_output out = { .text = decoder->text,
					  .room = DBF_TEXT_MAX };
		unsigned int faults = dbf_message_print(
			&out, &decoder->dictionary.origin, data, size);

		/* That the data ends early is no damage if the entry was cut. */
		if (entry.cut ? faults & DBF_MESSAGE_DAMAGED : faults)
			decoder->tally.lost_texts++;
		entry.kind = DBF_RECORD_TEXT;
		data = out.text;
		size = out.length;
	}
	entry.size = (uint32_t)size;
	if (decoder->store != &dbf_log_state(decoder->log)->store)
		dbf_store_add(decoder->store, &entry, data,
			      decoder->dictionary.source->error);
	else
		dbf_log_store(decoder->log, &entry, data, size);
}

static void take_valid(struct ring *ring, const struct dump_slot *slot)
{
	struct dbf_buf *data = &ring->decoder->data;

	if (slot->state & DBF_SLOT_FIRST) {
		lose(ring, 0, DBF_LOSS_DAMAGED);
		ring->first = *slot;
		data->size = 0;
	} else if (!ring->joined || ring->blank) {
		/* The rest of an entry shares the fate of its start. */
		lose(ring, 0, ring->loss);
		lose(ring, 1, ring->loss);
		return;
	} else if (slot->stamp != ring->first.stamp ||
		   slot->source != ring->first.source) {
		lose(ring, 1, DBF_LOSS_DAMAGED);
		return;
	}
	dbf_buf_add(data, slot->data, slot->size);
	ring->joined++;
	if (slot->state & DBF_SLOT_LAST)
		add_entry(ring, slot, data->data, data->size);
}

/* The time of the slot at @position, or -1 if that is not valid. */
static int64_t time_at(const struct ring *ring, uint64_t position)
{
	uint64_t place = position % ring->nr_slots;
	const struct dump_page *page = dump_span_find(
		ring->pages, DUMP_BY_INDEX, place / ring->per_page);
	struct dump_slot slot;

	if (position < ring->start || position >= ring->end || !page ||
	    place % ring->per_page >= slots_in(ring, page))
		return -1;
	slot = dump_slot_at(page, place % ring->per_page, ring->slot_size);
	if (!is_committed(ring, &slot) ||
	    laps_behind(&slot, position / ring->nr_slots))
		return -1;
	return (int64_t)DBF_STAMP_TIME(slot.stamp);
}

/* Whether the next slot's time lies far outside those of its two neighbours. */
static bool is_out_of_order(const struct ring *ring,
			    const struct dump_slot *slot)
{
	int64_t time = (int64_t)DBF_STAMP_TIME(slot->stamp);
	int64_t before = time_at(ring, ring->next - 1);
	int64_t after = time_at(ring, ring->next + 1);

	return before >= 0 && before <= after &&
	       (time < before - DISORDER_MAX || time > after + DISORDER_MAX);
}

static void read_page(struct ring *ring, const struct dump_page *page,
		      uint64_t lap)
{
	uint64_t first = lap * ring->nr_slots +
			 (uint64_t)page->header.index * ring->per_page;
	uint64_t start = dbf_max(first, ring->next);
	uint64_t end = dbf_min(first + slots_in(ring, page), ring->end);

	if (start >= end)
		return;
	if (start > ring->next)
		lose(ring, start - ring->next, DBF_LOSS_DAMAGED);
	for (ring->next = start; ring->next < end; ring->next++) {
		struct dump_slot slot =
			dump_slot_at(page, ring->next - first, ring->slot_size);

		if (!is_committed(ring, &slot) || laps_behind(&slot, lap))
			lose_invalid(ring, &slot, lap);
		else if (ring->shape->is_checked ?
				 !dbf_dump_slot_prove(&slot, ring->next) :
				 ring->after_reset &&
					 is_out_of_order(ring, &slot))
			lose(ring, 1, DBF_LOSS_DAMAGED);
		else
			take_valid(ring, &slot);
	}
}

static void read_window(struct ring *ring)
{
	ring->next = ring->start;
	for (uint64_t lap = ring->start / ring->nr_slots;
	     lap <= (ring->end - 1) / ring->nr_slots; lap++)
		for (size_t i = 0; i < ring->pages.count; i++)
			read_page(ring, ring->pages.items[i], lap);
	lose(ring, ring->end - ring->next,
	     ring->next < ring->end ? DBF_LOSS_DAMAGED : DBF_LOSS_UNFINISHED);
}

void dbf_dump_ring_decode(struct dump_decoder *decoder,
			  const struct dump_generation *shape,
			  unsigned int area, unsigned int number)
{
	bool after_reset = decoder->dictionary.source->info.previous;
	struct ring ring = {
		.decoder = decoder,
		.shape = shape,
		.pages = dbf_dump_span_where(shape->entries, DUMP_BY_RING,
					     DUMP_RING(area, number)),
		.area = area,
		.level_max = decoder->log->flags & DBF_LOG_DMESG ?
				     PRINTK_LEVEL_MAX :
				     LEVEL_MAX,
		.stamp_max = decoder->dictionary.version == 1 ? INT64_MAX :
								UINT64_MAX >> 2,
		.after_reset = after_reset,
		.is_strict = after_reset && shape->is_checked,
		.slot_size = (shape->is_checked ?
				      DBF_CHECKED_SLOT_SIZE(shape->buf_size) :
				      DBF_SLOT_SIZE(shape->buf_size)) +
			     shape->has_pid * sizeof(uint32_t),
		.loss = DBF_LOSS_OVERWRITTEN,
	};

	ring.per_page = (shape->page_size - DUMP_HEADER_SIZE) / ring.slot_size;
	ring.nr_slots = shape->pages_per_ring * ring.per_page;
	find_window(&ring, read_counters(&ring, number));
	if (ring.start < ring.end)
		read_window(&ring);
	if (ring.has_lost_head)
		store_gap(&ring, DBF_UNKNOWN, DBF_LOSS_DAMAGED);
	for (size_t i = 0; i < ring.pages.count; i++) {
		free(ring.pages.items[i]->data);
		ring.pages.items[i]->data = NULL;
		ring.pages.items[i]->size = DUMP_HEADER_SIZE;
	}
}
