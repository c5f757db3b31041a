// SPDX-License-Identifier: GPL-2.0
/* Messages, from the logging call to their text. */

#include <linux/vmalloc.h>

#include "base/scratch.h"
#include "fixture.h"
#include "message/render.h"

struct bench {
	struct dbf_live_log *log;
	char expected[SZ_8K];
	struct taken_message message;
};

#define LOG(...) debug_sprintf_event(&bench_of(test)->log->info, 0, __VA_ARGS__)

/* Twice, since the first call from a place takes another way than the rest. */
#define EXPECT_TEXT(text, ...)                                      \
	do {                                                        \
		int __call;                                         \
                                                                    \
		for (__call = 0; __call < 2; __call++) {            \
			LOG(__VA_ARGS__);                           \
			KUNIT_EXPECT_STREQ(test, take(test), text); \
		}                                                   \
	} while (0)

#define EXPECT_AS_SNPRINTF(...)                                          \
	do {                                                             \
		snprintf(bench_of(test)->expected,                       \
			 sizeof(bench_of(test)->expected), __VA_ARGS__); \
		EXPECT_TEXT(bench_of(test)->expected, __VA_ARGS__);      \
	} while (0)

static struct bench *bench_of(struct kunit *test)
{
	return test->priv;
}

static struct taken_message *last(struct kunit *test)
{
	return &bench_of(test)->message;
}

static const char *take(struct kunit *test)
{
	fixture_take_message(test, bench_of(test)->log, last(test));
	return last(test)->text;
}

static char *repeated(struct kunit *test, char letter, size_t count,
		      const char *tail)
{
	size_t tail_size = strlen(tail) + 1;
	char *text = fixture_alloc(test, count + tail_size);

	memset(text, letter, count);
	memcpy(text + count, tail, tail_size);
	return text;
}

static int start(struct kunit *test)
{
	int err = fixture_start(test);

	if (err)
		return err;
	test->priv = fixture_alloc(test, sizeof(struct bench));
	bench_of(test)->log = fixture_log(test, 2, 1, 4 * sizeof(long));
	return 0;
}

static void integers_print_as_in_snprintf(struct kunit *test)
{
	EXPECT_AS_SNPRINTF("%d %i %u", INT_MIN, INT_MAX, UINT_MAX);
	EXPECT_AS_SNPRINTF("%hhd %hhu %hd %hx", 0x180, -1, 0x18000, -1);
	EXPECT_AS_SNPRINTF("%ld %zu %td", LONG_MIN, SIZE_MAX, (ptrdiff_t)-1);
	EXPECT_AS_SNPRINTF("%d %lld %llx", 1, LLONG_MIN, ULLONG_MAX);
	EXPECT_AS_SNPRINTF("%#x %#X %#o %#x", 255, 255, 8, 0);
	EXPECT_AS_SNPRINTF("%+d|% d|%-5d|%05d|%.3d|%.0d", 1, 2, 3, -4, 5, 0);
	EXPECT_AS_SNPRINTF("%*d|%*d|%.*d", 4, 1, -4, 2, -1, 3);
	EXPECT_AS_SNPRINTF("%c%3c%-3c|100%%", 'a', 'b', 'c');
	KUNIT_EXPECT_FALSE(test, last(test)->was_rendered_at_the_call);
}

static void format_and_each_argument_take_one_word(struct kunit *test)
{
	EXPECT_TEXT("a long format costs no more: 1 2 3",
		    "a long format costs no more: %d %d %d", 1, 2, 3);
	KUNIT_EXPECT_EQ(test, last(test)->slots, 1);
	EXPECT_TEXT("1 2 3 4", "%d %d %d %d", 1, 2, 3, 4);
	KUNIT_EXPECT_EQ(test, last(test)->slots, 2);
}

static void constant_string_takes_one_word(struct kunit *test)
{
	EXPECT_AS_SNPRINTF("%s %-20s %s", __func__, "a literal", "");
	KUNIT_EXPECT_EQ(test, last(test)->slots, 1);
}

