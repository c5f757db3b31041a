// SPDX-License-Identifier: GPL-2.0
/* One area, mostly of four slots of four bytes on two pages. */

#include "fixture.h"
#include "stall.h"

#define BUF_SIZE 4
#define ROOM 64
#define LAPS (1ULL << (32 - DBF_SLOT_LAP_SHIFT))

#define EXPECT_RING(ring, expected) \
	KUNIT_EXPECT_STREQ(test, contents(test, ring), expected)

static struct dbf_ring *four_slots(struct kunit *test)
{
	return fixture_ring(test, 2, 2, BUF_SIZE);
}

static struct dbf_ring_entry *new_entry(struct kunit *test)
{
	return fixture_alloc(test, sizeof(struct dbf_ring_entry) + ROOM);
}

static enum dbf_ring_result put(struct dbf_ring *ring, const char *text)
{
	return dbf_ring_write(ring, 0, 0, 0, text, strlen(text));
}

/* An entry for each letter. */
static void put_each(struct dbf_ring *ring, const char *letters)
{
	for (; *letters; letters++)
		dbf_ring_write(ring, 0, 0, 0, letters, 1);
}

static void finish(struct slow_writer *writer, const char *text)
{
	slow_commit(writer, 0, text, strlen(text));
}

/* The texts of the entries from the oldest on, and a '-' for each lost slot. */
static const char *contents(struct kunit *test, const struct dbf_ring *ring)
{
	struct dbf_range range = dbf_ring_window(ring);
	char *text = (char *)fixture_alloc(test, 4 * ROOM) + 4 * ROOM - 1;
	struct dbf_ring_entry *entry = new_entry(test);

	while (range.end > range.start) {
		u32 slots = dbf_ring_entry_before(ring, range.start, range.end);
		const char *word = "-";
		size_t length = 1;

		range.end -= slots ?: 1;
		if (slots) {
			KUNIT_ASSERT_TRUE(test,
					  dbf_ring_read(ring, range.end, slots,
							entry, ROOM));
			word = entry->data;
			length = strnlen(word, entry->size);
		}
		*--text = ' ';
		text -= length;
		memcpy(text, word, length);
	}
	return strim(text);
}

static struct dbf_ring_entry *newest(struct kunit *test,
				     const struct dbf_ring *ring)
{
	struct dbf_range range = dbf_ring_window(ring);
	u32 slots = dbf_ring_entry_before(ring, range.start, range.end);
	struct dbf_ring_entry *entry = new_entry(test);

	KUNIT_ASSERT_NE(test, slots, 0);
	KUNIT_ASSERT_TRUE(test, dbf_ring_read(ring, range.end - slots, slots,
					      entry, ROOM));
	return entry;
}

/* A ring whose next writer gets the first slot of @lap. */
static struct dbf_ring *four_slots_at(struct kunit *test, u64 lap)
{
	struct dbf_ring *ring = four_slots(test);

	ring->counters->head = (lap - 1) * ring->nr_slots;
	put_each(ring, "....");
	dbf_ring_flush(ring);
	return ring;
}

static void entry_keeps_its_source_time_and_flags(struct kunit *test)
{
	const u32 flags = DBF_SLOT_MESSAGE | DBF_SLOT_EXCEPTION;
	struct dbf_ring *ring = four_slots(test);
	struct dbf_ring_entry *entry;

	EXPECT_RING(ring, "");
	put(ring, "a");
	dbf_ring_write(ring, 0xfedcba98, 0x8877665544332211, flags, "data", 4);
	entry = newest(test, ring);
	KUNIT_EXPECT_EQ(test, entry->sequence, 1);
	KUNIT_EXPECT_EQ(test, entry->source, 0xfedcba98);
	KUNIT_EXPECT_EQ(test, entry->stamp, 0x8877665544332211);
	KUNIT_EXPECT_EQ(test, entry->flags & (flags | DBF_SLOT_CUT), flags);
	EXPECT_RING(ring, "a data");
}

