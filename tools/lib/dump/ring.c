// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Turning the slots of one ring into entries and gaps.
 *
 * The work is bounded by the pages that are there, never by a counter: the
 * positions of missing pages are passed over in one step.
 */
#include "lib/dump/ring.h"

#include "lib/dump/slot.h"
#include "util/times.h"

#define FLAG_UNUSED 0x80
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
	const struct dump_ring *shape;
	uint64_t stamp_max;
	unsigned int level_max;
	/* It has checks, and a reset may have taken any of its cache lines. */
	bool is_strict;
	bool has_lost_head;
	struct dbf_error *err;
	size_t slot_size, per_page;
	uint64_t nr_slots;
	/* The positions to read, and the next of them. */
	uint64_t start, end, next;
	/* The entry that is being joined. */
	struct dump_slot first;
	uint64_t joined;
	/* Why the slot before was lost, and blank slots not yet accounted for. */
	enum dbf_loss loss;
	uint64_t blank;
};

static size_t slots_in(const struct ring *ring, const struct dump_page *page)
{
	if (page->header.index >= ring->shape->nr_pages ||
	    DBF_LAYOUT_BUF_SIZE(page->header.layout) != ring->shape->buf_size ||
	    !(page->header.layout & DBF_LAYOUT_PID) == ring->shape->has_pid ||
	    dump_page_is_checked(page) != ring->shape->is_checked)
		return 0;
	return (page->size - DUMP_HEADER_SIZE) / ring->slot_size;
}

static inline struct dump_slot
slot_at(const struct ring *ring, const struct dump_page *page, size_t index)
{
	return dump_slot_at(page, index, ring->slot_size);
}

static bool is_committed(const struct ring *ring, const struct dump_slot *slot)
{
	return (slot->state & (DBF_SLOT_BUSY | DBF_SLOT_COMMITTED |
			       FLAG_UNUSED)) == DBF_SLOT_COMMITTED &&
	       DBF_SOURCE_LEVEL(slot->source) <= ring->level_max &&
	       slot->stamp <= ring->stamp_max;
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
	uint64_t lap = 0, lead = 0;
	bool agreed = false;

	for (size_t p = 0; p < ring->shape->pages.count; p++) {
		const struct dump_page *page = ring->shape->pages.items[p];
		uint64_t last = 0;

		for (size_t i = 0, n = slots_in(ring, page); i < n; i++) {
			struct dump_slot slot = slot_at(ring, page, i);
			uint64_t own =
				DUMP_LAPS + (slot.state >> DBF_SLOT_LAP_SHIFT);
			bool repeats = own == last;

			if (!is_committed(ring, &slot))
				continue;
			last = own;
			if (!agreed || (repeats && !lead))
				lap = own;
			if (repeats) {
				agreed = true;
				lead += is_near(&slot, lap) ? 1 : -1;
			}
		}
	}
	return lap;
}

/* Without counters, the slots tell where they start and end. */
static void infer_window(struct ring *ring, uint64_t lap)
{
	ring->start = UINT64_MAX;
	ring->end = 0;
	for (size_t p = 0; p < ring->shape->pages.count; p++) {
		const struct dump_page *page = ring->shape->pages.items[p];

		for (size_t i = 0, n = slots_in(ring, page); i < n; i++) {
			struct dump_slot slot = slot_at(ring, page, i);
			uint64_t position;

			if (!is_committed(ring, &slot) || !is_near(&slot, lap))
				continue;
			position = (lap + 1 - laps_behind(&slot, lap + 1)) *
					   ring->nr_slots +
				   page->header.index * ring->per_page + i;
			ring->start = dump_min(ring->start, position);
			ring->end = dump_max(ring->end, position + 1);
		}
	}
	if (ring->end)
		ring->start = dump_max(ring->start, ring->end - ring->nr_slots);
	/* Lap 0 holds copies of what the other generation has. */
	if (ring->shape->resizing && lap <= DUMP_LAPS + 1)
		ring->start =
			dump_max(ring->start, (DUMP_LAPS + 1) * ring->nr_slots);
}

/* The position with which the slot passes its check, or UINT64_MAX. */
static uint64_t proven_position(const struct ring *ring,
				const struct dump_page *page, size_t index)
{
	struct dump_slot slot = slot_at(ring, page, index);
	uint64_t head_lap = ring->shape->counters.head / ring->nr_slots + 1;
	/* The state has only the lap's low bits, and the head may have decayed. */
	uint64_t laps[] = { head_lap - laps_behind(&slot, head_lap),
			    slot.state >> DBF_SLOT_LAP_SHIFT };

	for (size_t i = 0; i < ARRAY_SIZE(laps) && is_committed(ring, &slot);
	     i++) {
		uint64_t position = laps[i] * ring->nr_slots +
				    page->header.index * ring->per_page + index;

		if (position < POSITION_MAX &&
		    dbf_dump_slot_prove(&slot, page, position))
			return position;
	}
	return UINT64_MAX;
}