static void slots_of_any_size_hold_a_message(struct kunit *test)
{
	char name[] = "eth0";
	int buf_size;

	for (buf_size = 1; buf_size <= 3 * sizeof(long) + 1; buf_size++) {
		bench_of(test)->log = fixture_log(test, 1, 1, buf_size);
		EXPECT_TEXT("-1 2", "%d %ld", -1, 2L);
		EXPECT_TEXT("eth0 is up", "%s is %s", name, "up");
	}
}

static void string_prints_as_it_was_at_the_call(struct kunit *test)
{
	char text[8];
	int call;

	for (call = 0; call < 2; call++) {
		strscpy(text, "before");
		LOG("%s %.3s %.*s", text, text, 4, text);
		strscpy(text, "after!");
		KUNIT_EXPECT_STREQ(test, take(test), "before bef befo");
	}
}

static void same_buffer_may_hold_another_string_next_time(struct kunit *test)
{
	static char text[8];

	strscpy(text, "one");
	EXPECT_TEXT("one", "%s", text);
	strscpy(text, "two");
	EXPECT_TEXT("two", "%s", text);
}

static void constants_outlive_their_module(struct kunit *test)
{
	static const char texts[] = "from %s, %d\0a module";
	char *rodata = fixture_alloc(test, sizeof(texts));
	struct module *owner = fixture_module(test, rodata, sizeof(texts));

	memcpy(rodata, texts, sizeof(texts));
	dbf_message(&bench_of(test)->log->info,
		    DBF_TAG(owner, 0, DBF_TAG_EVENT), rodata,
		    rodata + strlen(rodata) + 1, 7);
	kunit_kfree(test, rodata);
	kunit_kfree(test, owner);
	KUNIT_EXPECT_STREQ(test, take(test), "from a module, 7");
	KUNIT_EXPECT_FALSE(test, last(test)->was_rendered_at_the_call);
}

static void string_is_cut_and_marked_after_255_bytes(struct kunit *test)
{
	static const char constant[300] = { [0 ... 298] = 'x' };
	const char *whole = repeated(test, 'x', 255, "");
	const char *cut = repeated(test, 'x', 255, "[cut]");

	EXPECT_TEXT(whole, "%s", whole);
	EXPECT_TEXT(cut, "%s", repeated(test, 'x', 256, ""));
	EXPECT_TEXT(cut, "%s", constant);
	EXPECT_TEXT(whole, "%.255s", constant);
	EXPECT_TEXT(cut, "%.256s", constant);
}

KUNIT_DEFINE_ACTION_WRAPPER(free_page_with_guard, vfree, void *);

static void nothing_behind_a_string_or_its_precision_is_read(struct kunit *test)
{
	char *page = vmalloc(PAGE_SIZE), *end;
	size_t length;

	KUNIT_ASSERT_NOT_NULL(test, page);
	KUNIT_ASSERT_EQ(
		test,
		kunit_add_action_or_reset(test, free_page_with_guard, page), 0);
	end = page + PAGE_SIZE;
	memcpy(end - 3, "abc", 3);
	EXPECT_TEXT("abc|bc|", "%.3s|%.*s|%.0s", end - 3, 2, end - 2, end);

	memset(page, 'x', PAGE_SIZE);
	end[-1] = '\0';
	for (length = 0; length <= DBF_STRING_MAX; length++) {
		LOG("%s", end - 1 - length);
		KUNIT_ASSERT_STREQ(test, take(test), end - 1 - length);
	}
}

static void pointer_that_is_no_string_prints_as_in_snprintf(struct kunit *test)
{
	const char *pointers[] = { NULL, (char *)8, ERR_PTR(-EIO) };
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(pointers); i++)
		EXPECT_AS_SNPRINTF("%s|%10s|%.3s", pointers[i], pointers[i],
				   pointers[i]);
}

static __printf(2, 3) void expect_nested(struct kunit *test, const char *fmt,
					 ...)
{
	char string[] = "string";
	struct va_format inner = { .fmt = fmt };
	va_list args;

	va_start(args, fmt);
	inner.va = &args;
	EXPECT_AS_SNPRINTF("%s <%pV> %s %d <%pV>", string, &inner, string, 1,
			   &inner);
	va_end(args);
}