static void short_data_is_padded_with_zeros(struct kunit *test)
{
	struct dbf_ring *ring = four_slots(test);

	put(ring, "xxxxxxxxxxxxxxxx");
	put(ring, "abcde");
	KUNIT_EXPECT_MEMEQ(test, newest(test, ring)->data, "abcde\0\0", 8);
	put(ring, "");
	KUNIT_EXPECT_EQ(test, newest(test, ring)->slots, 1);
	KUNIT_EXPECT_MEMEQ(test, newest(test, ring)->data, "\0\0\0", 4);
}

static void data_of_every_length_is_copied_exactly(struct kunit *test)
{
	const u32 most = 20 * sizeof(long);
	struct dbf_ring *ring = fixture_ring(test, 1, 1, most);
	struct dbf_ring_entry *entry =
		fixture_alloc(test, sizeof(*entry) + most);
	u8 *data = fixture_alloc(test, most);
	u32 length, i;

	/* Each ends where KASAN sees a read beyond it. */
	for (length = most; length; length--, data++) {
		for (i = 0; i < length; i++)
			data[i] = i + 1;
		dbf_ring_write(ring, 0, 0, 0, data, length);
		KUNIT_ASSERT_TRUE(test, dbf_ring_read(ring, most - length, 1,
						      entry, most));
		KUNIT_ASSERT_MEMEQ(test, entry->data, data, length);
		KUNIT_ASSERT_NULL(test, memchr_inv(entry->data + length, 0,
						   most - length));
	}
}

static void full_ring_overwrites_its_oldest_entries(struct kunit *test)
{
	struct dbf_ring *ring = four_slots(test);

	put_each(ring, "abcd");
	EXPECT_RING(ring, "a b c d");
	put_each(ring, "efghi");
	EXPECT_RING(ring, "f g h i");
	KUNIT_EXPECT_EQ(test, dbf_ring_window(ring).start, 5);
}

static void split_entry_crosses_pages_and_the_end(struct kunit *test)
{
	struct dbf_ring *ring = four_slots(test);

	put_each(ring, "abc");
	KUNIT_EXPECT_EQ(test, put(ring, "1111222233334444"), DBF_RING_WRITTEN);
	EXPECT_RING(ring, "1111222233334444");
}

static void data_longer_than_the_ring_is_cut_and_marked(struct kunit *test)
{
	struct dbf_ring *ring = four_slots(test);

	KUNIT_EXPECT_EQ(test, put(ring, "11112222333344445"), DBF_RING_CUT);
	EXPECT_RING(ring, "1111222233334444");
	KUNIT_EXPECT_TRUE(test, newest(test, ring)->flags & DBF_SLOT_CUT);
	KUNIT_EXPECT_EQ(test, dbf_ring_end(ring), 4);
}

static void reader_gets_no_more_than_it_has_room_for(struct kunit *test)
{
	struct dbf_ring *ring = four_slots(test);
	struct dbf_ring_entry *entry = new_entry(test);

	put(ring, "111122223333");
	KUNIT_ASSERT_TRUE(test, dbf_ring_read(ring, 0, 3, entry, 6));
	KUNIT_EXPECT_EQ(test, entry->size, 6);
	KUNIT_EXPECT_STREQ(test, (char *)entry->data, "111122");
}

static void half_overwritten_split_entry_is_lost_whole(struct kunit *test)
{
	struct dbf_ring *ring = four_slots(test);

	put(ring, "111122223333");
	put(ring, "a");
	EXPECT_RING(ring, "111122223333 a");
	put(ring, "b");
	EXPECT_RING(ring, "- - a b");
	/* Also for a reader that looked at the head before the overwrite. */
	KUNIT_EXPECT_EQ(test, dbf_ring_entry_before(ring, 0, 3), 0);
}

