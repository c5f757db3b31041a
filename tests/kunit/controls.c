// SPDX-License-Identifier: GPL-2.0
/* The files level, pages and flush, of a log of twelve areas. */

#include <linux/file.h>
#include <linux/mman.h>
#include <linux/uaccess.h>

#include "fixture.h"

#define AREAS 12

struct panel {
	struct dbf_live_log *log;
	char __user *user_page;
};

static struct dbf_live_log *log_of(struct kunit *test)
{
	return ((struct panel *)test->priv)->log;
}

static char __user *user_page(struct kunit *test)
{
	return ((struct panel *)test->priv)->user_page;
}

/* Leaves "0:a* 1:b* 10:k" in the log, and area 10 active. */
static int start(struct kunit *test)
{
	struct panel *panel = fixture_alloc(test, sizeof(*panel));
	int err = fixture_start(test), area;
	unsigned long address;

	if (err)
		return err;
	address = kunit_vm_mmap(test, NULL, 0, PAGE_SIZE,
				PROT_READ | PROT_WRITE,
				MAP_ANONYMOUS | MAP_PRIVATE, 0);
	if (!address || IS_ERR_VALUE(address))
		return -ENOMEM;
	panel->user_page = (char __user *)address;
	panel->log = fixture_log(test, 1, AREAS, 4);
	test->priv = panel;

	for (area = 0; area < 10; area++) {
		debug_exception(&panel->log->info, 0, &hex_asc[10 + !!area], 1);
		if (area > 1)
			dbf_log_flush(panel->log, area);
	}
	debug_text_event(&panel->log->info, 0, "k");
	return 0;
}

static void close_control(void *file)
{
	__fput_sync(file);
}

static struct file *open_control(struct kunit *test, const char *name,
				 int flags)
{
	struct file *file;
	char path[64];

	snprintf(path, sizeof(path), "/sys/kernel/debug/dbf_kunit/log/%s",
		 name);
	file = filp_open(path, flags, 0);
	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, file);
	KUNIT_ASSERT_EQ(
		test, kunit_add_action_or_reset(test, close_control, file), 0);
	return file;
}

/* Returns 0 if the file took all of it, or an error. */
static int write_to(struct kunit *test, struct file *file, const char *bytes,
		    size_t size)
{
	ssize_t written;

	KUNIT_ASSERT_EQ(test, copy_to_user(user_page(test), bytes, size), 0);
	written = file->f_op->write(file, user_page(test), size, &file->f_pos);
	if (written < 0)
		return written;
	KUNIT_EXPECT_EQ(test, written, size);
	return 0;
}

static int set_bytes(struct kunit *test, const char *name, const char *bytes,
		     size_t size)
{
	return write_to(test, open_control(test, name, O_WRONLY), bytes, size);
}

static int set(struct kunit *test, const char *name, const char *text)
{
	return set_bytes(test, name, text, strlen(text));
}

/* A byte at a time, as a shell's "read" does. */
static const char *read_from(struct kunit *test, struct file *file)
{
	char *text = fixture_alloc(test, 32);
	size_t length = 0;

	while (length < 31 && file->f_op->read(file, user_page(test) + length,
					       1, &file->f_pos) == 1)
		length++;
	KUNIT_ASSERT_EQ(test, copy_from_user(text, user_page(test), length), 0);
	return text;
}

static const char *get(struct kunit *test, const char *name)
{
	return read_from(test, open_control(test, name, O_RDONLY));
}

/* Logs one more entry, to show which area is active. */
static const char *entries_then_z(struct kunit *test)
{
	debug_text_event(&log_of(test)->info, 0, "z");
	return fixture_entries(test, log_of(test));
}

static void expect_no_change(struct kunit *test)
{
	KUNIT_EXPECT_STREQ(test, get(test, "level"), "3\n");
	KUNIT_EXPECT_STREQ(test, get(test, "pages"), "1\n");
	KUNIT_EXPECT_STREQ(test, entries_then_z(test), "0:a* 1:b* 10:k 10:z");
}

static void every_level_reads_back_and_takes_effect(struct kunit *test)
{
	debug_info_t *id = &log_of(test)->info;
	char text[] = "?\n";
	int level;

	for (level = DEBUG_MAX_LEVEL; level >= DEBUG_OFF_LEVEL; level--) {
		text[0] = level < 0 ? '-' : '0' + level;
		KUNIT_EXPECT_EQ(test, set(test, "level", text), 0);
		KUNIT_EXPECT_STREQ(test, get(test, "level"), text);
		KUNIT_EXPECT_EQ(test, debug_level_enabled(id, 3), level >= 3);
	}
}

static void blanks_and_line_ends_around_a_value_are_fine(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, set(test, "level", " \t5 \r\n"), 0);
	KUNIT_EXPECT_EQ(test, set(test, "pages", "\n2 \t keep\r\n"), 0);
	KUNIT_EXPECT_EQ(test, set(test, "flush", " 0\r\n\r\n"), 0);
	KUNIT_EXPECT_STREQ(test, get(test, "level"), "5\n");
	KUNIT_EXPECT_STREQ(test, get(test, "pages"), "2\n");
	KUNIT_EXPECT_STREQ(test, entries_then_z(test), "1:b* 10:k 10:z");
}

static void pages_empties_the_log_even_at_the_same_size(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, set(test, "pages", "1"), 0);
	KUNIT_EXPECT_STREQ(test, entries_then_z(test), "0:z");
}