static void pointer_is_stored_raw_and_printed_hashed(struct kunit *test)
{
	char format[] = "%p";
	const struct dbf_ring_entry *entry;
	void *pointer = test;

	EXPECT_AS_SNPRINTF("%p %px %20p %p", test, test, test, NULL);
	expect_nested(test, "%p", test);
	LOG(format, test);
	entry = fixture_first(test, bench_of(test)->log);
	KUNIT_EXPECT_MEMEQ(test, entry->data + sizeof(long) + sizeof(format),
			   &pointer, sizeof(pointer));
}

static void extensions_print_as_in_snprintf(struct kunit *test)
{
	struct resource region = DEFINE_RES_MEM(0xfe000000, 0x4000);
	u8 bytes[80] = { 192, 0, 2, 1, '\n', '%' };
	phys_addr_t physical = 0x1234;
	dma_addr_t dma = -1;

	EXPECT_AS_SNPRINTF("%d %pM %20pI4|%-20pI4|%*pI4|%s", 1, bytes, bytes,
			   bytes, -12, bytes, "x");
	EXPECT_AS_SNPRINTF("%*ph|%*phN|%3phC|%*ph|%*pE", 80, bytes, 0, bytes,
			   bytes, 2, NULL, 6, bytes);
	EXPECT_AS_SNPRINTF("%pa %pap %30pad %pad %llx", &physical, &physical,
			   &dma, NULL, -1ULL);
/* Unlike C, the kernel lets a %p have a precision. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat"
	EXPECT_AS_SNPRINTF("%pR %pe %ps %*.*pU %.*pU", &region, ERR_PTR(-EIO),
			   fixture_alloc, 12, 8, bytes, 4, bytes);
#pragma GCC diagnostic pop
	EXPECT_AS_SNPRINTF("%400pM|%*pb", bytes, 64, bytes);
	KUNIT_EXPECT_FALSE(test, last(test)->was_rendered_at_the_call);
}

static void nested_message_prints_as_in_snprintf(struct kunit *test)
{
	char format[] = "%s %5d %pI4 %%", string[] = "inner";

	expect_nested(test, "no arguments");
	expect_nested(test, "%s %s %llx %*phN", string, "constant", -1ULL, 2,
		      string);
	expect_nested(test, format, string, 7, string);
	EXPECT_AS_SNPRINTF("%pV", NULL);
}

static __printf(3, 4) void nest(struct kunit *test, int depth, const char *fmt,
				...)
{
	struct va_format inner = { .fmt = fmt };
	va_list args;

	va_start(args, fmt);
	inner.va = &args;
	if (depth > 1)
		nest(test, depth - 1, "(%pV)", &inner);
	else
		LOG("(%pV)", &inner);
	va_end(args);
}

static void message_nested_too_deeply_is_marked(struct kunit *test)
{
	nest(test, DBF_MESSAGE_MAX_DEPTH, "%d", 1);
	KUNIT_EXPECT_STREQ(test, take(test), "(((1)))");
	nest(test, DBF_MESSAGE_MAX_DEPTH + 1, "%d", 1);
	KUNIT_EXPECT_STREQ(test, take(test), "(((([cut]))))");
}

static void pointer_extension_is_read_at_the_call(struct kunit *test)
{
	u8 bytes[] = { 192, 0, 2, 1 };

	LOG("%pI4 %*ph", bytes, 2, bytes);
	memset(bytes, 0, sizeof(bytes));
	KUNIT_EXPECT_STREQ(test, take(test), "192.0.2.1 c0 00");
}

static void format_that_can_change_prints_as_it_was(struct kunit *test)
{
	char format[] = "one %d %%d";

	EXPECT_TEXT("one 1 %d", format, 1);
	format[0] = 'O';
	LOG(format, 2);
	format[0] = '?';
	KUNIT_EXPECT_STREQ(test, take(test), "One 2 %d");
}

#define TIMES_8(x) x x x x x x x x
#define EIGHT 1, 2, 3, 4, 5, 6, 7, 8
#define SIXTY_FOUR EIGHT, EIGHT, EIGHT, EIGHT, EIGHT, EIGHT, EIGHT, EIGHT

static void any_number_of_arguments_prints(struct kunit *test)
{
	char string[] = "string";

	/* The last place that has a bit in a format's plan, and the next. */
	EXPECT_AS_SNPRINTF("%d%d%d" TIMES_8("%d") "%s", 1, 2, 3, EIGHT, string);
	EXPECT_AS_SNPRINTF("%d%d%d%d" TIMES_8("%d") "%s", 1, 2, 3, 4, EIGHT,
			   string);
	EXPECT_AS_SNPRINTF(TIMES_8("%d%d") "%s", EIGHT, EIGHT, string);
	EXPECT_AS_SNPRINTF(TIMES_8("%d%d%d%d"), EIGHT, EIGHT, EIGHT, EIGHT);
	EXPECT_AS_SNPRINTF(TIMES_8("%d%d%d%d") "%s", EIGHT, EIGHT, EIGHT, EIGHT,
			   "one more");
	/* As many as a plan can have, and one more. */
	EXPECT_AS_SNPRINTF(TIMES_8(TIMES_8("%d")), SIXTY_FOUR);
	KUNIT_EXPECT_FALSE(test, last(test)->was_rendered_at_the_call);
	EXPECT_AS_SNPRINTF(TIMES_8(TIMES_8("%d")) "%s", SIXTY_FOUR, string);
}