static void entry_overwritten_after_it_was_found_is_refused(struct kunit *test)
{
	struct dbf_ring *ring = four_slots(test);
	struct dbf_ring_entry *entry = new_entry(test);

	put(ring, "11112222");
	put_each(ring, "ab");
	KUNIT_ASSERT_EQ(test, dbf_ring_entry_before(ring, 0, 2), 2);
	slow_open(test, ring);
	KUNIT_EXPECT_FALSE(test, dbf_ring_read(ring, 0, 2, entry, ROOM));
}

static void entry_of_the_same_shape_a_lap_later_is_refused(struct kunit *test)
{
	struct dbf_ring *ring = four_slots(test);

	put_each(ring, "abcde");
	KUNIT_EXPECT_FALSE(test,
			   dbf_ring_read(ring, 0, 1, new_entry(test), ROOM));
}

static void unfinished_entry_is_pending_and_not_shown(struct kunit *test)
{
	struct dbf_ring *ring = four_slots(test);
	struct slow_writer writer;

	put_each(ring, "abcd");
	writer = slow_reserve(ring);
	put(ring, "e");
	EXPECT_RING(ring, "c d - e");
	KUNIT_EXPECT_TRUE(test, dbf_ring_pending(ring, 4));
	KUNIT_ASSERT_TRUE(test, slow_claim(&writer));
	EXPECT_RING(ring, "c d - e");
	KUNIT_EXPECT_TRUE(test, dbf_ring_pending(ring, 4));
	finish(&writer, "late");
	EXPECT_RING(ring, "c d late e");
	KUNIT_EXPECT_FALSE(test, dbf_ring_pending(ring, 4));
}

static void writer_stalled_for_almost_a_lap_keeps_its_slot(struct kunit *test)
{
	struct dbf_ring *ring = four_slots(test);
	struct slow_writer writer;

	/* A slot that the lap before left unused takes the slow way. */
	slow_reserve(ring);
	put_each(ring, "abc");
	writer = slow_reserve(ring);
	put_each(ring, "def");
	KUNIT_ASSERT_TRUE(test, slow_claim(&writer));
	finish(&writer, "late");
	EXPECT_RING(ring, "late d e f");
}

static void stall_before_the_claim(struct kunit *test, struct dbf_ring *ring)
{
	struct slow_writer writer = slow_reserve(ring);

	put_each(ring, "abcd");
	KUNIT_EXPECT_FALSE(test, slow_claim(&writer));
	EXPECT_RING(ring, "a b c d");
}

static void stall_inside_the_slot(struct kunit *test, struct dbf_ring *ring)
{
	struct slow_writer writer = slow_open(test, ring);
	u64 sequence = dbf_ring_end(ring) - 1;

	put_each(ring, "abc");
	KUNIT_EXPECT_EQ(test, put(ring, "d"), DBF_RING_DROPPED);
	KUNIT_EXPECT_FALSE(test, dbf_ring_pending(ring, sequence));
	finish(&writer, "late");
	EXPECT_RING(ring, "a b c -");
	put_each(ring, "efgh");
	EXPECT_RING(ring, "e f g h");
}

static void writer_stalled_for_a_lap_gives_way(struct kunit *test)
{
	stall_before_the_claim(test, four_slots(test));
}

static void writer_stalled_in_its_slot_is_given_way_to(struct kunit *test)
{
	stall_inside_the_slot(test, four_slots(test));
}

static void split_entry_that_meets_a_busy_slot_is_lost_whole(struct kunit *test)
{
	struct dbf_ring *ring = four_slots(test);
	struct slow_writer writer = slow_open(test, ring);

	put_each(ring, "ab");
	KUNIT_EXPECT_EQ(test, put(ring, "111122223333"), DBF_RING_DROPPED);
	finish(&writer, "late");
	put(ring, "c");
	EXPECT_RING(ring, "- - - c");
	put(ring, "444455556666");
	EXPECT_RING(ring, "c 444455556666");
}

