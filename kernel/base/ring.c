// SPDX-License-Identifier: GPL-2.0
/* A ring of slots that any number of writers share without a lock. */

#include <linux/math64.h>
#include <linux/minmax.h>
#include <linux/preempt.h>
#include <linux/sched.h>

#include "base/ring.h"

/**
 * DOC: ring
 *
 * The head of a ring is a 64-bit position that only grows. A position names a
 * slot and a lap. The state word of a slot holds the lap of its last owner::
 *
 *            claim                 commit                 claim
 *   lap L-1 -------> lap L, busy --------> lap L, committed -------> lap L+1 ...
 *
 * A writer *reserves* all its positions with one atomic add on the head, so the
 * parts of a split entry are adjacent. It then *claims* each slot by
 * compare-and-swap, fills it, and *commits* it with a store-release.
 *
 * A reservation alone is no right to a slot, since a writer can be held up (by
 * an interrupt, or its hypervisor) while the others go round the ring. So a
 * writer gives way, and drops its entry, if the slot is busy, or if it finds
 * that the slot's next lap has been reserved. The latter is judged by the head,
 * not by comparing laps, which wrap. Nobody ever waits, and only the owner
 * stores to a busy slot.
 *
 * A reader stores nothing. It takes a slot as valid if the slot is committed
 * with the lap of its position, both before and after it has copied it, and an
 * entry if all its slots are valid. Every other position below the head is
 * lost, which costs the writers nothing to count.
 *
 * To be fooled, a writer or reader must be held up between two instructions
 * for an exact multiple of 2^24 laps, or a writer for one of 2^32 slots. The
 * latter would put a whole entry in the wrong place.
 *
 * Each barrier has a label like ``ring:A``, by which ``tests/litmus`` knows it.
 */

/* The bits that a valid slot has in common with its position. */
#define VALID_MASK (DBF_RING_LAP_MASK | DBF_SLOT_BUSY | DBF_SLOT_COMMITTED)

static void set_likely(struct dbf_ring *ring, unsigned long page, u64 lap)
{
	u32 first = lap * ring->nr_slots + page * ring->slots_per_page;
	u32 old_lap = (lap - 1) << DBF_SLOT_LAP_SHIFT;

	/* In any order: every guess that a page has had is true of some lap. */
	atomic64_set(&ring->pages[page].guess, (u64)old_lap << 32 | first);
	WRITE_ONCE(ring->likely, &ring->pages[page]);
}

/* After each change to the counters but the head. */
static void seal_counters(const struct dbf_ring *ring)
{
	if (ring->seed)
		*(u64 *)(ring->counters + 1) =
			dbf_check_counters(ring->seed, ring->counters);
}

/*
 * @pages start as zeros, and may be set later. Without any, nobody writes. With a
 * @seed, the ring is checked, and has room for a check behind its @counters.
 */
void dbf_ring_init(struct dbf_ring *ring, struct dbf_ring_counters *counters,
		   struct dbf_ring_page *pages, u32 nr_pages, u32 page_size,
		   u32 buf_size, bool has_pid, u64 seed)
{
	enum dbf_ring_kind kind = seed ? DBF_RING_CHECKED : DBF_RING_PLAIN;

	*ring = (struct dbf_ring){
		.counters = counters,
		.pages = pages,
		.nr_pages = nr_pages,
		.slot_size = seed ? DBF_CHECKED_SLOT_SIZE(buf_size) :
				    DBF_SLOT_SIZE(buf_size),
		.buf_size = buf_size,
		.has_pid = has_pid,
		.seed = seed,
	};
	ring->slot_size += has_pid ? sizeof(u32) : 0;
	ring->slots_per_page =
		(page_size - sizeof(struct dbf_page_header)) / ring->slot_size;
	ring->nr_slots = nr_pages * ring->slots_per_page;
	ring->inline_slots[kind] = ring->slots_per_page;
	if (!has_pid && buf_size % (seed ? sizeof(u64) : sizeof(long)) == 0)
		ring->inline_size[kind] = ring->slots_per_page * buf_size;
	if (nr_pages)
		set_likely(ring, 0, 1);

	/* A zeroed slot is of lap 0, which dbf_ring_copy() may fill in. */
	*counters = (struct dbf_ring_counters){
		.head = ring->nr_slots,
		.origin = ring->nr_slots,
	};
	seal_counters(ring);
}