static void wide_text_is_whole_up_to_the_limit(struct kunit *test)
{
	EXPECT_AS_SNPRINTF("%3000d|%-3000s|", 1, "x");
	EXPECT_TEXT(repeated(test, ' ', DBF_TEXT_MAX - 1, "1"), "%*d",
		    DBF_TEXT_MAX, 1);
	EXPECT_TEXT(repeated(test, ' ', DBF_TEXT_MAX, "[cut]"), "%*d",
		    DBF_TEXT_MAX + 1, 1);
	EXPECT_TEXT(repeated(test, ' ', DBF_TEXT_MAX, "[cut]"), "%*s", -INT_MAX,
		    "");
}

static void text_too_long_to_render_at_the_call_is_marked(struct kunit *test)
{
	LOG("%9000pM", "address");
	KUNIT_EXPECT_STREQ(test, skip_spaces(take(test)), "[cut]");
	KUNIT_EXPECT_GT(test, last(test)->length, 3000);
	LOG(repeated(test, ' ', 9000, "%d"), 1);
	KUNIT_EXPECT_STREQ(test, skip_spaces(take(test)), "[cut]");
	KUNIT_EXPECT_GT(test, last(test)->length, 3000);
}

/* KASAN sees a read beyond the part that is left. */
static void every_part_of_a_message_prints_a_marked_start(struct kunit *test)
{
	static const char whole[] = "1 first const second 2.";
	char first[] = "first", second[] = "second", *text = last(test)->text;
	size_t needed = 6 * sizeof(long) + strlen(first) + strlen(second);
	const struct dbf_ring_entry *entry;
	size_t size, length;

	LOG("%d %s %s %s %d.", 1, first, "const", second, 2);
	entry = fixture_first(test, bench_of(test)->log);
	for (size = 1; size < needed; size++) {
		void *part = fixture_alloc(test, size);

		memcpy(part, entry->data, size);
		length = dbf_render_message(text, SZ_64K, part, size);
		KUNIT_ASSERT_GE(test, length, strlen("[cut]"));
		length -= strlen("[cut]");
		KUNIT_EXPECT_STREQ(test, text + length, "[cut]");
		KUNIT_EXPECT_EQ(test, strncmp(text, whole, length), 0);
	}
	dbf_render_message(text, SZ_64K, entry->data, needed);
	KUNIT_EXPECT_STREQ(test, text, whole);
}

