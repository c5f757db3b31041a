// SPDX-License-Identifier: GPL-2.0
/*
 * The mirror of the kernel's messages: a log that no stop affects, so that it
 * holds the whole report of an oops. It listens at printk's tracepoint, or as a
 * console where that cannot be used.
 */

#include <linux/console.h>
#include <linux/moduleparam.h>
#include <linux/string_helpers.h>

#include "base/anchor.h"
#include "base/clock.h"
#include "base/root.h"
#include "base/scratch.h"
#include "crash/excerpt.h"
#include "crash/notify.h"
#include "debugfs/debugfs.h"
#include "crash/mirror.h"
#include "log/list.h"

#if DBF_HAVE_PRINTK_PROBE
#include <trace/events/printk.h>
#endif

#define BUF_SIZE 48

static unsigned int kmsg_kb = 64;
module_param(kmsg_kb, uint, 0444);
MODULE_PARM_DESC(kmsg_kb, "KiB of kernel messages to mirror; 0 for none");

static struct dbf_log *mirror;
static struct dentry *file;

/* Whether dump_on_oops said this, which would push the oops out of the mirror. */
static bool is_of_dump(const char *text)
{
	static bool is_dumping;
	size_t prefix = str_has_prefix(text, pr_fmt(""));
	bool was_dumping = READ_ONCE(is_dumping);

	if (!prefix)
		return false;
	if (str_has_prefix(text + prefix, DBF_CONSOLE_BEGIN)) {
		WRITE_ONCE(is_dumping, true);
		return true;
	}
	if (str_has_prefix(text + prefix, DBF_CONSOLE_END))
		WRITE_ONCE(is_dumping, false);
	return was_dumping;
}

/* Returns where to put a message's text, or NULL. end_message() has to follow. */
static char *begin_message(size_t *room)
{
	char *buf;

	preempt_disable_notrace();
	buf = dbf_scratch_get(room);
	*room -= sizeof(long) + sizeof("\n");
	return buf ? buf + sizeof(long) : NULL;
}

static void end_message(char *text, size_t length, u32 flags, bool ends_line,
			u64 stamp)
{
	unsigned long *words;

	if (!text) {
		atomic64_inc(dbf_log_counter(&mirror->page->dropped));
		goto out;
	}
	text[length] = '\n';
	words = (unsigned long *)text - 1;
	*words = DBF_STRING_COPY | flags | (length + ends_line);
	if (!is_of_dump(text))
		dbf_log_write_message(mirror,
				      DBF_SOURCE(0, 0, raw_smp_processor_id()),
				      stamp, 0, words,
				      sizeof(long) + length + ends_line);
	/* Last, since in a crash it has much to do that could fail. */
	text[length] = '\0';
	dbf_notify_overhear(text, length);
out:
	dbf_scratch_put();
	preempt_enable_notrace();
}

#if DBF_HAVE_PRINTK_PROBE

static void probe(void *unused, const char *said, size_t length)
{
	/*
	 * printk has taken the level and the newline off in place. What it left
	 * behind the text, up to the NUL, still shows whether there was a newline.
	 */
	size_t rest = strnlen(said + length, 16), room;
	bool ends_line = rest && said[length + rest - 1] == '\n';
	char *text = begin_message(&room);

	if (text)
		memcpy(text, said, min(length, room));
	end_message(text, min(length, room), length > room ? DBF_STRING_CUT : 0,
		    ends_line, dbf_stamp_now());
}

static int start_listening(void)
{
	return register_trace_console(probe, NULL);
}

static void stop_listening(void)
{
	unregister_trace_console(probe, NULL);
	tracepoint_synchronize_unregister();
}

#else

/* A record may come late, so this goes by printk's own time. */
static u64 stamp_of_record(u64 microseconds)
{
	u64 now = ktime_get_mono_fast_ns();
	s64 offset =
		atomic64_read((atomic64_t *)&dbf_anchor_step_at(now)->printk);

	return dbf_stamp_of(min(now, microseconds * NSEC_PER_USEC - offset));
}

/* Gets "LEVEL,SEQUENCE,MICROSECONDS,FLAGS;TEXT\n", with \xHH in the text. */
static void write_record(struct console *console, const char *record,
			 unsigned int size)
{
	const char *start = memchr(record, ';', size), *end;
	size_t length, room;
	u64 sequence, microseconds;
	u32 level, flags = 0;
	char *text;

	if (!start || sscanf(record, "%u,%llu,%llu", &level, &sequence,
			     &microseconds) != 3)
		return;
	end = memchr(start, '\n', record + size - start) ?: record + size;
	length = end - ++start;
	text = begin_message(&room);
	if (text) {
		flags = length > room ? DBF_STRING_CUT : 0;
		memcpy(text, start, min(length, room));
		text[min(length, room)] = '\0';
		length = string_unescape_inplace(text, UNESCAPE_HEX);
	}
	end_message(text, length, flags, true, stamp_of_record(microseconds));
}

static struct console console = {
	.name = "dbf",
	.write = write_record,
	.flags = CON_ENABLED | CON_EXTENDED | CON_ANYTIME,
};

static int start_listening(void)
{
	register_console(&console);
	return 0;
}

static void stop_listening(void)
{
	unregister_console(&console);
}

#endif

static void remove_mirror(void)
{
	debugfs_remove(file);
	dbf_list_remove(mirror);
	dbf_log_close(mirror);
	dbf_log_put(mirror);
	mirror = NULL;
}

int __init dbf_mirror_init(void)
{
	int err;

	if (!kmsg_kb || !IS_ENABLED(CONFIG_PRINTK))
		return 0;
	mirror = dbf_log_create((kmsg_kb - 1) / (PAGE_SIZE / SZ_1K) + 1, 1,
				BUF_SIZE, DBF_LOG_KERNEL);
	if (!mirror) {
		pr_err("kmsg_kb=%u: not that much memory can be spared\n",
		       kmsg_kb);
		return -ENOMEM;
	}
	/* It has no directory, so a driver is free to use this name too. */
	strscpy(mirror->info.name, "kernel", DBF_NAME_LEN);
	strscpy(mirror->page->name, "kernel", DBF_NAME_LEN);
	mirror->mode = 0400;
	dbf_list_add(mirror);
	file = dbf_records_create(mirror, ".kmsg", dbf_root_streams);
	err = dbf_root_error(file) ?: start_listening();
	if (err)
		remove_mirror();
	return err;
}

void dbf_mirror_exit(void)
{
	if (!mirror)
		return;
	stop_listening();
	remove_mirror();
}
