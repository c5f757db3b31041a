/* SPDX-License-Identifier: GPL-2.0 */
/* A lock-free ring of slots: its interface, and the inline part of writing. */
#ifndef _DBF_RING_H
#define _DBF_RING_H

#include <linux/atomic.h>
#include <linux/compiler.h>
#include <linux/string.h>
#include <linux/types.h>
#include <uapi/dbf_format.h>

/* One area. The protocol is described in ring.c. */
struct dbf_ring {
	struct dbf_area *area;
	void **pages;
	unsigned long nr_pages;
	unsigned long slots_per_page;
	unsigned long nr_slots;
	unsigned long slot_size;
	unsigned long buf_size;
	/*
	 * Where the head was lately, which spares writers two divisions. They
	 * check the guess, so any lap and any page of the ring are safe here.
	 */
	unsigned long likely_lap;
	unsigned long likely_page;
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

/* What a writer has yet to write of an entry. */
struct dbf_rest {
	const u8 *data;
	unsigned long length;
	u64 time;
	u32 source;
	u32 flags; /* DBF_SLOT_*, with FIRST until that slot is written */
};

/* To pass on, so that the original can stay in registers. */
#define DBF_REST_COPY(rest) ((struct dbf_rest[]){ rest })

enum dbf_ring_result {
	DBF_RING_WRITTEN,
	DBF_RING_CUT,
	DBF_RING_DROPPED,
};

void dbf_ring_init(struct dbf_ring *ring, struct dbf_area *area, void **pages,
		   u32 nr_pages, u32 page_size, u32 buf_size);

/* For writers, in any context, with preemption off, as are the inlines below. */
struct dbf_slot *dbf_ring_claim_slow(struct dbf_ring *ring, u64 position);
enum dbf_ring_result dbf_ring_write_rest(struct dbf_ring *ring, u64 position,
					 struct dbf_rest *rest);
enum dbf_ring_result dbf_ring_write_long(struct dbf_ring *ring,
					 struct dbf_rest *rest);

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

#define DBF_RING_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

/* Laps are handled as they stand in the state word: shifted, modulo 2^24. */
#define DBF_RING_ONE_LAP (1U << DBF_SLOT_LAP_SHIFT)
#define DBF_RING_LAP_MASK (~(DBF_RING_ONE_LAP - 1))

static __always_inline atomic64_t *dbf_ring_head(const struct dbf_ring *ring)
{
	return (atomic64_t *)&ring->area->head;
}

static __always_inline struct dbf_slot *
dbf_ring_slot(const struct dbf_ring *ring, unsigned long page,
	      unsigned long index)
{
	return ring->pages[page] + sizeof(struct dbf_page_header) +
	       index * ring->slot_size;
}

/* Returns the position of the first of @slots adjacent slots. */
static __always_inline u64 dbf_ring_reserve(const struct dbf_ring *ring,
					    unsigned long slots)
{
	/* Ordered before the claim by ring:A. */
	return atomic64_fetch_add_relaxed(slots, dbf_ring_head(ring));
}

/*
 * Whether @slots positions, at most a page of them, lie on the likely page. If
 * so, gives their first slot, and the lap that they had before.
 */
static __always_inline bool dbf_ring_guess(const struct dbf_ring *ring,
					   u64 position, unsigned long slots,
					   struct dbf_slot **slot, u32 *old_lap)
{
	unsigned long lap = READ_ONCE(ring->likely_lap);
	unsigned long page = READ_ONCE(ring->likely_page);
	u64 index = position -
		    ((u64)lap * ring->nr_pages + page) * ring->slots_per_page;

