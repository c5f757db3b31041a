// SPDX-License-Identifier: GPL-2.0
/* A log: its areas, counters and resizes, and the snapshots of it. */

#include <linux/io.h>
#include <linux/ktime.h>
#include <linux/mm.h>

#include "fixture.h"
#include "stall.h"

/* Three slots fill a page. */
#define THIRD ((PAGE_SIZE - sizeof(struct dbf_page_header)) / 3 / 4 * 4 - 16)

#define EXPECT_LOG(log, expected) \
	KUNIT_EXPECT_STREQ(test, fixture_entries(test, log), expected)

static struct dbf_live_log *small_log(struct kunit *test, int pages,
				      int nr_areas)
{
	if (THIRD > DBF_MAX_BUF_SIZE)
		kunit_skip(test, "pages are too large");
	return fixture_log(test, pages, nr_areas, THIRD);
}

/* An event for each small letter, and an exception for each capital. */
static void play(struct dbf_live_log *log, const char *letters)
{
	for (; *letters; letters++)
		if (*letters >= 'a')
			debug_event(&log->info, 0, letters, 1);
		else
			debug_exception(&log->info, 0, letters, 1);
}

static void entry_records_time_level_and_cpu(struct kunit *test)
{
	struct dbf_live_log *log = fixture_log(test, 1, 1, 4);
	const struct dbf_ring_entry *entry;
	u64 before, after;
	int cpu = get_cpu();

	before = ktime_get_mono_fast_ns();
	debug_int_event(&log->info, 2, 0x12345678);
	after = ktime_get_mono_fast_ns();
	put_cpu();

	entry = fixture_first(test, log);
	/* The two clocks round differently. */
	KUNIT_EXPECT_GE(test, entry->stamp + 2, before);
	KUNIT_EXPECT_LE(test, entry->stamp, after);
	KUNIT_EXPECT_EQ(test, DBF_SOURCE_LEVEL(entry->source), 2);
	KUNIT_EXPECT_EQ(test, DBF_SOURCE_CPU(entry->source), cpu);
	KUNIT_EXPECT_EQ(test, *(u32 *)entry->data, 0x12345678);
}

static void expect_padded(struct kunit *test, struct dbf_live_log *log,
			  const u8 *data, int length)
{
	const struct dbf_ring_entry *entry = fixture_first(test, log);

	KUNIT_ASSERT_EQ(test, entry->size, roundup(length, log->info.buf_size));
	KUNIT_EXPECT_MEMEQ(test, entry->data, data, length);
	KUNIT_EXPECT_NULL(test, memchr_inv(entry->data + length, 0,
					   entry->size - length));
	dbf_log_flush(log, DEBUG_FLUSH_ALL);
}

static void lengths_known_when_compiling_pad_and_split(struct kunit *test)
{
	static const int buf_sizes[] = { 3, 4, 8, 9, 16, 24, 32, 33, 64, 100 };
	u8 *data = fixture_alloc(test, PAGE_SIZE);
	unsigned int i;

	for (i = 0; i < PAGE_SIZE; i++)
		data[i] = i % 255 + 1;
	for (i = 0; i < ARRAY_SIZE(buf_sizes); i++) {
		struct dbf_live_log *log =
			fixture_log(test, 1, 1, buf_sizes[i]);

		/* No slot is left with zeros that would pass for padding. */
		debug_event(&log->info, 0, data, PAGE_SIZE);
		dbf_log_flush(log, DEBUG_FLUSH_ALL);
#define TRY(length)                               \
	debug_event(&log->info, 0, data, length); \
	expect_padded(test, log, data, length)
		TRY(4);
		TRY(8);
		TRY(16);
		TRY(24);
		TRY(32);
		TRY(64);
#undef TRY
	}
}

static void level_filters_and_shows_in_the_logs_page(struct kunit *test)
{
	struct dbf_live_log *log = small_log(test, 1, 1);

	KUNIT_EXPECT_NOT_NULL(test, debug_text_event(&log->info, 3, "a"));
	KUNIT_EXPECT_NULL(test, debug_text_event(&log->info, 4, "b"));
	debug_set_level(&log->info, 6);
	KUNIT_EXPECT_NOT_NULL(test, debug_text_event(&log->info, 99, "c"));
	KUNIT_EXPECT_EQ(test, log->page->level, 6);
	debug_set_level(&log->info, DEBUG_OFF_LEVEL);
	KUNIT_EXPECT_NULL(test, debug_text_event(&log->info, -1, "d"));
	KUNIT_EXPECT_EQ(test, log->page->level, -1);
	EXPECT_LOG(log, "0:a 0:c");
}

