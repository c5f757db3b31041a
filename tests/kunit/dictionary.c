// SPDX-License-Identifier: GPL-2.0
/* The dictionary, its index and its arena. */

#include <linux/delay.h>

#include "base/anchor.h"
#include "fixture.h"
#include "message/dictionary.h"
#include "stall.h"

/* Addresses that have no symbol. */
#define NOWHERE(i) (0x10000UL + 5 * (i))
#define GROWTH_TIMEOUT (60 * HZ)

static u32 add_caller(unsigned long address)
{
	guard(preempt)();
	return DBF_SOURCE_CALLER(
		dbf_dictionary_add_call(
			&(struct dbf_call){ .address = address })
			.source);
}

static u32 add_constant(const char *text)
{
	static struct module owner;

	owner.mem[MOD_RODATA].base = (void *)text;
	owner.mem[MOD_RODATA].size = 1;
	guard(preempt)();
	return dbf_dictionary_add_constant(text, &owner).id;
}

/* Writers that outrun the dictionary's growth get 0 until it has caught up. */
static u32 add_caller_patiently(struct kunit *test, unsigned long address)
{
	unsigned long end = jiffies + GROWTH_TIMEOUT;
	u32 id;

	while (!(id = add_caller(address)) && time_before(jiffies, end))
		msleep(20);
	KUNIT_ASSERT_NE(test, id, 0);
	return id;
}

static const char *text_of(u32 id)
{
	return id ? dbf_dictionary_text(id)->bytes : "(none)";
}

static void caller_is_named_by_function_offset_and_module(struct kunit *test)
{
	unsigned long address = (unsigned long)fixture_alloc + 0x1a;
	const struct dbf_caller *caller =
		dbf_dictionary_caller(add_caller(address));

	KUNIT_EXPECT_EQ(test, caller->address, address);
	KUNIT_EXPECT_STREQ(test, text_of(caller->name),
			   "fixture_alloc+0x1a [dbf_kunit]");
}

static void caller_without_a_symbol_keeps_its_address(struct kunit *test)
{
	const struct dbf_caller *caller =
		dbf_dictionary_caller(add_caller(NOWHERE(1)));

	KUNIT_EXPECT_EQ(test, caller->address, NOWHERE(1));
	KUNIT_EXPECT_EQ(test, caller->name, 0);
}

static void known_address_adds_nothing(struct kunit *test)
{
	static const char text[] = "text";
	u32 caller = add_caller(NOWHERE(1)), constant = add_constant(text);
	size_t size = dbf_dictionary_size();

	KUNIT_EXPECT_EQ(test, add_caller(NOWHERE(1)), caller);
	KUNIT_EXPECT_EQ(test, add_constant(text), constant);
	KUNIT_EXPECT_EQ(test, dbf_dictionary_size(), size);
}

static void equal_text_is_stored_once(struct kunit *test)
{
	static const char texts[] = "same\0same\0sam";
	u32 id = add_constant(texts);

	KUNIT_EXPECT_STREQ(test, text_of(id), "same");
	KUNIT_EXPECT_EQ(test, add_constant(texts + 5), id);
	KUNIT_EXPECT_STREQ(test, text_of(add_constant(texts + 10)), "sam");
}

static void reused_address_gets_its_new_text(struct kunit *test)
{
	char *rodata = fixture_alloc(test, 8);
	struct module *owner = fixture_module(test, rodata, 8);
	u32 old_id;
	size_t size;

	strscpy(rodata, "old", 8);
	old_id = add_constant(rodata);
	strscpy(rodata, "new", 8);
	fixture_announce(owner);
	KUNIT_EXPECT_STREQ(test, text_of(add_constant(rodata)), "new");
	KUNIT_EXPECT_STREQ(test, text_of(old_id), "old");

	size = dbf_dictionary_size();
	strscpy(rodata, "old", 8);
	fixture_announce(owner);
	KUNIT_EXPECT_EQ(test, add_constant(rodata), old_id);
	KUNIT_EXPECT_EQ(test, dbf_dictionary_size(), size);
}

static void text_that_fits_no_page_is_refused(struct kunit *test)
{
	char *text = fixture_alloc(test, PAGE_SIZE + 1);

	memset(text, 'x', PAGE_SIZE);
	KUNIT_EXPECT_EQ(test, add_constant(text), 0);
	text += PAGE_SIZE - 4000;
	KUNIT_EXPECT_STREQ(test, text_of(add_constant(text)), text);
}

