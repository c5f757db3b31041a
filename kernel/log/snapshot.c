// SPDX-License-Identifier: GPL-2.0
/*
 * A log's entries as of one moment, for a reader who can then take its time at
 * no cost to the writers.
 *
 * A snapshot notes which slots each ring holds, and copies them if it can. The
 * copy is only a cache: where memory is short, or other readers have copies of
 * this log already, the entries come from the rings themselves, for as long as
 * writers leave them there. Nothing here holds a lock for longer than it takes
 * to look at the heads, or waits for another CPU without a limit.
 */

#include <linux/delay.h>
#include <linux/overflow.h>
#include <linux/sched/signal.h>

#include "base/alloc.h"
#include "log/snapshot.h"

/* All copies of a log together take at most twice its size, or else this. */
#define ALWAYS_COPIED (SZ_8M >> PAGE_SHIFT)
/* How long a follower gives the writers that were under way at its start. */
#define WRITER_TIMEOUT (HZ / 2)

struct dbf_copy {
	unsigned long nr_pages;
	struct dbf_ring_page *pages;
	struct dbf_ring_counters *positions;
	struct dbf_ring *rings;
};

static unsigned long pages_for(const struct dbf_ring *ring,
			       struct dbf_range range)
{
	return DIV_ROUND_UP((u32)(range.end - range.start),
			    ring->slots_per_page);
}

static void free_copy(struct dbf_copy *copy, struct dbf_storage *storage)
{
	unsigned long i;

	for (i = 0; copy->pages && i < copy->nr_pages && copy->pages[i].slots;
	     i++) {
		free_page(
			(unsigned long)dbf_ring_page_address(&copy->pages[i]));
		cond_resched();
	}
	atomic_long_sub(copy->nr_pages, &storage->copied);
	kvfree(copy->pages);
	kvfree(copy->positions);
	kvfree(copy->rings);
	kfree(copy);
}

static struct dbf_copy *alloc_copy(struct dbf_storage *storage,
				   unsigned int nr_rings,
				   unsigned long nr_pages)
{
	struct dbf_copy *copy = kzalloc(sizeof(*copy), DBF_GFP_READER);
	bool is_small = dbf_alloc_is_small(nr_pages);
	unsigned long i;

	if (!copy)
		return NULL;
	copy->nr_pages = nr_pages;
	if (atomic_long_add_return(nr_pages, &storage->copied) >
		    max_t(long, 2 * storage->nr_pages, ALWAYS_COPIED) &&
	    !is_small)
		goto err;
	if (!dbf_alloc_can_spare(nr_pages))
		goto err;
	copy->pages =
		dbf_alloc(nr_pages * sizeof(*copy->pages), DBF_GFP_READER);
	copy->positions =
		dbf_alloc(nr_rings * sizeof(*copy->positions), DBF_GFP_READER);
	copy->rings =
		dbf_alloc(nr_rings * sizeof(*copy->rings), DBF_GFP_READER);
	if (!copy->pages || !copy->positions || !copy->rings)
		goto err;
	for (i = 0; i < nr_pages; i++) {
		struct page *page =
			dbf_alloc_page(DBF_GFP_READER | __GFP_ZERO, is_small);

		if (!page)
			goto err;
		dbf_ring_set_page(&copy->pages[i], page_address(page));
		if (fatal_signal_pending(current))
			goto err;
		cond_resched();
	}
	return copy;
err:
	free_copy(copy, storage);
	return NULL;
}

/*
 * Allocating took time, in which a busy ring may have gone round. So move on to
 * its newest slots. Where the copy has no room for all, that skips some, which
 * is right only in a ring that is losing them anyway, and never for a follower.
 */
static void catch_up(const struct dbf_snapshot *snapshot, struct dbf_part *part,
		     const struct dbf_ring *ring)
{
	u64 end = dbf_ring_end(ring), room = part->copy->nr_slots;
	u64 start = max(part->cursor.range.start,
			end - min_t(u64, end, ring->nr_slots));

	if (end - start > room &&
	    (start == part->first || snapshot->kind == DBF_SNAPSHOT_FOLLOWER))
		return;
	part->cursor.range.start = max(start, end - min(end, room));
	part->cursor.range.end = end;
	part->end = end;
}

static void copy_part(const struct dbf_snapshot *snapshot,
		      struct dbf_part *part, const struct dbf_ring *ring)
{
	/* For a ring that is overwritten before a single slot has been copied. */
	unsigned int tries = 3;

	do {
		catch_up(snapshot, part, ring);
		dbf_ring_copy(part->copy, ring, &part->cursor.range);
	} while (part->cursor.range.start == part->cursor.range.end && --tries);
	part->first = part->cursor.range.start;
}