static void exception_saves_the_entries_that_led_to_it(struct kunit *test)
{
	struct dbf_live_log *log = small_log(test, 1, 2);

	play(log, "abCdefgh");
	EXPECT_LOG(log, "0:a 0:b 0:C* 1:f 1:g 1:h");
}

static void exception_in_last_area_wraps_to_first(struct kunit *test)
{
	struct dbf_live_log *log = small_log(test, 1, 3);

	play(log, "ABCd");
	EXPECT_LOG(log, "0:A* 0:d 1:B* 2:C*");
}

static void exceptions_that_meet_in_one_area_move_on_once(struct kunit *test)
{
	struct dbf_live_log *log = small_log(test, 1, 4);
	struct dbf_area *area = log->active;

	play(log, "AB");
	dbf_log_leave_area(log, area);
	play(log, "c");
	EXPECT_LOG(log, "0:A* 1:B* 2:c");
}

static void totals_account_for_every_slot(struct kunit *test)
{
	struct dbf_live_log *log = small_log(test, 1, 2);
	struct dbf_log_totals totals;

	play(log, "ab");
	dbf_log_flush(log, 0);
	play(log, "cdeFghijk");
	totals = dbf_log_totals(log);
	EXPECT_LOG(log, "0:d 0:e 0:F* 1:i 1:j 1:k");
	KUNIT_EXPECT_EQ(test, totals.written, 11);
	KUNIT_EXPECT_EQ(test, totals.flushed, 2);
	KUNIT_EXPECT_EQ(test, totals.overwritten, 3);
}

static void data_longer_than_an_area_is_counted_as_cut(struct kunit *test)
{
	struct dbf_live_log *log = small_log(test, 1, 1);
	void *data = fixture_alloc(test, PAGE_SIZE);

	debug_event(&log->info, 0, data, 3 * THIRD);
	KUNIT_EXPECT_EQ(test, log->page->cut, 0);
	debug_event(&log->info, 0, data, 3 * THIRD + 1);
	KUNIT_EXPECT_EQ(test, log->page->cut, 1);
}

/* One call of each way through the write path. */
static debug_entry_t *log_somehow(debug_info_t *id, unsigned int way)
{
	char text[] = "text";

	switch (way) {
	case 0:
		return debug_int_event(id, 0, 1);
	case 1:
		return debug_event(id, 0, text, 3);
	case 2:
		return debug_int_exception(id, 0, 1);
	case 3:
		return debug_sprintf_event(id, 0, "%d", 1);
	case 4:
		return debug_sprintf_event(id, 0, "%s", text);
	default:
		return debug_sprintf_exception(id, 0, "%d", 1);
	}
}

#define WAYS 6

static void every_call_gives_way_to_a_dead_writer_and_counts(struct kunit *test)
{
	struct dbf_live_log *log = small_log(test, 1, 1);
	debug_info_t *id = &log->info;
	unsigned int way;

	slow_open(test, log->active->rings);
	for (way = 0; way < WAYS; way++) {
		KUNIT_EXPECT_NOT_NULL(test, log_somehow(id, way));
		KUNIT_EXPECT_NOT_NULL(test, log_somehow(id, way));
		KUNIT_EXPECT_NULL(test, log_somehow(id, way));
		KUNIT_EXPECT_EQ(test, log->page->dropped, way + 1);
	}
	dbf_log_reclaim(log);
	play(log, "abc");
	EXPECT_LOG(log, "0:a 0:b 0:c");
}

static void log_without_pages_takes_nothing_until_a_resize(struct kunit *test)
{
	struct dbf_live_log *log = small_log(test, 0, 2);
	unsigned int i;

	for (i = 0; i < 2 * WAYS; i++)
		KUNIT_EXPECT_NULL(test, log_somehow(&log->info, i / 2));
	dbf_log_flush(log, DEBUG_FLUSH_ALL);
	play(log, "a");
	EXPECT_LOG(log, "");
	KUNIT_ASSERT_EQ(test, dbf_log_resize(log, 1, true), 0);
	play(log, "b");
	EXPECT_LOG(log, "0:b");
}