/* Sets the window to the newest lap's worth of the slots that pass their check. */
static void prove_window(struct ring *ring)
{
	ring->start = UINT64_MAX;
	ring->end = 0;
	for (size_t p = 0; p < ring->shape->pages.count; p++) {
		const struct dump_page *page = ring->shape->pages.items[p];

		for (size_t i = 0, n = slots_in(ring, page); i < n; i++) {
			uint64_t position = proven_position(ring, page, i);

			ring->start = dump_min(ring->start, position);
			ring->end = dump_max(ring->end, position + 1);
		}
	}
	ring->start = dump_max(ring->start,
			       ring->end - dump_min(ring->end, ring->nr_slots));
	if (ring->shape->resizing)
		ring->start = dump_max(ring->start, ring->nr_slots);
}

/* The head has no check, and is what a cache is most likely to have kept. */
static void mend_head(struct ring *ring, struct dbf_ring_counters *counters)
{
	uint64_t least;

	prove_window(ring);
	least = dump_max(dump_max(ring->end, ring->nr_slots),
			 counters->origin + counters->floor);
	if (counters->head - least <= ring->nr_slots)
		return;
	counters->head = least;
	ring->has_lost_head = true;
	ring->decoder->tally.lost_heads++;
}

static bool holds_valid_slot(const struct ring *ring, uint64_t head_lap)
{
	for (size_t p = 0; p < ring->shape->pages.count; p++) {
		const struct dump_page *page = ring->shape->pages.items[p];

		for (size_t i = 0, n = slots_in(ring, page); i < n; i++) {
			struct dump_slot slot = slot_at(ring, page, i);

			if (is_committed(ring, &slot) &&
			    is_near(&slot, head_lap))
				return true;
		}
	}
	return false;
}

static bool counters_are_sound(const struct ring *ring,
			       const struct dbf_ring_counters *counters)
{
	uint64_t end = counters->head - counters->origin;

	if (counters->head < ring->nr_slots || counters->head > POSITION_MAX ||
	    end > POSITION_MAX || counters->floor > end || counters->base > end)
		return false;
	return ring->is_strict || !ring->nr_slots ||
	       counters->head == ring->nr_slots ||
	       holds_valid_slot(ring, counters->head / ring->nr_slots) ||
	       !usual_lap(ring);
}

static int store_gap(struct ring *ring, int64_t slots, enum dbf_loss loss)
{
	struct dump_decoder *decoder = ring->decoder;

	if (decoder->store)
		return dbf_store_gap(decoder->store, ring->shape->area, slots,
				     loss, ring->err);
	return dbf_log_gap(decoder->log, ring->shape->area, slots, loss,
			   ring->err);
}

static int add_gap(struct ring *ring, uint64_t slots, enum dbf_loss loss)
{
	struct dump_tally *tally = &ring->decoder->tally;

	if (!slots)
		return 0;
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
	return store_gap(ring, (int64_t)slots, loss);
}