static void only_its_owners_read_only_data_is_constant(struct kunit *test)
{
	static char variable[] = "data";
	char on_stack[] = "stack";

	KUNIT_EXPECT_TRUE(test, dbf_is_constant(THIS_MODULE, "literal"));
	KUNIT_EXPECT_TRUE(test, dbf_is_constant(THIS_MODULE, __func__));
	KUNIT_EXPECT_FALSE(test, dbf_is_constant(THIS_MODULE, variable));
	KUNIT_EXPECT_FALSE(test, dbf_is_constant(THIS_MODULE, on_stack));
	KUNIT_EXPECT_FALSE(test, dbf_is_constant(THIS_MODULE, hex_asc));
	KUNIT_EXPECT_FALSE(test, dbf_is_constant(THIS_MODULE, NULL));
	KUNIT_EXPECT_FALSE(test, dbf_is_constant(NULL, "literal"));
}

static void ids_stay_the_same_as_the_dictionary_grows(struct kunit *test)
{
	const unsigned int count = 5000;
	u32 *ids = fixture_alloc(test, count * sizeof(*ids));
	unsigned int i;

	for (i = 0; i < count; i++)
		ids[i] = add_caller_patiently(test, NOWHERE(i));
	for (i = 0; i < count; i++)
		KUNIT_ASSERT_EQ(test, dbf_dictionary_caller(ids[i])->address,
				NOWHERE(i));
	KUNIT_EXPECT_EQ(test, add_caller(NOWHERE(0)), ids[0]);
}

static void room_for_sites_adds_up_and_is_given_back(struct kunit *test)
{
	u32 empty = dbf_texts.size, for_one, for_two;
	unsigned int loads;

	dbf_dictionary_expect(1000);
	for_one = dbf_texts.size;
	dbf_dictionary_expect(1000);
	for_two = dbf_texts.size;
	KUNIT_EXPECT_GT(test, for_one, empty);
	KUNIT_EXPECT_GT(test, for_two, for_one);
	for (loads = 0; loads < 10; loads++) {
		dbf_dictionary_expect(-1000);
		dbf_dictionary_expect(1000);
	}
	KUNIT_EXPECT_EQ(test, dbf_texts.size, for_two);
}

static const struct dbf_caller *first_caller(struct kunit *test,
					     struct dbf_live_log *log)
{
	return dbf_dictionary_caller(
		DBF_SOURCE_CALLER(fixture_first(test, log)->source));
}

static void full_arena_loses_names_but_no_message(struct kunit *test)
{
	struct taken_message *message = fixture_alloc(test, sizeof(*message));
	struct dbf_live_log *log = fixture_log(test, 1, 1, 32);
	static const char known[] = "known %s";

	add_constant(known);
	dbf_texts.max_size = dbf_texts.size;
	while (dbf_arena_alloc(&dbf_texts, 4))
		;

	debug_sprintf_event(&log->info, 0, "new %s %d", "format", 1);
	KUNIT_EXPECT_NE(test, first_caller(test, log)->address, 0);
	KUNIT_EXPECT_EQ(test, first_caller(test, log)->name, 0);
	fixture_take_message(test, log, message);
	KUNIT_EXPECT_STREQ(test, message->text, "new format 1");
	KUNIT_EXPECT_TRUE(test, dbf_anchor->shortages & DBF_SHORT_OF_TEXTS);
	KUNIT_EXPECT_TRUE(test, message->was_rendered_at_the_call);

	debug_sprintf_event(&log->info, 0, known, "format, new string");
	fixture_take_message(test, log, message);
	KUNIT_EXPECT_STREQ(test, message->text, "known format, new string");
	KUNIT_EXPECT_FALSE(test, message->was_rendered_at_the_call);
}

static void fill_index(struct dbf_index *index)
{
	u32 i;

	for (i = 0; !dbf_index_is_full(index); i++)
		dbf_index_add(index, NOWHERE(i), NULL,
			      (struct dbf_index_value){ .id = i, .plan = ~i });
}