#define EIGHT_OF(x) x, x, x, x, x, x, x, x

/* Logs as if it had interrupted @depth writers, whose buffers it must spare. */
static bool log_nested(struct kunit *test, int depth, const char *string)
{
	char *bufs[DBF_SCRATCH_DEPTH];
	bool written, spared = true;
	int i;

	preempt_disable();
	for (i = 0; i < depth; i++) {
		bufs[i] = dbf_scratch_get();
		memset(bufs[i], i, DBF_SCRATCH_SIZE);
	}
	written = LOG("%s" TIMES_8("%s%s"), string, EIGHT_OF(string),
		      EIGHT_OF(string));
	while (i--) {
		spared &= !memchr_inv(bufs[i], i, DBF_SCRATCH_SIZE);
		dbf_scratch_put();
	}
	preempt_enable();
	KUNIT_EXPECT_TRUE(test, spared);
	return written;
}

static void nested_writers_do_not_share_a_buffer(struct kunit *test)
{
	char string[] = "ab";
	int depth;

	for (depth = 0; depth < DBF_SCRATCH_DEPTH; depth++) {
		KUNIT_ASSERT_TRUE(test, log_nested(test, depth, string));
		KUNIT_EXPECT_STREQ(test, take(test), "ab" TIMES_8("abab"));
	}
}

static void nested_writer_marks_what_it_has_no_room_for(struct kunit *test)
{
	const char *text;

	KUNIT_ASSERT_TRUE(test,
			  log_nested(test, 1, repeated(test, 'x', 255, "")));
	text = take(test);
	KUNIT_EXPECT_GT(test, strspn(text, "x"), 15 * 255);
	KUNIT_EXPECT_STREQ(test, text + strspn(text, "x"), "[cut][cut]");
}

static void writer_nested_too_deeply_is_dropped_and_counted(struct kunit *test)
{
	char string[] = "ab";

	KUNIT_EXPECT_FALSE(test, log_nested(test, DBF_SCRATCH_DEPTH, string));
	KUNIT_EXPECT_EQ(test, bench_of(test)->log->page->dropped, 1);
	EXPECT_TEXT("ab", "%s", string);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(integers_print_as_in_snprintf),
	KUNIT_CASE(format_and_each_argument_take_one_word),
	KUNIT_CASE(constant_string_takes_one_word),
	KUNIT_CASE(slots_of_any_size_hold_a_message),
	KUNIT_CASE(string_prints_as_it_was_at_the_call),
	KUNIT_CASE(same_buffer_may_hold_another_string_next_time),
	KUNIT_CASE(constants_outlive_their_module),
	KUNIT_CASE(string_is_cut_and_marked_after_255_bytes),
	KUNIT_CASE(nothing_behind_a_string_or_its_precision_is_read),
	KUNIT_CASE(pointer_that_is_no_string_prints_as_in_snprintf),
	KUNIT_CASE(pointer_is_stored_raw_and_printed_hashed),
	KUNIT_CASE(extensions_print_as_in_snprintf),
	KUNIT_CASE(nested_message_prints_as_in_snprintf),
	KUNIT_CASE(message_nested_too_deeply_is_marked),
	KUNIT_CASE(pointer_extension_is_read_at_the_call),
	KUNIT_CASE(format_that_can_change_prints_as_it_was),
	KUNIT_CASE(any_number_of_arguments_prints),
	KUNIT_CASE(wide_text_is_whole_up_to_the_limit),
	KUNIT_CASE(text_too_long_to_render_at_the_call_is_marked),
	KUNIT_CASE(every_part_of_a_message_prints_a_marked_start),
	KUNIT_CASE(nested_writers_do_not_share_a_buffer),
	KUNIT_CASE(nested_writer_marks_what_it_has_no_room_for),
	KUNIT_CASE(writer_nested_too_deeply_is_dropped_and_counted),
	{},
};

static struct kunit_suite suite = {
	.name = "dbf_message",
	.init = start,
	.test_cases = cases,
};
kunit_test_suite(suite);