static void resize_keeps_the_newest_entries_of_every_area(struct kunit *test)
{
	struct dbf_live_log *log = small_log(test, 2, 2);

	play(log, "abcDefgh");
	KUNIT_ASSERT_EQ(test, dbf_log_resize(log, 1, true), 0);
	EXPECT_LOG(log, "0:b 0:c 0:D* 1:f 1:g 1:h");
	KUNIT_ASSERT_EQ(test, dbf_log_resize(log, 3, true), 0);
	play(log, "i");
	EXPECT_LOG(log, "0:b 0:c 0:D* 1:f 1:g 1:h 1:i");
	KUNIT_EXPECT_EQ(test, dbf_log_totals(log).overwritten, 2);
}

static void resize_beyond_the_limit_changes_nothing(struct kunit *test)
{
	struct dbf_live_log *log = small_log(test, 1, 2);

	play(log, "A");
	KUNIT_EXPECT_EQ(test,
			dbf_log_resize(log, totalram_pages() / 8 + 1, false),
			-ENOMEM);
	KUNIT_EXPECT_EQ(test, dbf_log_resize(log, 1U << 31, false), -ENOMEM);
	play(log, "b");
	EXPECT_LOG(log, "0:A* 1:b");
	KUNIT_EXPECT_EQ(test, log->info.pages_per_area, 1);
}

/* A writer that is held up in a slot of the active area. */
struct held_writer {
	struct stall stall;
	struct dbf_live_log *log;
	struct dbf_area *area;
	struct slow_writer writer;
	bool is_exception;
	/* What a dump would find as the writer leaves. */
	bool saw_two_tables;
	bool saw_other_area;
};

static void enter_slot(struct stall *stall)
{
	struct held_writer *held = container_of(stall, typeof(*held), stall);

	held->area = READ_ONCE(held->log->active);
	held->writer = slow_reserve(held->area->rings);
	slow_claim(&held->writer);
}

static void leave_slot(struct stall *stall)
{
	struct held_writer *held = container_of(stall, typeof(*held), stall);
	const struct dbf_log_page *page = held->log->page;
	u64 next_table;

	held->saw_other_area = READ_ONCE(held->log->active) != held->area;
	/* Pairs with the exchange that moves the writers. */
	smp_rmb();
	next_table = READ_ONCE(page->next_table);
	held->saw_two_tables = next_table && next_table != page->table;
	slow_commit(&held->writer, 0, "held", 4);
	if (held->is_exception)
		dbf_log_leave_area(held->log, held->area);
}

static struct held_writer *
hold_writer(struct kunit *test, struct dbf_live_log *log, bool is_exception)
{
	struct held_writer *held = fixture_alloc(test, sizeof(*held));

	held->stall.enter = enter_slot;
	held->stall.leave = leave_slot;
	held->log = log;
	held->is_exception = is_exception;
	stall_begin(test, &held->stall);
	return held;
}

static void resize_waits_for_a_writer_and_keeps_its_entry(struct kunit *test)
{
	struct dbf_live_log *log = small_log(test, 1, 1);
	struct held_writer *held = hold_writer(test, log, false);

	play(log, "a");
	KUNIT_EXPECT_EQ(test, dbf_log_resize(log, 2, true), 0);
	KUNIT_EXPECT_TRUE(test, stall_was_waited_for(&held->stall));
	EXPECT_LOG(log, "0:held 0:a");
	/* While writers are in two generations, a dump finds both. */
	KUNIT_EXPECT_TRUE(test, held->saw_two_tables || !held->saw_other_area);
	KUNIT_EXPECT_EQ(test, log->page->next_table, 0);
}

static void exception_that_meets_a_resize_still_moves_on(struct kunit *test)
{
	struct dbf_live_log *log = small_log(test, 1, 3);
	struct held_writer *held = hold_writer(test, log, true);

	KUNIT_EXPECT_EQ(test, dbf_log_resize(log, 2, true), 0);
	KUNIT_EXPECT_TRUE(test, stall_was_waited_for(&held->stall));
	play(log, "a");
	EXPECT_LOG(log, "0:held 1:a");
}

