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
	struct dbf_ring ring;
	struct dbf_ring_counters counters;
	struct dbf_ring_page pages[];
};

static const struct dbf_ring *live_ring(const struct dbf_snapshot *snapshot,
					const struct dbf_part *part)
{
	return &snapshot->storage->rings[part - snapshot->parts];
}

static unsigned long pages_for(const struct dbf_snapshot *snapshot,
			       const struct dbf_part *part)
{
	return DIV_ROUND_UP((u32)(part->end - part->first),
			    live_ring(snapshot, part)->slots_per_page);
}

static void free_copy(struct dbf_copy *copy)
{
	unsigned long i;

	for (i = 0; copy && i < copy->ring.nr_pages && copy->pages[i].slots;
	     i++) {
		free_page(
			(unsigned long)dbf_ring_page_address(&copy->pages[i]));
		cond_resched();
	}
	kvfree(copy);
}

static struct dbf_copy *alloc_copy(const struct dbf_ring *ring,
				   unsigned long nr_pages, bool is_small)
{
	struct dbf_copy *copy =
		dbf_alloc(struct_size(copy, pages, nr_pages), DBF_GFP_READER);
	struct page *page;
	unsigned long i;

	if (!copy)
		return NULL;
	dbf_ring_init(&copy->ring, &copy->counters, copy->pages, nr_pages,
		      PAGE_SIZE, ring->buf_size, ring->has_pid, 0);
	for (i = 0; i < nr_pages && !fatal_signal_pending(current); i++) {
		page = dbf_alloc_page(DBF_GFP_READER | __GFP_ZERO, is_small);
		if (!page)
			break;
		dbf_ring_set_page(&copy->pages[i], page_address(page));
		cond_resched();
	}
	if (i == nr_pages)
		return copy;
	free_copy(copy);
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
	u64 end = dbf_ring_end(ring), room = part->copy->ring.nr_slots;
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
		      struct dbf_part *part)
{
	const struct dbf_ring *ring = live_ring(snapshot, part);
	/* For a ring that is overwritten before a single slot has been copied. */
	unsigned int tries = 3;

	do {
		catch_up(snapshot, part, ring);
		dbf_ring_copy(&part->copy->ring, ring, &part->cursor.range);
	} while (part->cursor.range.start == part->cursor.range.end && --tries);
	part->first = part->cursor.range.start;
}

static void copy_parts(struct dbf_snapshot *snapshot)
{
	struct dbf_part *part,
		*end = snapshot->parts + dbf_count_rings(&snapshot->shape);
	struct dbf_storage *storage = snapshot->storage;
	long pages = 0,
	     most = max_t(long, 2 * storage->nr_pages, ALWAYS_COPIED);
	bool is_small;

	for (part = snapshot->parts; part != end; part++)
		pages += pages_for(snapshot, part);
	is_small = dbf_alloc_is_small(pages);
	if ((atomic_long_add_return(pages, &storage->copied) > most &&
	     !is_small) ||
	    !dbf_alloc_can_spare(pages)) {
		atomic_long_sub(pages, &storage->copied);
		return;
	}
	snapshot->copied = pages;
	for (part = snapshot->parts; part != end; part++) {
		pages = pages_for(snapshot, part);
		if (pages)
			part->copy = alloc_copy(live_ring(snapshot, part),
						pages, is_small);
		if (part->copy)
			copy_part(snapshot, part);
	}
}

static void note_ranges(struct dbf_snapshot *snapshot, const u64 *cursors)
{
	const struct dbf_shape *shape = &snapshot->shape;
	unsigned int i;

	for (i = 0; i < dbf_count_rings(shape); i++) {
		const struct dbf_ring *ring = &snapshot->storage->rings[i];
		struct dbf_part *part = &snapshot->parts[i];

		part->area = i / shape->nr_rings;
		part->ring = i % shape->nr_rings;
		part->floor = ring->counters->floor;
		part->covered = cursors ? cursors[part->ring * shape->nr_areas +
						  part->area] :
					  part->floor;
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
				       const u64 *cursors)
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
	note_ranges(snapshot, cursors);
	mutex_unlock(&log->lock);
	copy_parts(snapshot);
	snapshot->deadline = jiffies + WRITER_TIMEOUT;
	return snapshot;
}

void dbf_snapshot_free(struct dbf_snapshot *snapshot)
{
	unsigned int i;

	if (!snapshot)
		return;
	for (i = 0; i < dbf_count_rings(&snapshot->shape); i++)
		free_copy(snapshot->parts[i].copy);
	atomic_long_sub(snapshot->copied, &snapshot->storage->copied);
	dbf_storage_put(snapshot->storage);
	kvfree(snapshot->entry);
	kvfree(snapshot);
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

	cursor->ring = part->copy ? &part->copy->ring : live;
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

/* Merges @count parts by time, but never against the order within a ring. */
static struct dbf_part *choose_part(struct dbf_snapshot *snapshot,
				    struct dbf_part *parts, unsigned int count)
{
	struct dbf_part *best = NULL, *part;

	for (part = parts; part != parts + count; part++)
		if (peek(snapshot, part, count > 1) &&
		    (!best ||
		     (part->time < best->time) != part->cursor.backwards))
			best = part;
	return best;
}

static int make_room(struct dbf_snapshot *snapshot, size_t slots)
{
	size_t size = slots * snapshot->shape.buf_size;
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

/* Whether a part has slots before @end that nothing has covered, if that is asked. */
static bool take_gap(struct dbf_part *part, u64 end, struct dbf_ring_gap *gap)
{
	if (!gap || end == part->covered)
		return false;
	*gap = (struct dbf_ring_gap){
		.area = part->area,
		.ring = part->ring,
		.sequence = part->covered,
		.slots = end - part->covered,
		.is_overwritten = part->covered >= part->floor &&
				  part->covered < part->first,
	};
	part->covered = end;
	return true;
}

const struct dbf_ring_entry *dbf_snapshot_next(struct dbf_snapshot *snapshot,
					       struct dbf_ring_gap *gap)
{
	unsigned int total = dbf_count_rings(&snapshot->shape), i;
	unsigned int count = snapshot->kind == DBF_SNAPSHOT_NEWEST_FIRST ?
				     total :
				     snapshot->shape.nr_rings;
	struct dbf_part *parts, *part;

	if (gap)
		gap->slots = 0;
	for (; snapshot->parts_done < total; snapshot->parts_done += count) {
		parts = snapshot->parts + snapshot->parts_done;
		while ((part = choose_part(snapshot, parts, count))) {
			if (take_gap(part, part->cursor.sequence, gap))
				return NULL;
			if (make_room(snapshot, part->cursor.slots))
				return ERR_PTR(-ENOMEM);
			if (!read_entry(snapshot, part, snapshot->entry,
					snapshot->room))
				continue;
			part->covered += part->cursor.slots;
			part->cursor.slots = 0;
			snapshot->entry->area = part->area;
			snapshot->entry->ring = part->ring;
			return snapshot->entry;
		}
		for (i = 0; i < count; i++)
			if (take_gap(&parts[i], parts[i].end, gap))
				return NULL;
	}
	return NULL;
}
