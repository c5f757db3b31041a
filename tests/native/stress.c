// SPDX-License-Identifier: GPL-2.0
/*
 * The module's ring under threads.
 *
 * An entry's length and bytes follow from its writer and serial number, so a
 * reader can check it, and can tell how many slots it has missed without asking
 * the ring. A timer interrupts each thread with a burst from another writer,
 * which on a small ring laps whatever the thread was in the middle of.
 */

#include <err.h>
#include <inttypes.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "area.h"

#define WRITER_THREADS 3
#define THREADS (WRITER_THREADS + 2) /* with the follower and the viewer */
#define WRITERS (WRITER_THREADS + THREADS) /* with each thread's interrupt */
#define BUF_SIZE 24
#define MAX_SLOTS 4
#define MAX_LENGTH (MAX_SLOTS * BUF_SIZE)
#define INTERRUPT_NS 100000
#define BURST 16

#define LOAD(x) __atomic_load_n(&(x), __ATOMIC_SEQ_CST)
#define STORE(x, value) __atomic_store_n(&(x), value, __ATOMIC_SEQ_CST)

struct writer {
	u64 crossings; /* odd inside the ring */
	u64 serial; /* of its next entry */
	u64 slots;
	u64 dropped;
} CACHE_ALIGNED;

union entry_buffer {
	struct dbf_ring_entry entry;
	u8 bytes[sizeof(struct dbf_ring_entry) + MAX_LENGTH];
};

static struct {
	u64 entries;
	u32 pages;
	u32 slots_per_page;
	u32 max_slots; /* of an entry */
	bool resize;
} options;

static struct writer writers[WRITERS];
static __thread u32 interrupt_writer;
static __thread volatile sig_atomic_t was_interrupted;
static struct dbf_ring *active;
static u32 writer_threads_left = WRITER_THREADS;

/* As in the module, a resize keeps readers out, but not writers. */
static pthread_rwlock_t lock =
	PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;

static struct {
	u64 cursor;
	u64 next_serial[WRITERS];
	u64 entries;
	u64 read_slots;
	u64 lost_slots; /* by the ring's sequence numbers */
	u64 missed_slots; /* by the serial numbers that never came */
} follower;

static u64 viewed, resizes;

static u64 mix(u64 x)
{
	x = (x ^ x >> 31) * 0x9e3779b97f4a7c15;
	return x ^ x >> 29;
}

static u64 seed_of(u32 writer, u64 serial)
{
	return mix(mix(serial * WRITERS + writer + 1));
}

static u32 length_of(u64 seed)
{
	return seed % ((seed >> 63 ? 1 : options.max_slots) * BUF_SIZE + 1);
}

static u32 slots_of(u32 length)
{
	return length ? (length + BUF_SIZE - 1) / BUF_SIZE : 1;
}

/* Fills MAX_LENGTH bytes, padding included, and returns the length. */
static u32 make_data(u8 *data, u32 writer, u64 serial)
{
	u64 word = seed_of(writer, serial);
	u32 length = length_of(word);

	for (u32 i = 0; i < length; i += sizeof(word)) {
		word = mix(word);
		memcpy(data + i, &word, sizeof(word));
	}
	memset(data + length, 0, MAX_LENGTH - length);
	return length;
}

/* The steps that the module inlines for an entry of one slot. */
static bool write_one_slot(struct dbf_ring *ring, u32 source, u64 time,
			   const u8 *data)
{
	struct dbf_slot *slot = dbf_ring_claim(ring, dbf_ring_reserve(ring, 1));

	if (!slot)
		return false;
	slot->source = source;
	dbf_ring_stamp(slot, time);
	memcpy(slot->data, data, BUF_SIZE);
	dbf_ring_commit(slot, DBF_SLOT_FIRST | DBF_SLOT_LAST);
	return true;
}

static void write_entry(u32 id)
{
	struct writer *writer = &writers[id];
	u64 serial = writer->serial++;
	u8 data[MAX_LENGTH];
	u32 length = make_data(data, id, serial);
	struct dbf_ring *ring;

	writer->slots += slots_of(length);
	STORE(writer->crossings, writer->crossings + 1);
	ring = LOAD(active);
	if (length <= BUF_SIZE && serial % 2)
		writer->dropped += !write_one_slot(ring, id, serial, data);
	else if (serial % 3)
		writer->dropped +=
			dbf_ring_write_message(ring, id, serial, data,
					       slots_of(length) * BUF_SIZE) ==
			DBF_RING_DROPPED;
	else
		writer->dropped += dbf_ring_write(ring, id, serial, 0, data,
						  length) == DBF_RING_DROPPED;
	__atomic_store_n(&writer->crossings, writer->crossings + 1,
			 __ATOMIC_RELEASE);
}