static bool lapped(const struct dbf_ring *ring, u64 position)
{
	return atomic64_read(dbf_ring_head(ring)) - position > ring->nr_slots;
}

/* Where a position lies. */
struct place {
	struct dbf_slot *slot;
	u64 lap;
	unsigned long page;
};

static __always_inline struct dbf_slot *slot_at(const struct dbf_ring *ring,
						u32 index)
{
	return ring->pages[index / ring->slots_per_page].slots +
	       index % ring->slots_per_page * ring->slot_size;
}

static __always_inline struct place locate(const struct dbf_ring *ring,
					   u64 position)
{
	struct place place;
	u32 index;

	place.lap = div_u64_rem(position, ring->nr_slots, &index);
	place.page = index / ring->slots_per_page;
	place.slot = slot_at(ring, index);
	return place;
}

static bool claim(const struct dbf_ring *ring, u64 position, struct place place)
{
	u32 state, busy = place.lap << DBF_SLOT_LAP_SHIFT | DBF_SLOT_BUSY;

	do {
		/*
		 * ring:E, pairs with ring:A. If a later lap has had the slot,
		 * lapped() sees its reservation.
		 */
		state = smp_load_acquire(&place.slot->state);
		if ((state & DBF_SLOT_BUSY) || lapped(ring, position))
			return false;
		/* ring:A, as in dbf_ring_take(). */
	} while (!try_cmpxchg(&place.slot->state, &state, busy));
	return true;
}

/* At the start of a page, or if the lap before did not leave the slot free. */
struct dbf_slot *dbf_ring_claim_slow(struct dbf_ring *ring, u64 position)
{
	struct place place = locate(ring, position);

	if (!claim(ring, position, place))
		return NULL;
	set_likely(ring, place.page, place.lap);
	return place.slot;
}

static u32 *pid_of(const struct dbf_ring *ring, const struct dbf_slot *slot)
{
	return (void *)slot + ring->slot_size -
	       (ring->seed ? 2 : 1) * sizeof(u32);
}

static u32 pid_in(const struct dbf_ring *ring, const struct dbf_slot *slot)
{
	return ring->has_pid ? *pid_of(ring, slot) : 0;
}

static u64 stamp_of(const struct dbf_slot *slot)
{
	return (u64)slot->time_high << 32 | slot->time_low;
}

/* Once a slot has all else, and @length bytes of its data are new. */
static void seal_slot(const struct dbf_ring *ring, struct dbf_slot *slot,
		      u64 position, u32 flags, unsigned long length)
{
	if (ring->seed)
		*dbf_ring_check_of(ring, slot) =
			dbf_check_step(dbf_ring_sum(ring, slot, position, flags,
						    pid_in(ring, slot), length),
				       stamp_of(slot));
}

static __always_inline void commit(const struct dbf_ring *ring,
				   struct dbf_slot *slot, u64 position,
				   u32 flags, unsigned long length)
{
	if (ring->has_pid)
		*pid_of(ring, slot) = current->pid;
	seal_slot(ring, slot, position, flags, length);
	dbf_ring_commit(slot, flags);
}

/*
 * Goes on with an entry from a position that has been reserved for it. @flags
 * are those of the entry, with DBF_SLOT_FIRST unless that slot is written.
 */
enum dbf_ring_result dbf_ring_write_rest(struct dbf_ring *ring, u64 position,
					 u32 source, u64 stamp, u32 flags,
					 const void *data, unsigned long length)
{
	unsigned long buf_size = ring->buf_size;
	struct dbf_slot *slot;

	for (;; data += buf_size, length -= buf_size, position++) {
		slot = dbf_ring_claim(ring, position);
		if (!slot)
			return DBF_RING_DROPPED;
		slot->source = source;
		dbf_ring_stamp(slot, stamp);
		if (length <= buf_size)
			break;
		memcpy(slot->data, data, buf_size);
		commit(ring, slot, position,
		       flags & (DBF_SLOT_FIRST | DBF_SLOT_MESSAGE), buf_size);
		flags &= ~DBF_SLOT_FIRST;
	}
	memcpy(slot->data, data, length);
	if (!(flags & DBF_SLOT_MESSAGE))
		memset(slot->data + length, 0, buf_size - length);
	commit(ring, slot, position, flags | DBF_SLOT_LAST, length);
	return flags & DBF_SLOT_CUT ? DBF_RING_CUT : DBF_RING_WRITTEN;
}

