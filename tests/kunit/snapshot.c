// SPDX-License-Identifier: GPL-2.0
/* Snapshots, with a writer that acts between two steps of the reader. */

#include "fixture.h"
#include "stall.h"

static struct kunit *running;
static void (*before_copy)(void *arg), (*before_pending)(void *arg);

static void run_once(void (**step)(void *arg))
{
	void (*call)(void *arg) = xchg(step, NULL);

	if (call)
		call(running->priv);
}

void fixture_init_copy(struct dbf_ring *ring, struct dbf_ring_counters *area,
		       struct dbf_ring_page *pages, u32 nr_pages, u32 page_size,
		       u32 buf_size, bool has_pid, u64 seed)
{
	run_once(&before_copy);
	dbf_ring_init(ring, area, pages, nr_pages, page_size, buf_size, has_pid,
		      seed);
}

bool fixture_ask_pending(const struct dbf_ring *ring, u64 sequence)
{
	run_once(&before_pending);
	return dbf_ring_pending(ring, sequence);
}

static void write_slots(struct dbf_live_log *log, unsigned long count)
{
	while (count--)
		debug_int_event(&log->info, 0, 1);
}

static void write_a_page(void *log)
{
	write_slots(
		log,
		((struct dbf_live_log *)log)->active->rings->slots_per_page);
}

static void write_a_lap(void *log)
{
	write_slots(log, ((struct dbf_live_log *)log)->active->rings->nr_slots);
}

static void ring_that_grows_meanwhile_keeps_its_oldest(struct kunit *test)
{
	struct dbf_live_log *log = fixture_log(test, 4, 1, 4);

	write_a_page(log);
	test->priv = log;
	before_copy = write_a_page;
	KUNIT_EXPECT_EQ(test, fixture_first(test, log)->sequence, 0);
	KUNIT_EXPECT_NULL(test, before_copy);
}

static void ring_that_goes_round_meanwhile_gives_its_newest(struct kunit *test)
{
	struct dbf_live_log *log = fixture_log(test, 4, 1, 4);

	write_a_page(log);
	test->priv = log;
	before_copy = write_a_lap;
	KUNIT_EXPECT_EQ(test, fixture_first(test, log)->sequence,
			log->active->rings->nr_slots);
}

static void commit_last_slot(void *writers)
{
	dbf_ring_commit(((struct slow_writer *)writers)[1].slot, DBF_SLOT_LAST);
}

static void commit_first_slot(void *writers)
{
	dbf_ring_commit(((struct slow_writer *)writers)[0].slot,
			DBF_SLOT_FIRST);
	before_pending = commit_last_slot;
}

static void follower_waits_for_each_slot_of_a_split_entry(struct kunit *test)
{
	struct dbf_live_log *log = fixture_log(test, 1, 1, 4);
	struct slow_writer writers[2];
	struct dbf_snapshot *snapshot;
	const u64 cursor = 0;

	writers[0] = slow_open(test, log->active->rings);
	writers[1] = slow_open(test, log->active->rings);
	snapshot = fixture_snapshot(test, log, &cursor);
	test->priv = writers;
	before_pending = commit_first_slot;
	KUNIT_EXPECT_EQ(test, fixture_next(test, snapshot)->slots, 2);
}

/* Writers go round the ring while its first entry is printed. */
static int print_and_overtake(debug_info_t *id, struct debug_view *view,
			      char *out, const char *in)
{
	if (xchg(&view->private_data, NULL))
		write_a_lap(dbf_log_of(id));
	return sprintf(out, "entry\n");
}

static void dump_without_a_copy_shows_its_hole(struct kunit *test)
{
	struct dbf_live_log *log = fixture_log(test, 64, 1, 4000);
	struct debug_view view = { .format_proc = print_and_overtake,
				   .private_data = test };
	char *text = fixture_alloc(test, PAGE_SIZE);

	write_a_lap(log);
	/* As if other readers had all the copies that a log may have. */
	atomic_long_set(&log->storage->copied, SZ_1M);
	debug_dump(&log->info, &view, text, PAGE_SIZE, false);
	KUNIT_EXPECT_STREQ(
		test, text,
		"entry\n[entries were overwritten before they could be printed]\n");
}

static int start(struct kunit *test)
{
	running = test;
	return fixture_start(test);
}

static void end(struct kunit *test)
{
	before_copy = NULL;
	before_pending = NULL;
}

static struct kunit_case cases[] = {
	KUNIT_CASE(ring_that_grows_meanwhile_keeps_its_oldest),
	KUNIT_CASE(ring_that_goes_round_meanwhile_gives_its_newest),
	KUNIT_CASE(follower_waits_for_each_slot_of_a_split_entry),
	KUNIT_CASE(dump_without_a_copy_shows_its_hole),
	{},
};

static struct kunit_suite suite = {
	.name = "dbf_snapshot",
	.init = start,
	.exit = end,
	.test_cases = cases,
};
kunit_test_suite(suite);