/* Waits out the writers that are under way. */
static void quiesce(void)
{
	for (u32 i = 0; i < WRITERS; i++) {
		u64 crossings = LOAD(writers[i].crossings);

		while (crossings % 2 && LOAD(writers[i].crossings) == crossings)
			sched_yield();
	}
}

/* Limited, so that threads get on however slow signals are. */
static void interrupt(int signal)
{
	(void)signal;
	if (writers[interrupt_writer].serial + BURST >
	    options.entries / THREADS)
		return;
	for (u32 i = 0; i < BURST; i++)
		write_entry(interrupt_writer);
	was_interrupted = true;
}

static timer_t start_interrupts(u32 thread)
{
	const struct itimerspec period = { { 0, INTERRUPT_NS },
					   { 0, INTERRUPT_NS } };
	struct sigevent event = { .sigev_notify = SIGEV_THREAD_ID,
				  .sigev_signo = SIGALRM };
	timer_t timer;

	interrupt_writer = WRITER_THREADS + thread;
	event._sigev_un._tid = gettid();
	if (timer_create(CLOCK_MONOTONIC, &event, &timer) ||
	    timer_settime(timer, 0, &period, NULL))
		err(1, "cannot start a timer");
	return timer;
}

/* Reads an entry, if it is still there, and checks that it is whole. */
static bool read_entry(const struct dbf_ring *ring, u64 start, u32 slots,
		       struct dbf_ring_entry *entry)
{
	u8 data[MAX_LENGTH];

	if (!slots || !dbf_ring_read(ring, start, slots, entry, MAX_LENGTH))
		return false;
	if (entry->source >= WRITERS ||
	    slots != slots_of(make_data(data, entry->source, entry->stamp)) ||
	    memcmp(entry->data, data, slots * BUF_SIZE))
		errx(1, "torn entry at %" PRIu64, entry->sequence);
	return true;
}

static void miss_up_to(u32 writer, u64 serial)
{
	u64 *next = &follower.next_serial[writer];

	if (serial < *next)
		errx(1, "entry %" PRIu64 " of writer %u is repeated or late",
		     serial, writer);
	for (; *next < serial; ++*next)
		follower.missed_slots +=
			slots_of(length_of(seed_of(writer, *next)));
}

/* From the oldest slot on, where writers are about to strike. */
static void follow(void)
{
	struct dbf_range range = dbf_ring_window(active);
	union entry_buffer buffer;
	struct dbf_ring_entry *entry = &buffer.entry;
	bool has_quiesced = false;

	if (range.start < follower.cursor)
		range.start = follower.cursor;
	for (u64 start = range.start, missing; start < range.end; start++) {
		u32 slots =
			dbf_ring_entry_from(active, start, range.end, &missing);

		if (!slots && !has_quiesced) {
			quiesce();
			has_quiesced = true;
			slots = dbf_ring_entry_from(active, start, range.end,
						    &missing);
		}
		if (!read_entry(active, start, slots, entry))
			continue;
		if (entry->sequence < follower.cursor)
			errx(1, "entries overlap at %" PRIu64, entry->sequence);
		miss_up_to(entry->source, entry->stamp);
		follower.next_serial[entry->source]++;
		follower.lost_slots += entry->sequence - follower.cursor;
		follower.read_slots += entry->slots;
		follower.entries++;
		follower.cursor = start + slots;
	}
	follower.lost_slots += range.end - follower.cursor;
	follower.cursor = range.end;
}

/* Up to @most slots from the newest back, without waiting for anybody. */
static void view(u64 most)
{
	struct dbf_range range = dbf_ring_window(active);
	union entry_buffer buffer;
	struct dbf_ring_entry *entry = &buffer.entry;
	u64 later[WRITERS], entries = 0;
	struct dbf_ring *copy = NULL;

	if (range.end - range.start > most)
		range.start = range.end - most;
	memset(later, 0xff, sizeof(later));
	/* As the module does where it has the memory. */
	if (range.end % 2) {
		copy = area_create(active->nr_pages, active->slots_per_page,
				   BUF_SIZE);
		dbf_ring_copy(copy, active, &range);
	}
	while (range.end > range.start) {
		u32 slots = dbf_ring_entry_before(copy ?: active, range.start,
						  range.end);

		if (!read_entry(copy ?: active, range.end-- - slots, slots,
				entry))
			continue;
		if (entry->stamp >= later[entry->source])
			errx(1, "misordered entry at %" PRIu64,
			     entry->sequence);
		later[entry->source] = entry->stamp;
		range.end = entry->sequence;
		entries++;
	}
	if (copy)
		area_destroy(copy);
	__atomic_fetch_add(&viewed, entries, __ATOMIC_RELAXED);
}

