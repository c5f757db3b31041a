// SPDX-License-Identifier: GPL-2.0
/*
 * The time of a 32-byte entry in the module's ring, beside a ring under a
 * spinlock and beside the least that any recorder must do. Unlike a count of
 * instructions, it includes locked instructions and shared cache lines.
 */

#include <err.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "area.h"

#define BUF_SIZE 32
#define PAGES 4
#define SLOTS_PER_PAGE \
	((4096 - sizeof(struct dbf_page_header)) / DBF_SLOT_SIZE(BUF_SIZE))
#define MAX_THREADS 2
#define ROUNDS 15
#define ROUND_US 60000
#define BATCH 256

struct plain_slot {
	u64 time;
	u64 source;
	u8 data[BUF_SIZE];
};

struct writer {
	pthread_t thread;
	u32 number;
	u64 entries;
	u64 dropped;
	u64 nanoseconds;
	u8 data[BUF_SIZE];
	struct plain_slot slot;
} CACHE_ALIGNED;

static struct {
	pthread_spinlock_t lock;
	u32 next;
	struct plain_slot slots[PAGES * SLOTS_PER_PAGE];
} locked CACHE_ALIGNED;

static struct {
	struct dbf_ring *ring;
	pthread_barrier_t start;
	bool is_over;
} shared CACHE_ALIGNED;

static cpu_set_t cpus;

static u64 now(clockid_t clock)
{
	struct timespec time;

	clock_gettime(clock, &time);
	return time.tv_sec * 1000000000ULL + time.tv_nsec;
}

static __always_inline void fill(struct plain_slot *slot,
				 const struct writer *writer, u64 time)
{
	slot->time = time;
	slot->source = writer->number;
	memcpy(slot->data, writer->data, BUF_SIZE);
}

static __always_inline void put_floor(struct writer *writer, u64 time)
{
	fill(&writer->slot, writer, time);
}

static __always_inline void put_locked(struct writer *writer, u64 time)
{
	pthread_spin_lock(&locked.lock);
	fill(&locked.slots[locked.next], writer, time);
	if (++locked.next == PAGES * SLOTS_PER_PAGE)
		locked.next = 0;
	pthread_spin_unlock(&locked.lock);
}

/* The steps that the module inlines for an entry of one slot. */
static __always_inline void put_dbf(struct writer *writer, u64 time)
{
	struct dbf_ring *ring = shared.ring;
	struct dbf_slot *slot = dbf_ring_claim(ring, dbf_ring_reserve(ring, 1));

	if (unlikely(!slot)) {
		writer->dropped++;
		return;
	}
	slot->source = writer->number;
	dbf_ring_stamp(slot, time);
	memcpy(slot->data, writer->data, BUF_SIZE);
	dbf_ring_commit(slot, DBF_SLOT_FIRST | DBF_SLOT_LAST);
}

static __always_inline void *write_round(struct writer *writer,
					 void (*put)(struct writer *, u64))
{
	u64 start;

	pthread_barrier_wait(&shared.start);
	start = now(CLOCK_MONOTONIC);
	do {
		for (u32 i = 0; i < BATCH; i++)
			put(writer, now(CLOCK_REALTIME));
		writer->entries += BATCH;
	} while (!READ_ONCE(shared.is_over));
	writer->nanoseconds = now(CLOCK_MONOTONIC) - start;
	return NULL;
}

static void *write_floor(void *writer)
{
	return write_round(writer, put_floor);
}

static void *write_locked(void *writer)
{
	return write_round(writer, put_locked);
}

static void *write_dbf(void *writer)
{
	return write_round(writer, put_dbf);
}

enum {
	FLOOR,
	LOCKED,
	DBF,
	DBF_PAUSED,
	CONTENDERS
};

static const struct {
	const char *name;
	void *(*write)(void *writer);
} contenders[CONTENDERS] = {
	[FLOOR] = { "floor (clock and store)", write_floor },
	[LOCKED] = { "ring under a spinlock", write_locked },
	[DBF] = { "dbf ring", write_dbf },
	[DBF_PAUSED] = { "dbf ring, paused reader", write_dbf },
};

struct result {
	double nanoseconds[ROUNDS]; /* that a call takes its thread */
	u64 entries;
	u64 dropped;
};

