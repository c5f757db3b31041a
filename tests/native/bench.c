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
#include "base/clock.h"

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
	struct dbf_ring *own_ring;
} CACHE_ALIGNED;

static struct {
	pthread_spinlock_t lock;
	u32 next;
	struct plain_slot slots[PAGES * SLOTS_PER_PAGE];
} locked CACHE_ALIGNED;

static struct {
	struct dbf_ring *ring;
	struct dbf_ring *per_cpu[MAX_THREADS];
	pthread_barrier_t start;
	bool is_over;
} shared CACHE_ALIGNED;

static cpu_set_t cpus;

struct dbf_clock dbf_clock;

static __always_inline void fill(struct plain_slot *slot,
				 const struct writer *writer, u64 time)
{
	slot->time = time;
	slot->source = writer->number;
	memcpy(slot->data, writer->data, BUF_SIZE);
}

static __always_inline void put_bare(struct writer *writer)
{
	fill(&writer->slot, writer, dbf_stamp_now());
}

static __always_inline void put_locked(struct writer *writer)
{
	u64 time = dbf_stamp_now();

	pthread_spin_lock(&locked.lock);
	fill(&locked.slots[locked.next], writer, time);
	if (++locked.next == PAGES * SLOTS_PER_PAGE)
		locked.next = 0;
	pthread_spin_unlock(&locked.lock);
}

/* The steps that the module inlines for an entry of one slot. */
static __always_inline void put_in(struct dbf_ring *ring, struct writer *writer,
				   u64 (*clock)(void))
{
	struct dbf_slot *slot = dbf_ring_claim(ring, dbf_ring_reserve(ring, 1));

	if (unlikely(!slot)) {
		writer->dropped++;
		return;
	}
	slot->source = writer->number;
	memcpy(slot->data, writer->data, BUF_SIZE);
	dbf_ring_stamp(slot, clock());
	dbf_ring_commit(slot, DBF_SLOT_FIRST | DBF_SLOT_LAST);
}

static __always_inline void put_kernel_clock(struct writer *writer)
{
	put_in(shared.ring, writer, ktime_get_mono_fast_ns);
}

static __always_inline void put_shared(struct writer *writer)
{
	put_in(shared.ring, writer, dbf_stamp_now);
}

static __always_inline void put_per_cpu(struct writer *writer)
{
	put_in(writer->own_ring, writer, dbf_stamp_now);
}

#define DEFINE_ROUND(name)                                              \
	static void *write_##name(void *argument)                       \
	{                                                               \
		struct writer *writer = argument;                       \
		u64 start;                                              \
                                                                        \
		pthread_barrier_wait(&shared.start);                    \
		start = ktime_get_mono_fast_ns();                       \
		do {                                                    \
			for (u32 i = 0; i < BATCH; i++)                 \
				put_##name(writer);                     \
			writer->entries += BATCH;                       \
		} while (!READ_ONCE(shared.is_over));                   \
		writer->nanoseconds = ktime_get_mono_fast_ns() - start; \
		return NULL;                                            \
	}

DEFINE_ROUND(bare)
DEFINE_ROUND(locked)
DEFINE_ROUND(kernel_clock)
DEFINE_ROUND(shared)
DEFINE_ROUND(per_cpu)

enum {
	BARE,
	LOCKED,
	KERNEL_CLOCK,
	DBF,
	DBF_PAUSED,
	DBF_PER_CPU,
	CONTENDERS
};

static const struct {
	const char *name;
	void *(*write)(void *writer);
} contenders[CONTENDERS] = {
	[BARE] = { "clock and store alone", write_bare },
	[LOCKED] = { "ring under a spinlock", write_locked },
	[KERNEL_CLOCK] = { "dbf, the kernel's clock", write_kernel_clock },
	[DBF] = { "dbf", write_shared },
	[DBF_PAUSED] = { "dbf, paused reader", write_shared },
	[DBF_PER_CPU] = { "dbf, a ring per CPU", write_per_cpu },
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
	struct dbf_ring_entry entry;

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

	/* Any scale costs the same. */
	dbf_clock = (struct dbf_clock){ dbf_read_counter(), 1ULL << 40,
					1U << 20, 0 };
	shared.is_over = false;
	pthread_barrier_init(&shared.start, NULL, threads + 1);
	for (u32 i = 0; i < threads; i++) {
		writers[i].number = i;
		writers[i].own_ring = shared.per_cpu[i];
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

static void print_result(int contender, int threads,
			 struct result results[][CONTENDERS])
{
	const struct result *result = &results[threads - 1][contender];

	printf("%7d  %-24s %7.1f %6.0f%% %14.2f %10.2f %14.1f\n", threads,
	       contenders[contender].name, median(result),
	       100 *
		       (result->nanoseconds[ROUNDS * 3 / 4] -
			result->nanoseconds[ROUNDS / 4]) /
		       median(result),
	       median(result) / median(&results[threads - 1][KERNEL_CLOCK]),
	       median(result) / median(&results[0][contender]),
	       1e6 * (double)result->dropped / (double)result->entries);
}

int main(void)
{
	static struct result results[MAX_THREADS][CONTENDERS];
	int most;

	if (sched_getaffinity(0, sizeof(cpus), &cpus))
		err(1, "cannot tell which CPUs there are");
	most = CPU_COUNT(&cpus) < MAX_THREADS ? CPU_COUNT(&cpus) : MAX_THREADS;
	pthread_spin_init(&locked.lock, PTHREAD_PROCESS_PRIVATE);
	shared.ring = area_create(PAGES, SLOTS_PER_PAGE, BUF_SIZE);
	for (int i = 0; i < MAX_THREADS; i++)
		shared.per_cpu[i] =
			area_create(PAGES, SLOTS_PER_PAGE, BUF_SIZE);

	/* In turns, so that a change in the machine's load meets all alike. */
	for (int round = 0; round < ROUNDS; round++)
		for (int threads = 1; threads <= most; threads++)
			for (int i = 0; i < CONTENDERS; i++)
				run_round(i, threads, round,
					  &results[threads - 1][i]);

	printf("An entry of %d bytes in a ring of %lu slots, in user space.\n\n",
	       BUF_SIZE, shared.ring->nr_slots);
	printf("%7s  %-24s %7s %7s %14s %10s %14s\n", "threads", "", "ns",
	       "spread", "/ kernel clock", "/ 1 thread", "drops/million");
	for (int threads = 1; threads <= most; threads++)
		for (int i = 0; i < CONTENDERS; i++)
			qsort(results[threads - 1][i].nanoseconds, ROUNDS,
			      sizeof(double), compare);
	for (int threads = 1; threads <= most; threads++)
		for (int i = 0; i < CONTENDERS; i++)
			print_result(i, threads, results);
	if (most < MAX_THREADS)
		printf("%7d  skipped: too few CPUs\n", MAX_THREADS);
	printf("\nns: what a call takes its thread, the median of %d rounds; spread: between\n"
	       "their quartiles. Drops come from threads that lose their CPU inside a slot,\n"
	       "which a writer in the kernel does only to an interrupt or a hypervisor.\n",
	       ROUNDS);
	return 0;
}