static void run_writer(u32 id)
{
	while (writers[id].serial * WRITER_THREADS < options.entries) {
		write_entry(id);
		/* Harm shows now, and on a busy machine no reader is running. */
		if (was_interrupted && !pthread_rwlock_tryrdlock(&lock)) {
			view(BURST * MAX_SLOTS);
			pthread_rwlock_unlock(&lock);
			was_interrupted = false;
		}
	}
	__atomic_fetch_sub(&writer_threads_left, 1, __ATOMIC_SEQ_CST);
}

static void run_reader(bool is_follower)
{
	do {
		pthread_rwlock_rdlock(&lock);
		if (is_follower)
			follow();
		else
			view(UINT64_MAX);
		pthread_rwlock_unlock(&lock);
	} while (LOAD(writer_threads_left));
}

static void *run_thread(void *arg)
{
	u32 thread = *(u32 *)arg;
	timer_t timer = start_interrupts(thread);

	if (thread < WRITER_THREADS)
		run_writer(thread);
	else
		run_reader(thread == WRITER_THREADS);
	timer_delete(timer);
	return NULL;
}

/* To between once and twice the first size. */
static void resize(void)
{
	u32 pages = options.pages + mix(++resizes) % (options.pages + 1);
	struct dbf_ring *ring =
		area_create(pages, options.slots_per_page, BUF_SIZE);
	struct dbf_ring *old = active;

	pthread_rwlock_wrlock(&lock);
	STORE(active, ring);
	quiesce();
	dbf_ring_succeed(ring, old, true);
	pthread_rwlock_unlock(&lock);
	area_destroy(old);
}

static void run(void)
{
	const struct sigaction action = { .sa_handler = interrupt };
	pthread_t threads[THREADS];
	u32 numbers[THREADS];

	active = area_create(options.pages, options.slots_per_page, BUF_SIZE);
	if (sigaction(SIGALRM, &action, NULL))
		err(1, "cannot handle a signal");
	/* The readers first, so that they miss nothing of a short run. */
	for (u32 i = THREADS; i--;) {
		numbers[i] = i;
		if (pthread_create(&threads[i], NULL, run_thread, &numbers[i]))
			errx(1, "cannot start a thread");
	}
	while (options.resize && LOAD(writer_threads_left)) {
		resize();
		usleep(100);
	}
	for (u32 i = 0; i < THREADS; i++)
		pthread_join(threads[i], NULL);
	follow();
}

static void settle_accounts(void)
{
	u64 entries = 0, slots = 0, dropped = 0;

	for (u32 i = 0; i < WRITERS; i++) {
		miss_up_to(i, writers[i].serial);
		entries += writers[i].serial;
		slots += writers[i].slots;
		dropped += writers[i].dropped;
	}
	printf("entries=%" PRIu64 " dropped=%" PRIu64 " followed=%" PRIu64
	       " viewed=%" PRIu64 " resizes=%" PRIu64 " slots=%" PRIu64
	       " read=%" PRIu64 " lost=%" PRIu64 "\n",
	       entries, dropped, follower.entries, viewed, resizes, slots,
	       follower.read_slots, follower.lost_slots);
	if (slots != follower.read_slots + follower.lost_slots)
		errx(1, "the slots written are not those read and lost");
	if (follower.lost_slots != follower.missed_slots)
		errx(1, "the entries that never came had %" PRIu64 " slots",
		     follower.missed_slots);
	if (follower.entries + dropped > entries)
		errx(1, "an entry was read although it was dropped");
}

int main(int argc, char **argv)
{
	if (argc == 5 || argc == 6) {
		options.entries = strtoull(argv[1], NULL, 10);
		options.pages = strtoul(argv[2], NULL, 10);
		options.slots_per_page = strtoul(argv[3], NULL, 10);
		options.max_slots = strtoul(argv[4], NULL, 10);
		options.resize = argc == 6;
	}
	if (!options.max_slots || options.max_slots > MAX_SLOTS ||
	    options.max_slots > options.pages * options.slots_per_page)
		errx(2,
		     "usage: ENTRIES PAGES SLOTS-A-PAGE SLOTS-AN-ENTRY [resize]");
	run();
	settle_accounts();
	return 0;
}
