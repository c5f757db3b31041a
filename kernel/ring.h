/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _DBF_RING_H
#define _DBF_RING_H

#include <linux/atomic.h>
#include <linux/compiler.h>
#include <linux/math64.h>
#include <linux/types.h>
#include <uapi/dbf_format.h>

/* One area. The protocol is described in ring.c. */
struct dbf_ring {
	struct dbf_area *area;
	void **pages;
	u32 nr_slots;
	u32 slots_per_page;
	u32 slot_size;
	u32 buf_size;
};

/* The sequence numbers of the first slot in question, and behind the last. */
struct dbf_range {
	u64 start;
	u64 end;
};

/* A reader's copy of an entry. */
struct dbf_entry {
	u64 sequence;
	u64 time;
	u32 slots;
	u32 size; /* of data */
	u32 source;
	u16 flags; /* the DBF_SLOT_* of its last slot */
	u16 area; /* not set by the ring */
	u8 data[];
};

enum dbf_ring_result {
	DBF_RING_WRITTEN,
	DBF_RING_CUT,
	DBF_RING_DROPPED,
};

void dbf_ring_init(struct dbf_ring *ring, struct dbf_area *area, void **pages,
		   u32 nr_pages, u32 page_size, u32 buf_size);

/* For writers, in any context, with preemption off. */
bool dbf_ring_claim_slow(const struct dbf_ring *ring, struct dbf_slot *slot,
			 u64 position, u32 lap);
enum dbf_ring_result dbf_ring_write(const struct dbf_ring *ring, u32 source,
				    u64 time, u32 flags, const void *data,
				    u32 length);

/* For readers, in any context. */
u64 dbf_ring_end(const struct dbf_ring *ring);
struct dbf_range dbf_ring_window(const struct dbf_ring *ring);
bool dbf_ring_pending(const struct dbf_ring *ring, u64 sequence);
u32 dbf_ring_entry_before(const struct dbf_ring *ring, u64 start, u64 end);
bool dbf_ring_read(const struct dbf_ring *ring, u64 sequence, u32 slots,
		   struct dbf_entry *entry, size_t room);

/* For one caller at a time, in process context. Writers may be running. */
void dbf_ring_flush(const struct dbf_ring *ring);
void dbf_ring_succeed(const struct dbf_ring *ring, const struct dbf_ring *old,
		      bool keep);
void dbf_ring_reclaim(const struct dbf_ring *ring, void (*quiesce)(void));

/* Laps are handled as they stand in the state word: shifted, modulo 2^24. */
#define DBF_RING_ONE_LAP (1U << DBF_SLOT_LAP_SHIFT)
#define DBF_RING_LAP_MASK (~(DBF_RING_ONE_LAP - 1))

static __always_inline atomic64_t *dbf_ring_head(const struct dbf_ring *ring)
{
	return (atomic64_t *)&ring->area->head;
}

static __always_inline struct dbf_slot *
dbf_ring_slot(const struct dbf_ring *ring, u32 index)
{
	u32 offset = index % ring->slots_per_page * ring->slot_size;

	return ring->pages[index / ring->slots_per_page] +
	       sizeof(struct dbf_page_header) + offset;
}

static __always_inline struct dbf_slot *
dbf_ring_locate(const struct dbf_ring *ring, u64 position, u32 *lap)
{
	u32 index;

	*lap = div_u64_rem(position, ring->nr_slots, &index)
	       << DBF_SLOT_LAP_SHIFT;
	return dbf_ring_slot(ring, index);
}

/* Returns the position of the first of @slots adjacent slots. */
static __always_inline u64 dbf_ring_reserve(const struct dbf_ring *ring,
					    u32 slots)
{
	/* Ordered before the claim by ring:A. */
	return atomic64_fetch_add_relaxed(slots, dbf_ring_head(ring));
}

/*
 * Makes the slot of a position the caller's to fill and commit. Returns NULL if
 * the caller has to give way.
 */
static __always_inline struct dbf_slot *
dbf_ring_claim(const struct dbf_ring *ring, u64 position, u32 *lap)
{
	struct dbf_slot *slot = dbf_ring_locate(ring, position, lap);
	u32 state = READ_ONCE(slot->state);

	/*
	 * ring:A, fully ordered. The busy mark comes before the new data, for
	 * ring:D; the reservation before the busy mark, for ring:E; and the
	 * data of the last owner before the new, with ring:B.
	 */
	if (likely((state & (DBF_RING_LAP_MASK | DBF_SLOT_BUSY)) ==
			   *lap - DBF_RING_ONE_LAP &&
		   try_cmpxchg(&slot->state, &state, *lap | DBF_SLOT_BUSY)))
		return slot;
	return dbf_ring_claim_slow(ring, slot, position, *lap) ? slot : NULL;
}

static __always_inline void dbf_ring_stamp(struct dbf_slot *slot, u32 source,
					   u64 time)
{
	slot->source = source;
	slot->time_low = time;
	slot->time_high = time >> 32;
}

static __always_inline void dbf_ring_commit(struct dbf_slot *slot, u32 lap,
					    u32 flags)
{
	/* ring:B. The data comes before the mark, for ring:C and ring:A. */
	smp_store_release(&slot->state, lap | flags | DBF_SLOT_COMMITTED);
}

#endif /* _DBF_RING_H */