static void pages_with_keep_keeps_entries_and_active_area(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, set(test, "pages", "010 keep"), 0);
	KUNIT_EXPECT_STREQ(test, get(test, "pages"), "10\n");
	KUNIT_EXPECT_STREQ(test, entries_then_z(test), "0:a* 1:b* 10:k 10:z");
}

static void zero_pages_stop_the_log(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, set(test, "pages", "0 keep"), 0);
	KUNIT_EXPECT_EQ(test, set(test, "flush", "-"), 0);
	KUNIT_EXPECT_STREQ(test, get(test, "pages"), "0\n");
	KUNIT_EXPECT_STREQ(test, entries_then_z(test), "");
}

static void too_many_pages_are_enomem(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, set(test, "pages", "2147483647"), -ENOMEM);
	/* Times twelve areas, this is 8 in 32 bits. */
	KUNIT_EXPECT_EQ(test, set(test, "pages", "357913942 keep"), -ENOMEM);
	expect_no_change(test);
}

static void flush_takes_an_area_of_two_digits(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, set(test, "flush", "10\n"), 0);
	KUNIT_EXPECT_EQ(test, set(test, "flush", "11\n"), 0);
	KUNIT_EXPECT_STREQ(test, entries_then_z(test), "0:a* 1:b* 10:z");
}

static void flush_of_all_makes_the_first_area_active(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, set(test, "flush", "-\n"), 0);
	KUNIT_EXPECT_STREQ(test, entries_then_z(test), "0:z");
}

static void junk_is_einval_in_every_file(struct kunit *test)
{
	static const char *const names[] = { "level", "pages", "flush" };
	static const char *const junk[] = {
		"",	      "\n",	    " ",
		"x",	      "1x",	    "1 1",
		"1\n1",	      "+1",	    "-1",
		"-0",	      "--",	    "0x1",
		"1.0",	      "keep",	    "1keep",
		"1 kee",      "1 keep 1",   "- keep",
		"2147483648", "4294967297", "18446744073709551617",
	};
	char *zeros = memset(fixture_alloc(test, PAGE_SIZE), '0', PAGE_SIZE);
	unsigned int i, j;

	for (i = 0; i < ARRAY_SIZE(names); i++) {
		for (j = 0; j < ARRAY_SIZE(junk); j++)
			KUNIT_EXPECT_EQ_MSG(test, set(test, names[i], junk[j]),
					    -EINVAL, "\"%s\" to %s", junk[j],
					    names[i]);
		KUNIT_EXPECT_EQ(test, set_bytes(test, names[i], "1\0x", 3),
				-EINVAL);
		KUNIT_EXPECT_EQ(test,
				set_bytes(test, names[i], zeros, PAGE_SIZE),
				-EINVAL);
	}
	expect_no_change(test);
}

static void value_out_of_a_files_range_is_einval(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, set(test, "level", "7"), -EINVAL);
	KUNIT_EXPECT_EQ(test, set(test, "level", "1 keep"), -EINVAL);
	KUNIT_EXPECT_EQ(test, set(test, "pages", "-"), -EINVAL);
	KUNIT_EXPECT_EQ(test, set(test, "flush", "12"), -EINVAL);
	expect_no_change(test);
}

static void bad_buffer_is_efault(struct kunit *test)
{
	struct file *file = open_control(test, "flush", O_WRONLY);

	KUNIT_EXPECT_EQ(test, file->f_op->write(file, NULL, 1, &file->f_pos),
			-EFAULT);
	expect_no_change(test);
}

static void open_file_takes_one_value_but_may_retry(struct kunit *test)
{
	struct file *file = open_control(test, "level", O_WRONLY);

	KUNIT_EXPECT_EQ(test, write_to(test, file, "9", 1), -EINVAL);
	KUNIT_EXPECT_EQ(test, write_to(test, file, "5", 1), 0);
	KUNIT_EXPECT_EQ(test, write_to(test, file, "6", 1), -EPIPE);
	KUNIT_EXPECT_STREQ(test, get(test, "level"), "5\n");
}

static void reader_sees_the_value_at_open(struct kunit *test)
{
	struct file *file = open_control(test, "pages", O_RDONLY);

	KUNIT_EXPECT_EQ(test, set(test, "pages", "2"), 0);
	KUNIT_EXPECT_STREQ(test, read_from(test, file), "1\n");
}

static struct kunit_case cases[] = {
	KUNIT_CASE(every_level_reads_back_and_takes_effect),
	KUNIT_CASE(blanks_and_line_ends_around_a_value_are_fine),
	KUNIT_CASE(pages_empties_the_log_even_at_the_same_size),
	KUNIT_CASE(pages_with_keep_keeps_entries_and_active_area),
	KUNIT_CASE(zero_pages_stop_the_log),
	KUNIT_CASE(too_many_pages_are_enomem),
	KUNIT_CASE(flush_takes_an_area_of_two_digits),
	KUNIT_CASE(flush_of_all_makes_the_first_area_active),
	KUNIT_CASE(junk_is_einval_in_every_file),
	KUNIT_CASE(value_out_of_a_files_range_is_einval),
	KUNIT_CASE(bad_buffer_is_efault),
	KUNIT_CASE(open_file_takes_one_value_but_may_retry),
	KUNIT_CASE(reader_sees_the_value_at_open),
	{},
};

static struct kunit_suite suite = {
	.name = "dbf_controls",
	.init = start,
	.test_cases = cases,
};
kunit_test_suite(suite);