static void full_index_counts_unknown_callers_and_recovers(struct kunit *test)
{
	struct taken_message *message = fixture_alloc(test, sizeof(*message));
	struct dbf_live_log *log = fixture_log(test, 1, 1, 32);

	/* The request for growth is an interrupt. */
	local_irq_disable();
	fill_index(&dbf_addresses);
	debug_sprintf_event(&log->info, 0, "no %s for %d", "room", 1);
	local_irq_enable();

	KUNIT_EXPECT_EQ(test, log->page->unknown_callers, 1);
	KUNIT_EXPECT_EQ(test, first_caller(test, log)->address, 0);
	fixture_take_message(test, log, message);
	KUNIT_EXPECT_STREQ(test, message->text, "no room for 1");

	add_caller_patiently(test, NOWHERE(-1));
	debug_sprintf_event(&log->info, 0, "room again");
	KUNIT_EXPECT_EQ(test, log->page->unknown_callers, 1);
	KUNIT_EXPECT_NE(test, first_caller(test, log)->name, 0);
}

static void caller_ids_run_out_rather_than_wrap(struct kunit *test)
{
	const u32 last = DBF_SOURCE_CALLER(U32_MAX);
	struct dbf_live_log *log = fixture_log(test, 1, 1, 8);
	u32 i = 0;

	while (add_caller_patiently(test, NOWHERE(i)) < last)
		i++;
	KUNIT_EXPECT_EQ(test, dbf_dictionary_caller(last)->address, NOWHERE(i));
	KUNIT_EXPECT_EQ(test, add_caller(NOWHERE(i + 1)), 0);

	debug_text_event(&log->info, 0, "kept");
	KUNIT_EXPECT_STREQ(test, fixture_entries(test, log), "0:kept");
	KUNIT_EXPECT_EQ(test, first_caller(test, log)->address, 0);
	KUNIT_EXPECT_EQ(test, log->page->unknown_callers, 1);
	KUNIT_EXPECT_TRUE(test, dbf_anchor->shortages & DBF_SHORT_OF_CALLERS);
}

KUNIT_DEFINE_ACTION_WRAPPER(destroy_index, dbf_index_destroy,
			    struct dbf_index *);

static struct dbf_index *full_index(struct kunit *test)
{
	struct dbf_index *index = fixture_alloc(test, sizeof(*index));

	KUNIT_ASSERT_EQ(test, dbf_index_make_room(index, 0), 0);
	KUNIT_ASSERT_EQ(
		test, kunit_add_action_or_reset(test, destroy_index, index), 0);
	fill_index(index);
	return index;
}

static bool has_key(const struct dbf_index *index, u32 i)
{
	const struct dbf_index_value *value;

	return dbf_index_find(index, NOWHERE(i), NULL, true, &value) &&
	       value->id == i && value->plan == ~i;
}

static void full_index_takes_no_key_and_loses_none(struct kunit *test)
{
	struct dbf_index *index = full_index(test);
	u32 keys = atomic_read(&index->table->used), i;

	dbf_index_add(index, NOWHERE(keys), NULL,
		      (struct dbf_index_value){ .id = keys, .plan = ~keys });
	KUNIT_EXPECT_FALSE(test, has_key(index, keys));
	for (i = 0; i < keys; i++)
		KUNIT_ASSERT_TRUE(test, has_key(index, i));
}

static bool is_odd(unsigned long key, void *unused)
{
	return key & 1;
}

static void dropped_keys_hide_no_others_and_stay_gone(struct kunit *test)
{
	struct dbf_index *index = full_index(test);
	u32 keys = atomic_read(&index->table->used), i;

	dbf_index_drop(index, is_odd, NULL);
	for (i = 0; i < keys; i++)
		KUNIT_ASSERT_EQ(test, has_key(index, i), !(NOWHERE(i) & 1));
	KUNIT_ASSERT_EQ(test, dbf_index_make_room(index, 0), 0);
	KUNIT_EXPECT_FALSE(test, dbf_index_is_low(index));
	for (i = 0; i < keys; i++)
		KUNIT_ASSERT_EQ(test, has_key(index, i), !(NOWHERE(i) & 1));
}

static void old_table_is_freed_only_behind_its_writers(struct kunit *test)
{
	struct dbf_index *index = full_index(test);
	struct stall stall = {};

	stall_begin(test, &stall);
	KUNIT_EXPECT_EQ(test, dbf_index_make_room(index, 0), 0);
	dbf_index_free_retired(index);
	KUNIT_EXPECT_TRUE(test, stall_was_waited_for(&stall));
}