	if (unlikely(index >= ring->slots_per_page - (slots - 1)))
		return false;
	*slot = dbf_ring_slot(ring, page, index);
	*old_lap = (lap - 1) << DBF_SLOT_LAP_SHIFT;
	/* Saves the caller's test; kernels are built to make no such guess. */
	if (!*slot)
		__builtin_unreachable();
	return true;
}

/* The common claim: of a slot that is free, and of the lap before. */
static __always_inline bool dbf_ring_take(struct dbf_slot *slot, u32 old_lap)
{
	u32 state = READ_ONCE(slot->state);

	if (unlikely((state & (DBF_RING_LAP_MASK | DBF_SLOT_BUSY)) != old_lap))
		return false;
	/*
	 * ring:A, fully ordered. The busy mark comes before the new data, for
	 * ring:D; the reservation before the busy mark, for ring:E; and the
	 * data of the last owner before the new, with ring:B.
	 */
	return likely(try_cmpxchg(&slot->state, &state,
				  old_lap + DBF_RING_ONE_LAP + DBF_SLOT_BUSY));
}

/*
 * Makes the slot of a position the caller's to fill and commit. Returns NULL if
 * the caller has to give way.
 */
static __always_inline struct dbf_slot *dbf_ring_claim(struct dbf_ring *ring,
						       u64 position)
{
	struct dbf_slot *slot;
	u32 old_lap;

	if (dbf_ring_guess(ring, position, 1, &slot, &old_lap) &&
	    dbf_ring_take(slot, old_lap))
		return slot;
	return dbf_ring_claim_slow(ring, position);
}

static __always_inline void dbf_ring_stamp(struct dbf_slot *slot, u32 source,
					   u64 time)
{
	/* Both halves in one store. */
	if (DBF_RING_BIG_ENDIAN)
		time = time << 32 | time >> 32;
	__builtin_memcpy((u8 *)slot + offsetof(struct dbf_slot, time_low),
			 &time, sizeof(time));
	slot->source = source;
}

static __always_inline void dbf_ring_commit(struct dbf_slot *slot, u32 flags)
{
	/* The claim has set the lap; all else is in the state's lowest byte. */
	u8 *marks = (u8 *)&slot->state + (DBF_RING_BIG_ENDIAN ? 3 : 0);

	/* ring:B. The data comes before the mark, for ring:C and ring:A. */
	smp_store_release(marks, flags | DBF_SLOT_COMMITTED);
}

/* Copies from @part to twice as many bytes, as two parts that may overlap. */
static __always_inline bool dbf_ring_copy_ends(u8 *to, const u8 *from,
					       unsigned long length,
					       const unsigned long part)
{
	unsigned long last = length - part;

	if (last > part)
		return false;
	__builtin_memcpy(to, from, part);
	__builtin_memcpy(to + last, from + last, part);
	return true;
}

/* For a few words, a call to memcpy() costs more than the copy. */
static __always_inline void dbf_ring_copy(u8 *to, const u8 *from,
					  unsigned long length)
{
	if (!dbf_ring_copy_ends(to, from, length, 2 * sizeof(long)) &&
	    !dbf_ring_copy_ends(to, from, length, sizeof(long)) &&
	    !dbf_ring_copy_ends(to, from, length, 4 * sizeof(long)))
		memcpy(to, from, length);
}

/* Fills and commits a claimed slot. Returns whether it was the last. */
static __always_inline bool dbf_ring_fill(struct dbf_slot *slot,
					  unsigned long buf_size,
					  struct dbf_rest *rest)
{
	dbf_ring_stamp(slot, rest->source, rest->time);
	if (rest->length > buf_size) {
		dbf_ring_copy(slot->data, rest->data, buf_size);
		dbf_ring_commit(slot, rest->flags & (DBF_SLOT_FIRST |
						     DBF_SLOT_MESSAGE));
		rest->flags &= ~DBF_SLOT_FIRST;
		rest->data += buf_size;
		rest->length -= buf_size;
		return false;
	}
	dbf_ring_copy(slot->data, rest->data, rest->length);
	if (!(rest->flags & DBF_SLOT_MESSAGE) && rest->length != buf_size)
		memset(slot->data + rest->length, 0, buf_size - rest->length);
	dbf_ring_commit(slot, rest->flags | DBF_SLOT_LAST);
	return true;
}

static __always_inline unsigned long
dbf_ring_slots_for(const struct dbf_ring *ring, unsigned long length)
{
	return length > ring->buf_size ?
		       (u32)(length - 1) / (u32)ring->buf_size + 1 :
		       1;
}

/*
 * Writes an entry. @flags are DBF_SLOT_MESSAGE and DBF_SLOT_EXCEPTION. Only
 * free slots on the likely page are dealt with inline.
 */
static __always_inline enum dbf_ring_result
dbf_ring_write(struct dbf_ring *ring, u32 source, u64 time, u32 flags,
	       const void *data, unsigned long length)
{
	struct dbf_rest rest = { data, length, time, source,
				 flags | DBF_SLOT_FIRST };
	unsigned long slots = dbf_ring_slots_for(ring, length);
	struct dbf_slot *slot;
	u64 position;
	u32 old_lap;

	if (unlikely(slots > ring->slots_per_page))
		return dbf_ring_write_long(ring, DBF_REST_COPY(rest));
	position = dbf_ring_reserve(ring, slots);
	if (dbf_ring_guess(ring, position, slots, &slot, &old_lap)) {
		for (; dbf_ring_take(slot, old_lap); position++) {
			if (dbf_ring_fill(slot, ring->buf_size, &rest))
				return DBF_RING_WRITTEN;
			slot = (void *)slot + ring->slot_size;
		}
	}
	return dbf_ring_write_rest(ring, position, DBF_REST_COPY(rest));
}

#endif /* _DBF_RING_H */