static void copy_parts(struct dbf_snapshot *snapshot)
{
	const struct dbf_ring *rings = snapshot->storage->rings;
	unsigned int i, used = 0, nr_parts = dbf_count_rings(&snapshot->shape);
	unsigned long pages = 0;
	struct dbf_copy *copy;

	for (i = 0; i < nr_parts; i++) {
		pages += pages_for(&rings[i], snapshot->parts[i].cursor.range);
		used += snapshot->parts[i].cursor.range.start !=
			snapshot->parts[i].cursor.range.end;
	}
	copy = pages ? alloc_copy(snapshot->storage, used, pages) : NULL;
	snapshot->copy = copy;

	for (i = 0, used = 0, pages = 0; copy && i < nr_parts; i++) {
		struct dbf_part *part = &snapshot->parts[i];
		unsigned long size = pages_for(&rings[i], part->cursor.range);

		if (!size)
			continue;
		part->copy = &copy->rings[used];
		dbf_ring_init(part->copy, &copy->positions[used++],
			      copy->pages + pages, size, PAGE_SIZE,
			      rings[i].buf_size, rings[i].has_pid, 0);
		pages += size;
		copy_part(snapshot, part, &rings[i]);
	}
}

static void note_ranges(struct dbf_snapshot *snapshot, const u64 *cursors,
			unsigned int nr_rings)
{
	const struct dbf_shape *shape = &snapshot->shape;
	unsigned int i;

	for (i = 0; i < dbf_count_rings(shape); i++) {
		const struct dbf_ring *ring = &snapshot->storage->rings[i];
		unsigned int area = i / shape->nr_rings,
			     number = i % shape->nr_rings;
		struct dbf_part *part = &snapshot->parts[i];

		part->floor = ring->counters->floor;
		if (!cursors)
			part->covered = part->floor;
		else if (number < nr_rings)
			part->covered =
				cursors[number * shape->nr_areas + area];
		part->cursor.backwards = snapshot->kind ==
					 DBF_SNAPSHOT_NEWEST_FIRST;
		part->cursor.range = dbf_ring_window(ring);
		part->cursor.range.start =
			max(part->cursor.range.start, part->covered);
		part->first = part->cursor.range.start;
		part->end = part->cursor.range.end;
	}
}

struct dbf_snapshot *dbf_snapshot_take(struct dbf_live_log *log,
				       enum dbf_snapshot_kind kind,
				       const u64 *cursors,
				       unsigned int nr_rings)
{
	struct dbf_snapshot *snapshot;
	struct dbf_storage *storage;

	if (READ_ONCE(log->catch_up))
		log->catch_up();
	mutex_lock(&log->lock);
	storage = log->storage;
	kref_get(&storage->refs);
	mutex_unlock(&log->lock);

	snapshot = dbf_alloc(struct_size(snapshot, parts,
					 dbf_count_rings(&storage->shape)),
			     DBF_GFP_READER);
	if (!snapshot) {
		dbf_storage_put(storage);
		return NULL;
	}
	snapshot->shape = storage->shape;
	snapshot->kind = kind;
	snapshot->storage = storage;
	mutex_lock(&log->lock);
	note_ranges(snapshot, cursors, nr_rings);
	mutex_unlock(&log->lock);
	copy_parts(snapshot);
	snapshot->deadline = jiffies + WRITER_TIMEOUT;
	return snapshot;
}

void dbf_snapshot_free(struct dbf_snapshot *snapshot)
{
	if (!snapshot)
		return;
	if (snapshot->copy)
		free_copy(snapshot->copy, snapshot->storage);
	dbf_storage_put(snapshot->storage);
	kvfree(snapshot->entry);
	kvfree(snapshot);
}

static const struct dbf_ring *live_ring(const struct dbf_snapshot *snapshot,
					const struct dbf_part *part)
{
	return &snapshot->storage->rings[part - snapshot->parts];
}

/*
 * A follower passes each slot once, so it must tell a writer that is under way
 * from one that gave up or died. Only time can, and then the slot counts as lost.
 */
static u32 await_entry(struct dbf_snapshot *snapshot,
		       const struct dbf_ring *ring, struct dbf_range range)
{
	/* A slot that was no longer pending before the last look. */
	u64 missing, settled = range.end;

	for (;;) {
		bool is_last_look = time_after(jiffies, snapshot->deadline) ||
				    fatal_signal_pending(current);
		u32 slots = dbf_ring_entry_from(ring, range.start, range.end,
						&missing);

		if (slots || missing == settled)
			return slots;
		/* It may have been committed just now, and the next not yet. */
		if (!dbf_ring_pending(ring, missing))
			settled = missing;
		else if (!is_last_look)
			schedule_timeout_killable(1);
		else
			return 0;
	}
}

/* Takes slots off the range, up to the end of its next entry if there is one. */
static void step(struct dbf_snapshot *snapshot, struct dbf_part *part)
{
	const struct dbf_ring *live = live_ring(snapshot, part);
	struct dbf_ring_cursor *cursor = &part->cursor;
	struct dbf_range *range = &cursor->range;
	u64 oldest;

	cursor->ring = part->copy ?: live;
	if (!dbf_cursor_step(cursor) &&
	    snapshot->kind == DBF_SNAPSHOT_FOLLOWER) {
		cursor->ring = live;
		cursor->slots = await_entry(
			snapshot, live,
			(struct dbf_range){ cursor->sequence, range->end });
		range->start = cursor->sequence + (cursor->slots ?: 1);
	}
	if (cursor->slots)
		return;
	oldest = dbf_ring_end(live);
	oldest -= min_t(u64, oldest, live->nr_slots);
	if (!part->copy && oldest > min(cursor->sequence, range->start)) {
		snapshot->was_overtaken = true;
		range->start = clamp(oldest, range->start, range->end);
	}
	cond_resched();
}