static void close_waits_for_a_writer_and_admits_no_more(struct kunit *test)
{
	struct dbf_live_log *log = small_log(test, 1, 2);
	struct held_writer *held = hold_writer(test, log, true);

	dbf_log_close(log);
	KUNIT_EXPECT_TRUE(test, stall_was_waited_for(&held->stall));
	play(log, "aB");
	EXPECT_LOG(log, "0:held");
	KUNIT_EXPECT_TRUE(test, dbf_log_is_closed(log));
}

static void reclaim_waits_for_a_writer_that_is_alive(struct kunit *test)
{
	struct dbf_live_log *log = small_log(test, 1, 1);
	struct held_writer *held = hold_writer(test, log, false);

	dbf_log_reclaim(log);
	stall_was_waited_for(&held->stall);
	EXPECT_LOG(log, "0:held");
}

static void follower_waits_for_an_entry_that_is_under_way(struct kunit *test)
{
	struct dbf_live_log *log = small_log(test, 1, 1);
	struct held_writer *held = hold_writer(test, log, false);
	const u64 cursor = 0;
	struct dbf_snapshot *snapshot =
		dbf_snapshot_take(log, DBF_SNAPSHOT_FOLLOWER, &cursor);
	bool has_entry = snapshot &&
			 !IS_ERR_OR_NULL(dbf_snapshot_next(snapshot, NULL));

	stall_was_waited_for(&held->stall);
	dbf_snapshot_free(snapshot);
	KUNIT_EXPECT_TRUE(test, has_entry);
}

static void follower_passes_the_hole_of_a_dead_writer(struct kunit *test)
{
	struct dbf_live_log *log = small_log(test, 2, 1);
	struct dbf_snapshot *snapshot;
	const u64 cursor = 1;

	play(log, "a");
	slow_open(test, log->active->rings);
	play(log, "b");
	snapshot = fixture_snapshot(test, log, &cursor);
	KUNIT_EXPECT_EQ(test, snapshot->parts[0].first, 1);
	KUNIT_EXPECT_EQ(test, snapshot->parts[0].end, 3);
	KUNIT_EXPECT_EQ(test, fixture_next(test, snapshot)->sequence, 2);
}

static void snapshot_is_untouched_by_what_follows(struct kunit *test)
{
	struct dbf_live_log *log = small_log(test, 1, 1);
	struct dbf_snapshot *snapshot;

	play(log, "a");
	snapshot = fixture_snapshot(test, log, NULL);
	play(log, "bcd");
	KUNIT_ASSERT_EQ(test, dbf_log_resize(log, 0, false), 0);
	KUNIT_EXPECT_STREQ(test, (char *)fixture_next(test, snapshot)->data,
			   "a");
}

static void rings_per_cpu_take_bounded_memory(struct kunit *test)
{
	const unsigned int mib = SZ_1M / PAGE_SIZE;
	struct dbf_shape small = { .pages = 1, .nr_areas = 4 };
	struct dbf_shape large = { .pages = 2 * mib, .nr_areas = 4 };

	KUNIT_EXPECT_EQ(test, dbf_storage_rings_for_cpus(&small, 6), 6);
	KUNIT_EXPECT_EQ(test, dbf_storage_rings_for_cpus(&small, 256), 64);
	KUNIT_EXPECT_EQ(test, dbf_storage_rings_for_cpus(&large, 6), 6);
	KUNIT_EXPECT_EQ(test, dbf_storage_rings_for_cpus(&large, 256), 8);
}

/* The second call from a place takes another way than the first. */
static void any_number_of_arguments_prints_right(struct kunit *test)
{
	struct taken_message *message = fixture_alloc(test, sizeof(*message));
	const struct {
		unsigned int small : 3;
		u64 wide : 40;
	} bits = { 5, 1ULL << 36 };
	char name[] = "name";
	unsigned int round;

	for (round = 0; round < 4; round++) {
		struct dbf_live_log *log =
			fixture_log(test, 1, 1, round % 2 ? 16 : 64);

#define TRY(expected, ...)                                         \
	do {                                                       \
		debug_sprintf_event(&log->info, 0, __VA_ARGS__);   \
		fixture_take_message(test, log, message);          \
		KUNIT_EXPECT_STREQ(test, message->text, expected); \
	} while (0)
		TRY("none", "none");
		TRY("-1", "%d", -1);
		TRY("5 1000000000", "%u %llx", bits.small, (u64)bits.wide);
		TRY("a name 3", "%c %s %hhu", 'a', name, 3);
		TRY("1 2 3 4", "%d %d %d %d", 1, 2, 3, 4);
		TRY("1 na 3 4", "%d %.*s %d %d", 1, 2, name, 3, 4);
		TRY("1 2 3 4 5 6", "%d %d %d %d %d %d", 1, 2, 3, 4, 5, 6);
		TRY("1 2 3 4 5 6e 61", "%d %d %d %d %d %2ph", 1, 2, 3, 4, 5,
		    name);
		TRY("1 2 3 4 5 6 name", "%d %d %d %d %d %d %s", 1, 2, 3, 4, 5,
		    6, name);
#undef TRY
	}
}