/* Writes any entry. @flags are DBF_SLOT_MESSAGE and DBF_SLOT_EXCEPTION. */
enum dbf_ring_result dbf_ring_write(struct dbf_ring *ring, u32 source,
				    u64 stamp, u32 flags, const void *data,
				    unsigned long length)
{
	unsigned long slots = dbf_ring_slots_for(ring, length);

	if (slots > ring->nr_slots) {
		slots = ring->nr_slots;
		length = slots * ring->buf_size;
		flags |= DBF_SLOT_CUT;
	}
	return dbf_ring_write_rest(ring, dbf_ring_reserve(ring, slots), source,
				   stamp, flags | DBF_SLOT_FIRST, data, length);
}

/* The sequence number of the next slot to be reserved. */
u64 dbf_ring_end(const struct dbf_ring *ring)
{
	return atomic64_read(dbf_ring_head(ring)) - ring->counters->origin;
}

/* The slots that are neither flushed nor overwritten. */
struct dbf_range dbf_ring_window(const struct dbf_ring *ring)
{
	struct dbf_range window;

	window.start = max(ring->counters->floor, ring->counters->base);
	window.end = max(window.start, dbf_ring_end(ring));
	if (window.end - window.start > ring->nr_slots)
		window.start = window.end - ring->nr_slots;
	return window;
}

/* Returns the state of the slot with a sequence number if it is valid, or 0. */
static __always_inline u32 valid_state(const struct dbf_ring *ring,
				       u64 sequence,
				       const struct dbf_slot **slot)
{
	struct place place = locate(ring, sequence + ring->counters->origin);
	u32 state, valid = place.lap << DBF_SLOT_LAP_SHIFT | DBF_SLOT_COMMITTED;

	*slot = place.slot;
	/* ring:C, pairs with ring:B. What follows sees the committed data. */
	state = smp_load_acquire(&(*slot)->state);
	return (state & VALID_MASK) == valid ? state : 0;
}

/* Whether a reserved slot is not valid, but might yet become so. */
bool dbf_ring_pending(const struct dbf_ring *ring, u64 sequence)
{
	const struct dbf_slot *slot;

	return !valid_state(ring, sequence, &slot) &&
	       !lapped(ring, sequence + ring->counters->origin);
}

/*
 * Returns the number of slots of the entry that ends just before @end, or 0 if
 * there is no whole one from @start on.
 */
u32 dbf_ring_entry_before(const struct dbf_ring *ring, u64 start, u64 end)
{
	const struct dbf_slot *slot;
	u64 sequence = end - 1;
	u32 state = valid_state(ring, sequence, &slot);

	if (!(state & DBF_SLOT_LAST))
		return 0;
	/* A writer commits its last slot only if it got all the others. */
	while (!(state & DBF_SLOT_FIRST)) {
		if (sequence == start)
			return 0;
		state = valid_state(ring, --sequence, &slot);
		if (!state)
			return 0;
	}
	return end - sequence;
}

/*
 * Returns the number of slots of the entry that starts at @start, or 0 if there
 * is no whole one before @end. Then *@missing is the last slot looked at.
 */
u32 dbf_ring_entry_from(const struct dbf_ring *ring, u64 start, u64 end,
			u64 *missing)
{
	const struct dbf_slot *slot;
	u32 state = valid_state(ring, start, &slot);

	*missing = start;
	if (!(state & DBF_SLOT_FIRST))
		return 0;
	while (!(state & DBF_SLOT_LAST)) {
		if (*missing + 1 == end)
			return 0;
		state = valid_state(ring, ++*missing, &slot);
		if (!state)
			return 0;
	}
	return *missing + 1 - start;
}

/* Whether a slot that was valid has stayed so while it was being copied. */
static bool is_unchanged(const struct dbf_slot *slot, u32 state)
{
	/*
	 * ring:D, pairs with ring:A. If the copy holds anything of a later
	 * writer, the state shows its claim.
	 */
	smp_rmb();
	return READ_ONCE(slot->state) == state;
}

/*
 * Copies an entry that has been found, with at most @room bytes of its data.
 * Returns false if it has been overwritten since.
 */
bool dbf_ring_read(const struct dbf_ring *ring, u64 sequence, u32 slots,
		   struct dbf_ring_entry *entry, size_t room)
{
	entry->sequence = sequence;
	entry->slots = slots;
	entry->size = 0;