/* Sets the positions to read, and adds the gap before them. */
static int find_window(struct ring *ring)
{
	struct dbf_ring_counters counters = ring->shape->counters;
	uint64_t end, start, lap;

	if (ring->shape->resizing)
		counters =
			(struct dbf_ring_counters){ .head = counters.head,
						    .origin = ring->nr_slots };
	if (ring->is_strict && ring->shape->has_counters)
		mend_head(ring, &counters);
	if (!ring->shape->has_counters ||
	    !counters_are_sound(ring, &counters)) {
		if (ring->shape->is_checked)
			prove_window(ring);
		else if ((lap = usual_lap(ring)))
			infer_window(ring, lap);
		ring->decoder->tally.lost_counters++;
		ring->loss = DBF_LOSS_UNKNOWN;
		return store_gap(ring, DBF_UNKNOWN, DBF_LOSS_DAMAGED);
	}
	end = counters.head - counters.origin;
	start = dump_max(dump_max(counters.floor, counters.base),
			 end - dump_min(end, ring->nr_slots));
	ring->end = counters.head;
	ring->start = ring->end - (end - start);
	ring->decoder->tally.written += end;
	return add_gap(ring, start - counters.floor, DBF_LOSS_OVERWRITTEN);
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
static int lose(struct ring *ring, uint64_t slots, enum dbf_loss loss)
{
	uint64_t blank = ring->blank, joined = ring->joined;
	bool wiped = blank > BLANK_RUN_MAX && ring->loss != DBF_LOSS_UNFINISHED;

	ring->blank = ring->joined = 0;
	if (!blank)
		return add_gap(ring, joined + slots, loss);
	if (add_gap(ring, joined + blank,
		    wiped ? DBF_LOSS_DAMAGED : unclaimed(ring)))
		return -1;
	return add_gap(ring, slots, loss);
}

static int lose_invalid(struct ring *ring, const struct dump_slot *slot,
			uint64_t lap)
{
	uint32_t behind = laps_behind(slot, lap);
	uint32_t flags = slot->state & DUMP_SLOT_FLAGS;
	enum dbf_loss loss = DBF_LOSS_DAMAGED;

	if (!slot->state && (lap <= 1 || ring->decoder->log->dropped > 0)) {
		ring->blank++;
		return 0;
	}
	if (slot->state && (flags & ~DBF_SLOT_BUSY) == 0 && behind <= lap)
		/* A writer holds it, or died holding it. */
		loss = behind ? DBF_LOSS_DROPPED : DBF_LOSS_UNFINISHED;
	else if (is_committed(ring, slot) && behind && behind <= 2)
		loss = unclaimed(ring);
	else if (is_committed(ring, slot) && behind == DUMP_LAPS - 1 &&
		 !ring->is_strict)
		/* The machine ran on while it was dumped. */
		loss = DBF_LOSS_OVERWRITTEN;
	return lose(ring, 1, loss);
}

static const struct dump_caller *find_caller(struct dump_decoder *decoder,
					     uint32_t id)
{
	struct dump_caller *caller = &decoder->callers[id % DUMP_RECENT];
	struct dbf_record found;
	long index;

	if (caller->known && caller->id == id)
		return caller;
	found = (struct dbf_record){ 0 };
	caller->lost =
		!dbf_dump_dictionary_caller(decoder->dictionary, id, &found);
	index = dbf_caller_id(dbf_log_state(decoder->log)->source, found.caller,
			      found.symbol,
			      found.symbol ? strlen(found.symbol) : 0);
	caller->id = id;
	caller->index = (uint32_t)index;
	caller->known = index >= 0;
	return caller->known ? caller : NULL;
}

static int stamp_entry(struct ring *ring, const struct dump_slot *slot,
		       struct dbf_entry *entry)
{
	struct dump_decoder *decoder = ring->decoder;

	if (decoder->dictionary->version == 1) {
		entry->time = (int64_t)slot->stamp;
		return 0;
	}
	entry->context = dbf_context_of(DBF_STAMP_CONTEXT(slot->stamp));
	if (ring->shape->has_pid)
		entry->pid = slot->pid;
	return dbf_dump_clock_stamp(&decoder->clock, decoder->log, entry,
				    DBF_STAMP_TIME(slot->stamp), ring->err);
}

static int add_entry(struct ring *ring, const struct dump_slot *last,
		     const unsigned char *data, size_t size)
{
	struct dump_decoder *decoder = ring->decoder;
	const struct dump_caller *caller =
		find_caller(decoder, DBF_SOURCE_CALLER(last->source));
	struct dbf_entry entry = {
		.kind = DBF_RECORD_DATA,
		.area = (uint16_t)ring->shape->area,
		.cpu = DBF_SOURCE_CPU(last->source),
		.level = DBF_SOURCE_LEVEL(last->source),
		.exception = last->state & DBF_SLOT_EXCEPTION,
		.cut = last->state & DBF_SLOT_CUT,
	};

	if (!caller)
		return dbf_fail_memory(ring->err);
	if (stamp_entry(ring, last, &entry))
		return -1;
	entry.caller = caller->index;
	decoder->tally.lost_callers += caller->lost;
	if (last->state & DBF_SLOT_MESSAGE) {
		dbf_message_render(&decoder->message,
				   &decoder->dictionary->origin, data, size,
				   entry.cut);
		entry.kind = DBF_RECORD_TEXT;
		data = (const unsigned char *)decoder->message.text;
		size = decoder->message.size;
		decoder->tally.lost_texts += decoder->message.damaged;
	}
	ring->joined = 0;
	ring->loss = DBF_LOSS_DAMAGED;
	if (decoder->store) {
		entry.size = (uint32_t)size;
		return dbf_store_add(decoder->store, &entry, data, ring->err);
	}
	return dbf_log_store(decoder->log, &entry, (const char *)data, size,
			     ring->err);
}

static int take_valid(struct ring *ring, const struct dump_slot *slot)
{
	struct dbf_buf *data = &ring->decoder->data;
	size_t size = slot->size;

	if (slot->state & DBF_SLOT_FIRST) {
		if ((ring->joined || ring->blank) &&
		    lose(ring, 0, DBF_LOSS_DAMAGED))
			return -1;
		if (slot->state & DBF_SLOT_LAST)
			return add_entry(ring, slot, slot->data, size);
		ring->first = *slot;
		data->size = 0;
	} else if (!ring->joined || ring->blank) {
		/* The rest of an entry shares the fate of its start. */
		if (lose(ring, 0, ring->loss))
			return -1;
		return lose(ring, 1, ring->loss);
	} else if (slot->stamp != ring->first.stamp ||
		   slot->source != ring->first.source) {
		return lose(ring, 1, DBF_LOSS_DAMAGED);
	}

	dbf_buf_add(data, slot->data, size);
	if (data->failed)
		return dbf_fail_memory(ring->err);
	ring->joined++;
	if (slot->state & DBF_SLOT_LAST)
		return add_entry(ring, slot, (unsigned char *)data->data,
				 data->size);
	return 0;
}

/* The time of the slot at @position, or -1 if that is not valid. */
static int64_t time_at(const struct ring *ring, uint64_t position)
{
	uint64_t place = position % ring->nr_slots;
	struct dump_span found = dbf_dump_span_where(
		ring->shape->pages, DUMP_BY_INDEX, place / ring->per_page);
	struct dump_slot slot;

	if (position < ring->start || position >= ring->end || !found.count ||
	    place % ring->per_page >= slots_in(ring, found.items[0]))
		return -1;
	slot = slot_at(ring, found.items[0], place % ring->per_page);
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

static int take_slot(struct ring *ring, const struct dump_page *page,
		     struct dump_slot *slot, uint64_t lap)
{
	if (!is_committed(ring, slot) || laps_behind(slot, lap))
		return lose_invalid(ring, slot, lap);
	if (ring->shape->is_checked ?
		    !dbf_dump_slot_prove(slot, page, ring->next) :
		    ring->decoder->after_reset && is_out_of_order(ring, slot))
		return lose(ring, 1, DBF_LOSS_DAMAGED);
	return take_valid(ring, slot);
}

static int read_page(struct ring *ring, const struct dump_page *page,
		     uint64_t lap)
{
	uint64_t first =
		lap * ring->nr_slots + page->header.index * ring->per_page;
	uint64_t start = dump_max(first, ring->next);
	uint64_t end = dump_min(first + slots_in(ring, page), ring->end);

	if (start >= end)
		return 0;
	if (start > ring->next &&
	    lose(ring, start - ring->next, DBF_LOSS_DAMAGED))
		return -1;
	for (ring->next = start; ring->next < end; ring->next++) {
		struct dump_slot slot = slot_at(ring, page, ring->next - first);

		if (take_slot(ring, page, &slot, lap))
			return -1;
	}
	return 0;
}

static int read_window(struct ring *ring)
{
	const struct dump_span *pages = &ring->shape->pages;

	ring->next = ring->start;
	for (uint64_t lap = ring->start / ring->nr_slots;
	     lap <= (ring->end - 1) / ring->nr_slots; lap++)
		for (size_t i = 0; i < pages->count; i++)
			if (read_page(ring, pages->items[i], lap))
				return -1;
	if (ring->next < ring->end)
		return lose(ring, ring->end - ring->next, DBF_LOSS_DAMAGED);
	return lose(ring, 0, DBF_LOSS_UNFINISHED);
}

int dbf_dump_ring_decode(struct dump_decoder *decoder,
			 const struct dump_ring *shape, struct dbf_error *err)
{
	struct ring ring = {
		.decoder = decoder,
		.shape = shape,
		.stamp_max = decoder->dictionary->version == 1 ?
				     INT64_MAX :
				     UINT64_MAX >> 2,
		.err = err,
		.level_max = dbf_log_flags(decoder->log) & DBF_LOG_DMESG ?
				     PRINTK_LEVEL_MAX :
				     LEVEL_MAX,
		.is_strict = shape->is_checked && decoder->after_reset,
		.slot_size = (shape->is_checked ?
				      DBF_CHECKED_SLOT_SIZE(shape->buf_size) :
				      DBF_SLOT_SIZE(shape->buf_size)) +
			     shape->has_pid * sizeof(uint32_t),
		.loss = DBF_LOSS_OVERWRITTEN,
	};

	ring.per_page = (shape->page_size - DUMP_HEADER_SIZE) / ring.slot_size;
	ring.nr_slots = shape->nr_pages * ring.per_page;
	if (find_window(&ring) || (ring.start < ring.end && read_window(&ring)))
		return -1;
	return ring.has_lost_head ?
		       store_gap(&ring, DBF_UNKNOWN, DBF_LOSS_DAMAGED) :
		       0;
}