static void split_entry_within_a_page_claims_each_slot(struct kunit *test)
{
	struct dbf_ring *ring = fixture_ring(test, 1, 4, BUF_SIZE);
	struct slow_writer writer;

	put_each(ring, "ab");
	writer = slow_open(test, ring);
	put_each(ring, "cd");
	KUNIT_EXPECT_EQ(test, put(ring, "111122223333"), DBF_RING_DROPPED);
	finish(&writer, "late");
	EXPECT_RING(ring, "d - - -");

	/* Its middle slot has now missed a lap, and so has the last. */
	put(ring, "e");
	KUNIT_EXPECT_EQ(test, put(ring, "444455556666"), DBF_RING_WRITTEN);
	EXPECT_RING(ring, "e 444455556666");
}

static void entries_stay_in_order_as_counters_wrap(struct kunit *test)
{
	/* Where the lap wraps, where it changes sign, and 32 bits of position. */
	static const u64 laps[] = { LAPS, LAPS / 2, 2 * LAPS,
				    (1ULL << 32) / 4 };
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(laps); i++) {
		struct dbf_ring *ring = four_slots_at(test, laps[i] - 1);

		put_each(ring, "abc");
		put(ring, "11112222");
		EXPECT_RING(ring, "b c 11112222");
		put_each(ring, "defg");
		EXPECT_RING(ring, "d e f g");
	}
}

static void stalled_writers_do_no_harm_as_the_lap_wraps(struct kunit *test)
{
	u64 lap;

	for (lap = LAPS - 2; lap <= LAPS + 1; lap++) {
		stall_before_the_claim(test, four_slots_at(test, lap));
		stall_inside_the_slot(test, four_slots_at(test, lap));
	}
}

static void nobody_is_left(void)
{
}

static void dead_writer_costs_a_slot_until_it_is_reclaimed(struct kunit *test)
{
	struct dbf_ring *ring = four_slots(test);

	put(ring, "a");
	memcpy(slow_open(test, ring).slot->data, "ha", 2);
	put_each(ring, "bc");
	EXPECT_RING(ring, "a - b c");
	put_each(ring, "defghijk");
	EXPECT_RING(ring, "h - j k");

	dbf_ring_reclaim(ring, nobody_is_left);
	EXPECT_RING(ring, "h - j k");
	put_each(ring, "lmno");
	EXPECT_RING(ring, "l m n o");
}

static void reclaimed_slot_is_not_shown(struct kunit *test)
{
	struct dbf_ring *ring = four_slots(test);

	memcpy(slow_open(test, ring).slot->data, "ha", 2);
	dbf_ring_reclaim(ring, nobody_is_left);
	EXPECT_RING(ring, "-");
}

static struct slow_writer survivor;

static void survivor_finishes(void)
{
	finish(&survivor, "live");
}

static void reclaim_spares_a_writer_that_is_alive(struct kunit *test)
{
	struct dbf_ring *ring = four_slots(test);

	survivor = slow_open(test, ring);
	dbf_ring_reclaim(ring, survivor_finishes);
	EXPECT_RING(ring, "live");
}

static void flush_hides_all_that_was_begun_before_it(struct kunit *test)
{
	struct dbf_ring *ring = four_slots(test);
	struct slow_writer writer;

	put(ring, "a");
	writer = slow_open(test, ring);
	dbf_ring_flush(ring);
	finish(&writer, "late");
	put(ring, "b");
	EXPECT_RING(ring, "b");
	KUNIT_EXPECT_EQ(test, newest(test, ring)->sequence, 2);
}