static void loading_a_module_waits_for_no_other_cpu(struct kunit *test)
{
	static char text[] = "gone";
	struct module *coming = fixture_module(test, text, sizeof(text));
	const struct dbf_index_table *before = dbf_addresses.table;
	struct stall stall = { .ms = 10 * MSEC_PER_SEC };

	dbf_index_add(&dbf_addresses, (unsigned long)text, NULL,
		      (struct dbf_index_value){});
	stall_begin(test, &stall);
	fixture_announce(coming);
	KUNIT_EXPECT_FALSE(test, stall_was_waited_for(&stall));
	KUNIT_EXPECT_PTR_NE(test, dbf_addresses.table, before);
}

KUNIT_DEFINE_ACTION_WRAPPER(destroy_heap, dbf_arena_destroy,
			    struct dbf_arena *);

static void records_avoid_headers_page_ends_and_each_other(struct kunit *test)
{
	const u32 header = sizeof(struct dbf_page_header);
	struct dbf_arena *arena = fixture_alloc(test, sizeof(*arena));
	struct rnd_state random;
	u32 end = 0, offset, size;

	fixture_seed(test, &random);
	KUNIT_ASSERT_EQ(
		test, kunit_add_action_or_reset(test, destroy_heap, arena), 0);
	KUNIT_ASSERT_EQ(test,
			dbf_arena_init(arena, DBF_PAGE_TEXTS, DBF_OWNER_NONE,
				       2 * PAGE_SIZE, 64 * PAGE_SIZE),
			0);
	for (;;) {
		size = below(&random, 20) ? 4 + 4 * below(&random, 64) :
					    PAGE_SIZE - header;
		offset = dbf_arena_alloc(arena, size);
		if (!offset)
			break;
		KUNIT_ASSERT_GE(test, offset, end);
		KUNIT_ASSERT_GE(test, offset_in_page(offset), header);
		KUNIT_ASSERT_LE(test, offset_in_page(offset) + size, PAGE_SIZE);
		KUNIT_ASSERT_NULL(test, memchr_inv(dbf_arena_at(arena, offset),
						   0, size));
		memset(dbf_arena_at(arena, offset), 0xff, size);
		end = offset + size;
		KUNIT_ASSERT_EQ(test, dbf_arena_make_room(arena), 0);
	}
	KUNIT_EXPECT_EQ(test, arena->size, 64 * PAGE_SIZE);
	KUNIT_EXPECT_GT(test, end, 63 * PAGE_SIZE);
	KUNIT_EXPECT_FALSE(test, dbf_arena_has_room(arena, size));
}

static struct kunit_case cases[] = {
	KUNIT_CASE(caller_is_named_by_function_offset_and_module),
	KUNIT_CASE(caller_without_a_symbol_keeps_its_address),
	KUNIT_CASE(known_address_adds_nothing),
	KUNIT_CASE(equal_text_is_stored_once),
	KUNIT_CASE(reused_address_gets_its_new_text),
	KUNIT_CASE(text_that_fits_no_page_is_refused),
	KUNIT_CASE(only_its_owners_read_only_data_is_constant),
	KUNIT_CASE(ids_stay_the_same_as_the_dictionary_grows),
	KUNIT_CASE(room_for_sites_adds_up_and_is_given_back),
	KUNIT_CASE(full_arena_loses_names_but_no_message),
	KUNIT_CASE(full_index_counts_unknown_callers_and_recovers),
	KUNIT_CASE_SLOW(caller_ids_run_out_rather_than_wrap),
	KUNIT_CASE(full_index_takes_no_key_and_loses_none),
	KUNIT_CASE(dropped_keys_hide_no_others_and_stay_gone),
	KUNIT_CASE(old_table_is_freed_only_behind_its_writers),
	KUNIT_CASE(loading_a_module_waits_for_no_other_cpu),
	KUNIT_CASE(records_avoid_headers_page_ends_and_each_other),
	{},
};

static struct kunit_suite suite = {
	.name = "dbf_dictionary",
	.init = fixture_start,
	.test_cases = cases,
};
kunit_test_suite(suite);