static void *follow(struct kunit *test, const struct dbf_live_log *log,
		    u64 link, enum dbf_page_kind kind, u32 index)
{
	struct dbf_page_header *header = phys_to_virt(link);

	KUNIT_ASSERT_NE(test, link, 0);
	KUNIT_ASSERT_EQ(test, header->magic, DBF_PAGE_MAGIC);
	KUNIT_ASSERT_EQ(test, header->self, link);
	KUNIT_ASSERT_EQ(test, header->kind, kind);
	KUNIT_ASSERT_EQ(test, header->owner, dbf_log_id(log));
	KUNIT_ASSERT_EQ(test, header->generation, 1);
	KUNIT_ASSERT_EQ(test, header->index, index);
	return header;
}

static void links_lead_to_pages_that_describe_themselves(struct kunit *test)
{
	const u32 per_page = (PAGE_SIZE - sizeof(struct dbf_table_page)) / 8;
	const u32 areas = 200,
		  first = areas * sizeof(struct dbf_ring_counters) / 8;
	struct dbf_live_log *log = fixture_log(test, 0, areas, 12);
	struct dbf_table_page *table = NULL;
	struct dbf_page_header *page;
	u32 cell;

	KUNIT_ASSERT_EQ(test, dbf_log_resize(log, 2, false), 0);
	for (cell = 0; cell < first + 2 * areas; cell++) {
		if (cell % per_page == 0)
			table = follow(test, log,
				       table ? table->next : log->page->table,
				       DBF_PAGE_TABLE, cell / per_page);
		if (cell < first)
			continue;
		page = follow(test, log, table->cells[cell % per_page],
			      DBF_PAGE_ENTRIES, (cell - first) % 2);
		KUNIT_ASSERT_EQ(test, page->layout,
				DBF_LAYOUT(12, (cell - first) / 2));
	}
	KUNIT_EXPECT_EQ(test, table->next, 0);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(entry_records_time_level_and_cpu),
	KUNIT_CASE(lengths_known_when_compiling_pad_and_split),
	KUNIT_CASE(level_filters_and_shows_in_the_logs_page),
	KUNIT_CASE(exception_saves_the_entries_that_led_to_it),
	KUNIT_CASE(exception_in_last_area_wraps_to_first),
	KUNIT_CASE(exceptions_that_meet_in_one_area_move_on_once),
	KUNIT_CASE(totals_account_for_every_slot),
	KUNIT_CASE(data_longer_than_an_area_is_counted_as_cut),
	KUNIT_CASE(every_call_gives_way_to_a_dead_writer_and_counts),
	KUNIT_CASE(log_without_pages_takes_nothing_until_a_resize),
	KUNIT_CASE(resize_keeps_the_newest_entries_of_every_area),
	KUNIT_CASE(resize_beyond_the_limit_changes_nothing),
	KUNIT_CASE(resize_waits_for_a_writer_and_keeps_its_entry),
	KUNIT_CASE(exception_that_meets_a_resize_still_moves_on),
	KUNIT_CASE(close_waits_for_a_writer_and_admits_no_more),
	KUNIT_CASE(reclaim_waits_for_a_writer_that_is_alive),
	KUNIT_CASE(follower_waits_for_an_entry_that_is_under_way),
	KUNIT_CASE(follower_passes_the_hole_of_a_dead_writer),
	KUNIT_CASE(snapshot_is_untouched_by_what_follows),
	KUNIT_CASE(rings_per_cpu_take_bounded_memory),
	KUNIT_CASE(any_number_of_arguments_prints_right),
	KUNIT_CASE(links_lead_to_pages_that_describe_themselves),
	{},
};

static struct kunit_suite suite = {
	.name = "dbf_log",
	.init = fixture_start,
	.test_cases = cases,
};
kunit_test_suite(suite);
