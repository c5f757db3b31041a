/* SPDX-License-Identifier: GPL-2.0 */
/* A lock-free ring of slots: its interface, and the inline part of writing. */
#ifndef _DBF_RING_H
#define _DBF_RING_H

#include <linux/atomic.h>
#include <linux/compiler.h>
#include <linux/string.h>
#include <linux/types.h>
#include <uapi/dbf_format.h>

struct dbf_ring_page {
	void *slots;
	/*
	 * The page in a recent lap: the low half of its first position, and above
	 * that the lap before, as in a slot's state. One word, so that it is never
	 * half of one lap and half of another.
	 */
	atomic64_t guess;
};

/* The sequence numbers of the first slot in question, and behind the last. */
struct dbf_range {
	u64 start;
	u64 end;
};

/* The slots of a checked ring end in a check: see "checks" in dbf_format.h. */
enum dbf_ring_kind {
	DBF_RING_PLAIN,
	DBF_RING_CHECKED,
	DBF_RING_SLOW, /* no kind: see dbf_ring_claim_fast() */
};

/* The protocol is described in ring.c. */
struct dbf_ring {
	struct dbf_ring_counters *counters;
	/* Where the head was lately, which spares writers two divisions. */
	struct dbf_ring_page *likely;
	struct dbf_ring_page *pages;
	unsigned long nr_pages;
	unsigned long nr_slots;
	unsigned long slot_size;
	unsigned long buf_size;
	u32 slots_per_page;
	/*
	 * For writers that work inline: the slots per page, and the longest
	 * message. Only the pair for this kind of ring is not 0, so that those of
	 * a plain ring need no test of their own.
	 */
	u32 inline_slots[2];
	u32 inline_size[2];
	bool has_pid;
	u64 seed; /* of its checks; 0 in a plain ring */
	struct dbf_live_log *log; /* spares the writers of event.c a register */
	struct dbf_range chosen; /* belongs to the excerpt */
	/* So that the rings of two CPUs share no cache line. */
	unsigned long padding[4 - sizeof(struct dbf_range) / sizeof(long)];
};

/* A reader's copy of an entry. */
struct dbf_ring_entry {
	u64 sequence;
	u64 stamp; /* see DBF_STAMP_TIME() and DBF_STAMP_CONTEXT() */
	u32 slots;
	u32 size; /* of data */
	u32 source;
	u32 pid; /* if its ring has them */
	u32 flags; /* the DBF_SLOT_* of its last slot */
	u16 area, ring; /* not set by the ring */
	u8 data[];
};

enum dbf_ring_result {
	DBF_RING_WRITTEN,
	DBF_RING_CUT,
	DBF_RING_DROPPED,
};

void dbf_ring_init(struct dbf_ring *ring, struct dbf_ring_counters *counters,
		   struct dbf_ring_page *pages, u32 nr_pages, u32 page_size,
		   u32 buf_size, bool has_pid, u64 seed);

/* For writers, in any context, with preemption off, as are the inlines below. */
struct dbf_slot *dbf_ring_claim_slow(struct dbf_ring *ring, u64 position);
enum dbf_ring_result dbf_ring_write(struct dbf_ring *ring, u32 source,
				    u64 stamp, u32 flags, const void *data,
				    unsigned long length);
enum dbf_ring_result dbf_ring_write_rest(struct dbf_ring *ring, u64 position,
					 u32 source, u64 stamp, u32 flags,
					 const void *data,
					 unsigned long length);

/* For readers, in any context. */
u64 dbf_ring_end(const struct dbf_ring *ring);
struct dbf_range dbf_ring_window(const struct dbf_ring *ring);
bool dbf_ring_pending(const struct dbf_ring *ring, u64 sequence);
u32 dbf_ring_entry_before(const struct dbf_ring *ring, u64 start, u64 end);
u32 dbf_ring_entry_from(const struct dbf_ring *ring, u64 start, u64 end,
			u64 *missing);
bool dbf_ring_read(const struct dbf_ring *ring, u64 sequence, u32 slots,
		   struct dbf_ring_entry *entry, size_t room);

/* For one caller at a time, in process context. Writers may be running. */
void dbf_ring_flush(const struct dbf_ring *ring);
void dbf_ring_succeed(const struct dbf_ring *ring, const struct dbf_ring *old,
		      bool keep);
void dbf_ring_copy(const struct dbf_ring *copy, const struct dbf_ring *ring,
		   struct dbf_range *range);
void dbf_ring_reclaim(const struct dbf_ring *ring, void (*quiesce)(void));

#define DBF_RING_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

/* Laps are handled as they stand in the state word: shifted, modulo 2^24. */
#define DBF_RING_ONE_LAP (1U << DBF_SLOT_LAP_SHIFT)
#define DBF_RING_LAP_MASK (~(DBF_RING_ONE_LAP - 1))