static void start_on_own_cpu(struct writer *writer, void *(*write)(void *))
{
	pthread_attr_t attributes;
	cpu_set_t own;
	int cpu = -1;

	for (u32 i = 0; i <= writer->number; i++)
		for (cpu++; !CPU_ISSET(cpu, &cpus); cpu++)
			;
	CPU_ZERO(&own);
	CPU_SET(cpu, &own);
	pthread_attr_init(&attributes);
	pthread_attr_setaffinity_np(&attributes, sizeof(own), &own);
	if (pthread_create(&writer->thread, &attributes, write, writer))
		errx(1, "cannot start a thread");
	pthread_attr_destroy(&attributes);
}

/* The reader finds an entry, and sleeps through the round before it copies it. */
static u64 pause_reader(void)
{
	u64 end;

	dbf_ring_write(shared.ring, 0, 0, 0, "", 0);
	end = dbf_ring_end(shared.ring);
	if (!dbf_ring_entry_before(shared.ring, 0, end))
		errx(1, "the reader finds no entry");
	return end - 1;
}

static void resume_reader(u64 sequence, u64 written_since)
{
	struct dbf_entry entry;

	if (written_since >= shared.ring->nr_slots &&
	    dbf_ring_read(shared.ring, sequence, 1, &entry, 0))
		errx(1, "the paused reader has held the writers up");
}

static void run_round(int contender, u32 threads, int round,
		      struct result *result)
{
	u64 sequence = contender == DBF_PAUSED ? pause_reader() : 0;
	struct writer writers[MAX_THREADS] = {};
	u64 entries = 0, nanoseconds = 0;

	shared.is_over = false;
	pthread_barrier_init(&shared.start, NULL, threads + 1);
	for (u32 i = 0; i < threads; i++) {
		writers[i].number = i;
		start_on_own_cpu(&writers[i], contenders[contender].write);
	}
	pthread_barrier_wait(&shared.start);
	usleep(ROUND_US);
	WRITE_ONCE(shared.is_over, true);
	for (u32 i = 0; i < threads; i++) {
		pthread_join(writers[i].thread, NULL);
		entries += writers[i].entries;
		nanoseconds += writers[i].nanoseconds;
		result->dropped += writers[i].dropped;
	}
	pthread_barrier_destroy(&shared.start);
	if (contender == DBF_PAUSED)
		resume_reader(sequence, entries);
	result->entries += entries;
	result->nanoseconds[round] = (double)nanoseconds / (double)entries;
}

static int compare(const void *a, const void *b)
{
	double x = *(const double *)a, y = *(const double *)b;

	return (x > y) - (x < y);
}

static double median(const struct result *result)
{
	return result->nanoseconds[ROUNDS / 2];
}

static void measure(u32 threads)
{
	struct result results[CONTENDERS] = {};

	/* In turns, so that a change in the machine's load meets all alike. */
	for (int round = 0; round < ROUNDS; round++)
		for (int i = 0; i < CONTENDERS; i++)
			run_round(i, threads, round, &results[i]);
	for (int i = 0; i < CONTENDERS; i++)
		qsort(results[i].nanoseconds, ROUNDS, sizeof(double), compare);

	for (int i = 0; i < CONTENDERS; i++) {
		const struct result *result = &results[i];

		printf("%7u  %-24s %7.1f %6.0f%% %8.2f %11.2f %14.1f\n",
		       threads, contenders[i].name, median(result),
		       100 *
			       (result->nanoseconds[ROUNDS * 3 / 4] -
				result->nanoseconds[ROUNDS / 4]) /
			       median(result),
		       median(result) / median(&results[FLOOR]),
		       median(result) / median(&results[LOCKED]),
		       1e6 * (double)result->dropped / (double)result->entries);
	}
}

int main(void)
{
	if (sched_getaffinity(0, sizeof(cpus), &cpus))
		err(1, "cannot tell which CPUs there are");
	pthread_spin_init(&locked.lock, PTHREAD_PROCESS_PRIVATE);
	shared.ring = area_create(PAGES, SLOTS_PER_PAGE, BUF_SIZE);

	printf("An entry of %d bytes in a ring of %lu slots, in user space.\n\n",
	       BUF_SIZE, shared.ring->nr_slots);
	printf("%7s  %-24s %7s %7s %8s %11s %14s\n", "threads", "", "ns",
	       "spread", "x floor", "x spinlock", "drops/million");
	for (int threads = 1; threads <= MAX_THREADS; threads++) {
		if (threads <= CPU_COUNT(&cpus))
			measure(threads);
		else
			printf("%7d  skipped: too few CPUs\n", threads);
	}
	printf("\nns: what a call takes its thread, the median of %d rounds; spread: between\n"
	       "their quartiles. Drops come from threads that lose their CPU inside a slot,\n"
	       "which a writer in the kernel does only to an interrupt or a hypervisor.\n",
	       ROUNDS);
	return 0;
}