static bool read_entry(struct dbf_snapshot *snapshot, struct dbf_part *part,
		       struct dbf_ring_entry *entry, size_t room)
{
	if (dbf_cursor_read(&part->cursor, entry, room))
		return true;
	snapshot->was_overtaken = true;
	part->cursor.slots = 0;
	return false;
}

/* Whether the part has a next entry. */
static bool peek(struct dbf_snapshot *snapshot, struct dbf_part *part,
		 bool needs_time)
{
	struct dbf_ring_entry head;

	while (!part->cursor.slots &&
	       part->cursor.range.start < part->cursor.range.end) {
		step(snapshot, part);
		if (part->cursor.slots && needs_time &&
		    read_entry(snapshot, part, &head, 0))
			part->time = DBF_STAMP_TIME(head.stamp);
	}
	return part->cursor.slots;
}

/* Merges by time, but never against the order within a ring. */
static struct dbf_part *choose_part(struct dbf_snapshot *snapshot)
{
	bool backwards = snapshot->kind == DBF_SNAPSHOT_NEWEST_FIRST;
	unsigned int nr_rings = snapshot->shape.nr_rings;
	unsigned int count = backwards ? dbf_count_rings(&snapshot->shape) :
					 nr_rings;
	struct dbf_part *best = NULL, *part, *end;

	while (snapshot->area < snapshot->shape.nr_areas) {
		part = snapshot->parts + snapshot->area * nr_rings;
		for (end = part + count; part != end; part++)
			if (peek(snapshot, part, count > 1) &&
			    (!best || (part->time < best->time) != backwards))
				best = part;
		if (best || backwards)
			break;
		snapshot->area++;
	}
	return best;
}

static int make_room(struct dbf_snapshot *snapshot, size_t size)
{
	struct dbf_ring_entry *entry;

	if (size <= snapshot->room)
		return 0;
	size = PAGE_ALIGN(sizeof(*entry) + size);
	entry = dbf_alloc(size, DBF_GFP_READER);
	if (!entry)
		return -ENOMEM;
	kvfree(snapshot->entry);
	snapshot->entry = entry;
	snapshot->room = size - sizeof(*entry);
	return 0;
}

const struct dbf_ring_entry *dbf_snapshot_next(struct dbf_snapshot *snapshot)
{
	struct dbf_part *part;
	unsigned int index;

	do {
		part = choose_part(snapshot);
		if (!part)
			return NULL;
		if (make_room(snapshot, (size_t)part->cursor.slots *
						snapshot->shape.buf_size))
			return ERR_PTR(-ENOMEM);
	} while (!read_entry(snapshot, part, snapshot->entry, snapshot->room));

	part->cursor.slots = 0;
	index = part - snapshot->parts;
	snapshot->entry->area = index / snapshot->shape.nr_rings;
	snapshot->entry->ring = index % snapshot->shape.nr_rings;
	return snapshot->entry;
}

/* Returns whether a part has slots before @end that nothing has covered. */
static bool take_gap(struct dbf_snapshot *snapshot, unsigned int index, u64 end,
		     struct dbf_ring_gap *gap)
{
	struct dbf_part *part = &snapshot->parts[index];

	*gap = (struct dbf_ring_gap){
		.area = index / snapshot->shape.nr_rings,
		.ring = index % snapshot->shape.nr_rings,
		.sequence = part->covered,
		.slots = end - part->covered,
		.is_overwritten = part->covered >= part->floor &&
				  part->covered < part->first,
	};
	part->covered = end;
	return gap->slots;
}

const struct dbf_ring_entry *dbf_snapshot_follow(struct dbf_snapshot *snapshot,
						 struct dbf_ring_gap *gap)
{
	const struct dbf_ring_entry *entry =
		snapshot->held ?: dbf_snapshot_next(snapshot);
	unsigned int first_open, *done = &snapshot->parts_done;

	gap->slots = 0;
	if (IS_ERR(entry))
		return entry;
	snapshot->held = entry;
	first_open = (entry ? entry->area : snapshot->shape.nr_areas) *
		     snapshot->shape.nr_rings;
	for (; *done < first_open; ++*done)
		if (take_gap(snapshot, *done, snapshot->parts[*done].end, gap))
			return NULL;
	if (!entry ||
	    take_gap(snapshot, first_open + entry->ring, entry->sequence, gap))
		return NULL;
	snapshot->parts[first_open + entry->ring].covered += entry->slots;
	snapshot->held = NULL;
	return entry;
}