static void successor_puts_old_entries_before_new_ones(struct kunit *test)
{
	struct dbf_ring *old = four_slots(test);
	struct dbf_ring *ring = fixture_ring(test, 3, 3, BUF_SIZE);

	put_each(old, "abcd");
	put(old, "11112222");
	put_each(ring, "xy");
	dbf_ring_succeed(ring, old, true);
	EXPECT_RING(ring, "c d 11112222 x y");
	KUNIT_EXPECT_EQ(test, newest(test, ring)->sequence, 7);
}

static void successor_never_overwrites_a_new_entry(struct kunit *test)
{
	struct dbf_ring *old = four_slots(test), *ring = four_slots(test);
	struct slow_writer writer;

	put_each(old, "abcd");
	put(ring, "x");
	writer = slow_open(test, ring);
	dbf_ring_succeed(ring, old, true);
	finish(&writer, "y");
	EXPECT_RING(ring, "c d x y");
}

static void smaller_successor_keeps_no_half_entry(struct kunit *test)
{
	struct dbf_ring *old = four_slots(test);
	struct dbf_ring *ring = fixture_ring(test, 1, 2, BUF_SIZE);

	put(old, "111122223333");
	put(old, "a");
	dbf_ring_succeed(ring, old, true);
	EXPECT_RING(ring, "- a");
}

static void sequence_goes_on_through_a_ring_without_pages(struct kunit *test)
{
	struct dbf_ring *old = four_slots(test), *ring = four_slots(test);
	struct dbf_ring *none = fixture_ring(test, 0, 2, BUF_SIZE);

	put_each(old, "abc");
	dbf_ring_succeed(none, old, true);
	EXPECT_RING(none, "");
	dbf_ring_succeed(ring, none, true);
	put(ring, "d");
	EXPECT_RING(ring, "d");
	KUNIT_EXPECT_EQ(test, newest(test, ring)->sequence, 3);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(entry_keeps_its_source_time_and_flags),
	KUNIT_CASE(short_data_is_padded_with_zeros),
	KUNIT_CASE(data_of_every_length_is_copied_exactly),
	KUNIT_CASE(full_ring_overwrites_its_oldest_entries),
	KUNIT_CASE(split_entry_crosses_pages_and_the_end),
	KUNIT_CASE(data_longer_than_the_ring_is_cut_and_marked),
	KUNIT_CASE(reader_gets_no_more_than_it_has_room_for),
	KUNIT_CASE(half_overwritten_split_entry_is_lost_whole),
	KUNIT_CASE(entry_overwritten_after_it_was_found_is_refused),
	KUNIT_CASE(entry_of_the_same_shape_a_lap_later_is_refused),
	KUNIT_CASE(unfinished_entry_is_pending_and_not_shown),
	KUNIT_CASE(writer_stalled_for_almost_a_lap_keeps_its_slot),
	KUNIT_CASE(writer_stalled_for_a_lap_gives_way),
	KUNIT_CASE(writer_stalled_in_its_slot_is_given_way_to),
	KUNIT_CASE(split_entry_that_meets_a_busy_slot_is_lost_whole),
	KUNIT_CASE(split_entry_within_a_page_claims_each_slot),
	KUNIT_CASE(entries_stay_in_order_as_counters_wrap),
	KUNIT_CASE(stalled_writers_do_no_harm_as_the_lap_wraps),
	KUNIT_CASE(dead_writer_costs_a_slot_until_it_is_reclaimed),
	KUNIT_CASE(reclaimed_slot_is_not_shown),
	KUNIT_CASE(reclaim_spares_a_writer_that_is_alive),
	KUNIT_CASE(flush_hides_all_that_was_begun_before_it),
	KUNIT_CASE(successor_puts_old_entries_before_new_ones),
	KUNIT_CASE(successor_never_overwrites_a_new_entry),
	KUNIT_CASE(smaller_successor_keeps_no_half_entry),
	KUNIT_CASE(sequence_goes_on_through_a_ring_without_pages),
	{},
};

static struct kunit_suite suite = {
	.name = "dbf_ring",
	.test_cases = cases,
};
kunit_test_suite(suite);
