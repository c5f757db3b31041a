// SPDX-License-Identifier: GPL-2.0
/*
 * A copy of a log for a reader, who can then take its time at no cost to the
 * writers.
 *
 * An area is copied from its newest entry backwards. Writers destroy it from
 * the other end, so however fast they are, the copy is an unbroken run of
 * recent entries.
 */

#include <linux/overflow.h>
#include <linux/slab.h>

#include "base/alloc.h"
#include "base/quiesce.h"
#include "log/snapshot.h"

/* How many looks at a slot give a writer that is running time to commit it. */
#define PATIENCE 100
/* How often an area is tried again that was overwritten before any copy. */
#define MAX_TRIES 3

struct copier {
	const struct dbf_ring *ring;
	void *first; /* of the entries so far; the buffer fills downwards */
	unsigned int area;
	bool may_quiesce;
};

static struct dbf_range unread(const struct dbf_ring *ring, u64 cursor)
{
	struct dbf_range range = dbf_ring_window(ring);

	range.start = max(range.start, cursor);
	return range;
}

/*
 * A follower passes each slot once, so it must know a writer that is under way
 * from one that gave up. The views need not, and must not block.
 */
static void await_writer(struct copier *copier, u64 sequence)
{
	unsigned int looks;

	for (looks = 0; looks < PATIENCE; looks++) {
		if (!dbf_ring_pending(copier->ring, sequence))
			return;
		cpu_relax();
	}
	if (copier->may_quiesce)
		dbf_quiesce_pinned();
	copier->may_quiesce = false;
}

/* Returns the slots of the entry that it copied, or 0. */
static u32 copy_entry(struct copier *copier, u64 start, u64 end)
{
	u32 slots = dbf_ring_entry_before(copier->ring, start, end);
	size_t size = (size_t)slots * copier->ring->buf_size;
	struct dbf_entry *entry = copier->first - dbf_snapshot_entry_size(size);

	if (!slots ||
	    !dbf_ring_read(copier->ring, end - slots, slots, entry, size))
		return 0;
	entry->area = copier->area;
	copier->first = entry;
	return slots;
}

static void copy_range(struct copier *copier, struct dbf_range range)
{
	while (range.end > range.start) {
		u32 slots = copy_entry(copier, range.start, range.end);

		if (!slots) {
			if (range.end <= dbf_ring_window(copier->ring).start)
				return;
			await_writer(copier, range.end - 1);
			slots = copy_entry(copier, range.start, range.end);
		}
		range.end -= slots ?: 1;
		cond_resched();
	}
}

/* The buffer has room for as many slots as @range covers on entry. */
static void copy_area(struct copier *copier, struct dbf_range *range,
		      const u64 *cursor)
{
	u64 room = range->end - range->start;
	const void *before = copier->first;
	unsigned int tries = 0;

	do {
		struct dbf_range now =
			unread(copier->ring, cursor ? *cursor : 0);

		/* Writers have gone on since: take the later range if it fits. */
		if (now.end - now.start <= room)
			*range = now;
		else if (tries && !cursor)
			*range = (struct dbf_range){ now.end - room, now.end };
		copier->may_quiesce = cursor;
		copy_range(copier, *range);
	} while (copier->first == before && ++tries < MAX_TRIES &&
		 range->end != dbf_ring_end(copier->ring));
}

static int fill(struct dbf_snapshot *snapshot, struct dbf_log *log,
		const u64 *cursors)
{
	struct copier copier;
	size_t size = 0;
	int area;

	for (area = 0; area < log->info.nr_areas; area++) {
		struct dbf_range range = unread(dbf_log_ring(log, area),
						cursors ? cursors[area] : 0);

		snapshot->ranges[area] = range;
		size += (range.end - range.start) *
			dbf_snapshot_entry_size(log->info.buf_size);
	}
	snapshot->buffer = dbf_alloc(size);
	if (!snapshot->buffer)
		return -ENOMEM;

	copier.first = snapshot->buffer + size;
	snapshot->end = copier.first;
	while (area--) {
		copier.ring = dbf_log_ring(log, area);
		copier.area = area;
		copy_area(&copier, &snapshot->ranges[area],
			  cursors ? &cursors[area] : NULL);
	}
	snapshot->first = copier.first;
	return 0;
}

/*
 * Copies all of a log or, for a follower, what lies behind its cursors. Returns
 * NULL if memory is short.
 */
struct dbf_snapshot *dbf_snapshot_take(struct dbf_log *log, const u64 *cursors)
{
	struct dbf_snapshot *snapshot;
	int err;

	snapshot = dbf_alloc(struct_size(snapshot, ranges, log->info.nr_areas));
	if (!snapshot)
		return NULL;
	if (cursors)
		cpus_read_lock();
	mutex_lock(&log->lock);
	err = fill(snapshot, log, cursors);
	mutex_unlock(&log->lock);
	if (cursors)
		cpus_read_unlock();
	if (err) {
		kvfree(snapshot);
		return NULL;
	}
	return snapshot;
}

void dbf_snapshot_free(struct dbf_snapshot *snapshot)
{
	if (snapshot)
		kvfree(snapshot->buffer);
	kvfree(snapshot);
}