static __always_inline atomic64_t *dbf_ring_head(const struct dbf_ring *ring)
{
	return (atomic64_t *)&ring->counters->head;
}

/* Gives a ring a page, which is zeroed behind its header. */
static inline void dbf_ring_set_page(struct dbf_ring_page *page, void *address)
{
	page->slots = address + sizeof(struct dbf_page_header);
}

static inline void *dbf_ring_page_address(const struct dbf_ring_page *page)
{
	return page->slots - sizeof(struct dbf_page_header);
}

/* Returns the position of the first of @slots adjacent slots. */
static __always_inline u64 dbf_ring_reserve(const struct dbf_ring *ring,
					    unsigned long slots)
{
	/* Ordered before the claim by ring:A. */
	return atomic64_fetch_add_relaxed(slots, dbf_ring_head(ring));
}

/* Where a position lies, if its index is that of a slot on the likely page. */
struct dbf_guess {
	const struct dbf_ring_page *page;
	u32 index;
	u64 lap; /* in the high half: the one that the slot had before */
};

static __always_inline struct dbf_guess
dbf_ring_guess(const struct dbf_ring *ring, u64 position)
{
	const struct dbf_ring_page *page = READ_ONCE(ring->likely);
	u64 guess = atomic64_read(&page->guess);

	return (struct dbf_guess){ page, position - guess, guess };
}

static __always_inline struct dbf_slot *
dbf_ring_guessed(const struct dbf_ring *ring, struct dbf_guess guess)
{
	return guess.page->slots + guess.index * ring->slot_size;
}

/* The common claim: of a slot that is free, and of the lap before. */
static __always_inline bool dbf_ring_take(struct dbf_slot *slot, u32 old_lap)
{
	/* Of the state as it is, only the flags are expected to stay. */
	u32 state = old_lap | (READ_ONCE(slot->state) &
			       ~(DBF_RING_LAP_MASK | DBF_SLOT_BUSY));

	/*
	 * ring:A, fully ordered. The busy mark comes before the new data, for
	 * ring:D; the reservation before the busy mark, for ring:E; and the
	 * data of the last owner before the new, with ring:B.
	 */
	return likely(try_cmpxchg(&slot->state, &state,
				  old_lap + DBF_RING_ONE_LAP + DBF_SLOT_BUSY));
}

/* Returns the ring's kind, or that the position has to be claimed the slow way. */
static __always_inline enum dbf_ring_kind
dbf_ring_claim_fast(const struct dbf_ring *ring, u64 position,
		    struct dbf_slot **slot)
{
	struct dbf_guess guess = dbf_ring_guess(ring, position);

	if (likely(guess.index < ring->inline_slots[DBF_RING_PLAIN])) {
		*slot = dbf_ring_guessed(ring, guess);
		if (dbf_ring_take(*slot, guess.lap >> 32))
			return DBF_RING_PLAIN;
	} else if (guess.index < ring->inline_slots[DBF_RING_CHECKED]) {
		*slot = dbf_ring_guessed(ring, guess);
		if (dbf_ring_take(*slot, guess.lap >> 32))
			return DBF_RING_CHECKED;
	}
	return DBF_RING_SLOW;
}

/*
 * Makes the slot of a position the caller's to fill and commit. Returns NULL if
 * the caller has to give way.
 */
static __always_inline struct dbf_slot *dbf_ring_claim(struct dbf_ring *ring,
						       u64 position)
{
	struct dbf_slot *slot;

	if (likely(dbf_ring_claim_fast(ring, position, &slot) != DBF_RING_SLOW))
		return slot;
	return dbf_ring_claim_slow(ring, position);
}

static __always_inline void dbf_ring_stamp(struct dbf_slot *slot, u64 stamp)
{
	/* Both halves in one store. */
	if (DBF_RING_BIG_ENDIAN)
		stamp = stamp << 32 | stamp >> 32;
	__builtin_memcpy((u8 *)slot + offsetof(struct dbf_slot, time_low),
			 &stamp, sizeof(stamp));
}

static __always_inline void dbf_ring_commit(struct dbf_slot *slot, u32 flags)
{
	/* The claim has set the lap, and nobody else stores to a busy slot. */
	u32 state = READ_ONCE(slot->state) - DBF_SLOT_BUSY;

	/* ring:B. The data comes before the mark, for ring:C and ring:A. */
	smp_store_release(&slot->state, state + DBF_SLOT_COMMITTED + flags);
}

static __always_inline u32 *dbf_ring_check_of(const struct dbf_ring *ring,
					      struct dbf_slot *slot)
{
	return (void *)slot + ring->slot_size - sizeof(u32);
}

/* The next 8 bytes of a slot's data, for its check. */
static __always_inline u64 dbf_ring_word(const u8 *data)
{
	u64 word;

	__builtin_memcpy(&word, data, sizeof(word));
	return word;
}