	for (; slots--; sequence++) {
		u32 part = min_t(size_t, ring->buf_size, room - entry->size);
		const struct dbf_slot *slot;
		u32 state = valid_state(ring, sequence, &slot);

		if (!state)
			return false;
		/* Each of these may race with a writer, and is checked below. */
		data_race(({
			entry->source = slot->source;
			entry->stamp = stamp_of(slot);
			entry->pid = pid_in(ring, slot);
			memcpy(entry->data + entry->size, slot->data, part);
		}));
		if (!is_unchanged(slot, state))
			return false;
		entry->size += part;
		entry->flags = state & ~DBF_RING_LAP_MASK;
	}
	return true;
}

void dbf_ring_flush(const struct dbf_ring *ring)
{
	WRITE_ONCE(ring->counters->floor, dbf_ring_end(ring));
	seal_counters(ring);
}

/*
 * Copies a slot of @old into lap 0 of @ring, like any writer. One that comes
 * round to the slot at that very moment drops its entry, and is counted. Returns
 * false if the slot is not valid in @old.
 */
static bool copy_slot(const struct dbf_ring *ring, const struct dbf_ring *old,
		      u64 sequence)
{
	u64 position = sequence + ring->counters->origin;
	struct place place = locate(ring, position);
	struct dbf_slot *to = place.slot;
	const size_t skip = sizeof(to->state);
	const struct dbf_slot *from;
	u32 state = valid_state(old, sequence, &from);

	preempt_disable();
	if (state && claim(ring, position, place)) {
		/* This may race with a writer, and is checked next. */
		data_race(memcpy((void *)to + skip, (void *)from + skip,
				 sizeof(*to) + ring->buf_size - skip));
		if (ring->has_pid) /* and so may this */
			*pid_of(ring, to) = data_race(*pid_of(old, from));
		if (is_unchanged(from, state)) {
			seal_slot(ring, to, position, state & ~VALID_MASK,
				  ring->buf_size);
			dbf_ring_commit(to, state & ~VALID_MASK);
		} else {
			to->state = 0;
			state = 0;
		}
	}
	preempt_enable();
	return state;
}

/* How many looks at a slot give a writer that is running time to commit it. */
#define PATIENCE 100

/*
 * Gives @ring, which is new, large enough and of the same buf_size, the valid slots
 * of a range of @old under the same sequence numbers. Only one of the two may have
 * writers.
 *
 * This goes backwards, while writers destroy @old from the other end. So however
 * fast they are, the copy is an unbroken run of recent entries. The range is
 * shortened by what they got first.
 */
void dbf_ring_copy(const struct dbf_ring *ring, const struct dbf_ring *old,
		   struct dbf_range *range)
{
	unsigned int looks = 0;
	u64 end = range->end;

	ring->counters->origin = ring->nr_slots - end;
	seal_counters(ring);
	while (end > range->start) {
		if (!copy_slot(ring, old, end - 1)) {
			if (lapped(old, end - 1 + old->counters->origin))
				break;
			cpu_relax();
			if (++looks < PATIENCE)
				continue;
		}
		looks = 0;
		if (--end % 64 == 0)
			cond_resched();
	}
	range->start = end;
}

/*
 * Makes a new ring go on with the sequence numbers of @old and, with @keep,
 * with as many of its newest slots as fit. @old has no more writers, and @ring
 * no readers yet.
 */
void dbf_ring_succeed(const struct dbf_ring *ring, const struct dbf_ring *old,
		      bool keep)
{
	struct dbf_range kept = dbf_ring_window(old);

	if (!keep)
		kept.start = kept.end;
	else if (kept.end - kept.start > ring->nr_slots)
		kept.start = kept.end - ring->nr_slots;

	ring->counters->floor = keep ? old->counters->floor : kept.end;
	ring->counters->base = kept.start;
	dbf_ring_copy(ring, old, &kept);
}

/*
 * Frees the slots of writers that died in an oops: those that stay busy across
 * @quiesce, which waits for all that are alive.
 */
void dbf_ring_reclaim(const struct dbf_ring *ring, void (*quiesce)(void))
{
	u32 index;

	for (index = 0; index < ring->nr_slots; index++) {
		struct dbf_slot *slot = slot_at(ring, index);
		u32 state = READ_ONCE(slot->state);

		if (state & DBF_SLOT_BUSY) {
			quiesce();
			cmpxchg(&slot->state, state, state & DBF_RING_LAP_MASK);
		}
		cond_resched();
	}
}