/* The check of a slot that was given @length bytes, but for its stamp. */
static __always_inline u64 dbf_ring_sum(const struct dbf_ring *ring,
					const struct dbf_slot *slot,
					u64 position, u32 flags, u32 pid,
					unsigned long length)
{
	u64 sum = dbf_check_slot(ring->seed, position, flags);
	const u8 *data = slot->data;
	unsigned long at;

	/* So that a usual slot needs no loop, whether or not @length is known. */
	for (;; data += 64, length -= 64) {
#pragma GCC unroll 8
		for (at = 0; at < 64; at += sizeof(u64)) {
			if (at >= length)
				return sum +
				       dbf_check_writer(slot->source, pid);
			sum = dbf_check_step(sum, dbf_ring_word(data + at));
		}
	}
}

static __always_inline u32 dbf_ring_slots_for(const struct dbf_ring *ring,
					      u32 length)
{
	return length <= ring->buf_size ?
		       1 :
		       (length - 1) / (u32)ring->buf_size + 1;
}

/* Slots are aligned to 4 bytes only. */
static __always_inline void dbf_ring_copy_words(u8 *to, const u8 *from,
						unsigned long length)
{
	long at = (length - 1) & -sizeof(long);

	do {
		__builtin_memcpy(to + at, from + at, sizeof(long));
		at -= sizeof(long);
	} while (at >= 0);
}

/* Gives a slot, which has its source and stamp, @length bytes of a message. */
static __always_inline void dbf_ring_put(const struct dbf_ring *ring,
					 enum dbf_ring_kind kind,
					 struct dbf_slot *slot, u64 position,
					 u32 source, u64 stamp, u32 flags,
					 const u8 *data, unsigned long length)
{
	u64 sum = dbf_check_slot(ring->seed, position, flags);
	unsigned long at = 0;

	if (kind == DBF_RING_CHECKED) {
		do {
			u64 word = dbf_ring_word(data + at);

			__builtin_memcpy(slot->data + at, &word, sizeof(word));
			sum = dbf_check_step(sum, word);
			at += sizeof(word);
		} while (at < length);
		*dbf_ring_check_of(ring, slot) = dbf_check_step(
			sum, stamp + dbf_check_writer(source, 0));
	} else {
		dbf_ring_copy_words(slot->data, data, length);
	}
	dbf_ring_commit(slot, flags);
}

static __always_inline enum dbf_ring_result
dbf_ring_write_inline(struct dbf_ring *ring, enum dbf_ring_kind kind,
		      u32 source, u64 stamp, const u8 *data,
		      unsigned long length)
{
	u32 marks = DBF_SLOT_MESSAGE | DBF_SLOT_FIRST;
	u32 slots = dbf_ring_slots_for(ring, length);
	u64 position = dbf_ring_reserve(ring, slots);
	struct dbf_guess guess = dbf_ring_guess(ring, position);
	unsigned long buf_size = ring->buf_size;
	struct dbf_slot *slot;

	if (likely((u64)guess.index + slots <= ring->slots_per_page)) {
		slot = dbf_ring_guessed(ring, guess);
		for (; dbf_ring_take(slot, guess.lap >> 32); position++) {
			slot->source = source;
			dbf_ring_stamp(slot, stamp);
			if (length <= buf_size) {
				dbf_ring_put(ring, kind, slot, position, source,
					     stamp, marks | DBF_SLOT_LAST, data,
					     length);
				return DBF_RING_WRITTEN;
			}
			dbf_ring_put(ring, kind, slot, position, source, stamp,
				     marks, data, buf_size);
			marks = DBF_SLOT_MESSAGE;
			data += buf_size;
			length -= buf_size;
			slot = (void *)slot->data + buf_size +
			       kind * sizeof(u32);
		}
	}
	return dbf_ring_write_rest(ring, position, source, stamp, marks, data,
				   length);
}

/*
 * Writes a message. @data is not empty, and can be read up to a multiple of 8
 * bytes. What lies on the likely page is written inline, a word at a time.
 */
static __always_inline enum dbf_ring_result
dbf_ring_write_message(struct dbf_ring *ring, u32 source, u64 stamp,
		       const u8 *data, unsigned long length)
{
	if (likely(length <= ring->inline_size[DBF_RING_PLAIN]))
		return dbf_ring_write_inline(ring, DBF_RING_PLAIN, source,
					     stamp, data, length);
	if (length <= ring->inline_size[DBF_RING_CHECKED])
		return dbf_ring_write_inline(ring, DBF_RING_CHECKED, source,
					     stamp, data, length);
	return dbf_ring_write(ring, source, stamp, DBF_SLOT_MESSAGE, data,
			      length);
}

#endif /* _DBF_RING_H */
