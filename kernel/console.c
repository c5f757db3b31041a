// SPDX-License-Identifier: GPL-2.0
/*
 * dump_on_oops: the last entries of each log on the console, in the form that
 * dbf_stream.h specifies. This runs like a writer: it takes no lock and
 * allocates nothing.
 */

#include <linux/kdebug.h>
#include <linux/nmi.h>
#include <linux/sizes.h>

#include "base/anchor.h"
#include "console.h"
#include "log/list.h"
#include "log/stop.h"
#include "message/dictionary.h"
#include "message/render.h"
#include "view/builtin.h"
#include "view/printer.h"

/* With a log's name and a caller's, this stays within a printk record. */
#define LINE_SIZE 256
#define MAX_CALLER_NAME 256
/* More than any message's data. Raw data and text beyond it are cut. */
#define ENTRY_SIZE SZ_8K

static unsigned int dump_on_oops;
module_param(dump_on_oops, uint, 0644);
MODULE_PARM_DESC(dump_on_oops,
		 "Print the last N entries of each log at an oops or panic");

/* Whoever sets this owns what follows. */
static atomic_t busy;

static struct {
	u64 printed_stop_time;
	const char *log_name;
	struct dbf_range ranges[DBF_MAX_AREAS];
	u8 entry[sizeof(struct dbf_entry) + ENTRY_SIZE] __aligned(8);
	char text[ENTRY_SIZE];
	char prefix[DBF_HEADER_SIZE + MAX_CALLER_NAME + 16];
	char line[LINE_SIZE + 16];
	size_t length;
} state;

static void end_line(const char *next_prefix)
{
	char *last = state.line + state.length - 1;

	if (state.length && *last == ' ')
		state.length += scnprintf(last, 5, "\\x20") - 1;
	pr_crit("%s: %s%.*s\n", state.log_name, state.prefix, (int)state.length,
		state.line);
	strscpy(state.prefix, next_prefix, sizeof(state.prefix));
	state.length = 0;
	touch_nmi_watchdog();
}

static void put_byte(u8 byte, bool as_text)
{
	char *out;

	if (as_text && byte == '\n') {
		end_line("line ");
		return;
	}
	if (state.length >= LINE_SIZE)
		end_line("more ");

	out = state.line + state.length;
	if (!as_text)
		out = hex_byte_pack(out, byte);
	else if (byte < ' ' || byte > '~' || byte == '\\')
		out += scnprintf(out, 5, "\\x%02x", byte);
	else
		*out++ = byte;
	state.length = out - state.line;
}

static void print_entry(const struct dbf_entry *entry, int area,
			size_t buf_size)
{
	u32 name =
		dbf_dictionary_caller(DBF_SOURCE_CALLER(entry->source))->name;
	bool is_message = entry->flags & DBF_SLOT_MESSAGE;
	const u8 *bytes = entry->data;
	size_t length = entry->size, i;
	char header[DBF_HEADER_SIZE];
	debug_entry_t decoded;

	dbf_printer_decode(&decoded, entry);
	*dbf_builtin_put_header(header, area, &decoded) = '\0';
	scnprintf(state.prefix, sizeof(state.prefix), "%s %s<%.*s>  ",
		  is_message ? "text" : "data", header, MAX_CALLER_NAME,
		  name ? dbf_dictionary_text(name)->bytes : "?");

	if (is_message) {
		length = dbf_render(state.text, sizeof(state.text), entry->data,
				    entry->size, true);
		if (length && state.text[length - 1] == '\n')
			length--;
		bytes = state.text;
	}
	for (i = 0; i < length; i++)
		put_byte(bytes[i], is_message);
	if (!is_message &&
	    ((entry->flags & DBF_SLOT_CUT) || length / buf_size < entry->slots))
		state.length += scnprintf(state.line + state.length,
					  sizeof(DBF_CUT_MARK), DBF_CUT_MARK);
	end_line("");
}

/*
 * Reads the last entry of a range into state.entry, with up to @room bytes of
 * data, and shortens the range by what lies behind that entry.
 */
static const struct dbf_entry *read_last(const struct dbf_ring *ring,
					 struct dbf_range *range, size_t room)
{
	struct dbf_entry *entry = (struct dbf_entry *)state.entry;

	for (; range->end > range->start; range->end--) {
		u32 slots =
			dbf_ring_entry_before(ring, range->start, range->end);

		if (slots &&
		    dbf_ring_read(ring, range->end - slots, slots, entry, room))
			return entry;
	}
	return NULL;
}

/*
 * Takes the newest entry of all areas off the end of its range. Returns its
 * slots, or 0 if there is none.
 */
static u32 take_newest(const struct dbf_storage *storage, int nr_areas)
{
	struct dbf_range *newest = NULL;
	u64 time = 0;
	u32 slots = 0;
	int area;

	for (area = 0; area < nr_areas; area++) {
		const struct dbf_entry *entry = read_last(
			&storage->areas[area].rings[0], &state.ranges[area], 0);

		if (entry && DBF_STAMP_TIME(entry->stamp) >= time) {
			newest = &state.ranges[area];
			time = DBF_STAMP_TIME(entry->stamp);
			slots = entry->slots;
		}
	}
	if (newest)
		newest->end -= slots;
	return slots;
}

/* Prints up to @count entries from @start on, and returns how many. */
static unsigned int print_area(const struct dbf_ring *ring, int area, u64 start,
			       unsigned int count)
{
	struct dbf_entry *entry = (struct dbf_entry *)state.entry;
	u64 last = dbf_ring_end(ring), end;
	unsigned int printed = 0;

	for (end = start + 1; end <= last && printed < count; end++) {
		u32 slots = dbf_ring_entry_before(ring, start, end);

		if (slots && dbf_ring_read(ring, end - slots, slots, entry,
					   ENTRY_SIZE)) {
			print_entry(entry, area, ring->buf_size);
			printed++;
		}
	}
	return printed;
}

/* The slots that writers have taken in the storage that a resize is filling. */
static u64 count_newer(const struct dbf_log *log,
		       const struct dbf_storage *storage)
{
	const struct dbf_storage_area *area = READ_ONCE(log->active);
	u64 slots = 0;
	int i;

	if (!area || area == &storage->areas[area->number])
		return 0;
	for (i = 0; i < log->info.nr_areas; i++, area = area->next)
		slots += atomic64_read(dbf_ring_head(area->rings)) -
			 area->rings->nr_slots;
	return slots;
}

static void print_log(const struct dbf_log *log, unsigned int wanted)
{
	const struct dbf_storage *storage = READ_ONCE(log->storage);
	const debug_info_t *id = &log->info;
	unsigned int count;
	u64 omitted = count_newer(log, storage);
	int area;

	for (area = 0; area < id->nr_areas; area++) {
		const struct dbf_ring *ring = &storage->areas[area].rings[0];

		state.ranges[area] = dbf_ring_window(ring);
		omitted += state.ranges[area].end - ring->area->floor;
	}
	for (count = 0; count < wanted; count++) {
		u32 slots = take_newest(storage, id->nr_areas);

		if (!slots)
			break;
		omitted -= slots;
	}

	state.log_name = id->name;
	pr_crit("%s: log level=%d pages=%d areas=%d buf_size=%d omitted=%llu\n",
		id->name, READ_ONCE(id->level), READ_ONCE(id->pages_per_area),
		id->nr_areas, id->buf_size, omitted);
	for (area = 0; area < id->nr_areas; area++)
		count -= print_area(&storage->areas[area].rings[0], area,
				    state.ranges[area].end, count);
}

static void print_logs(void)
{
	unsigned int wanted = READ_ONCE(dump_on_oops);
	u64 stop_time = READ_ONCE(dbf_anchor->stop_time);
	debug_info_t *id;

	if (!wanted || atomic_xchg(&busy, 1))
		return;
	/* The panic that follows an oops has nothing to add. */
	if (!stop_time || stop_time != state.printed_stop_time) {
		state.printed_stop_time = stop_time;
		preempt_disable();
		pr_crit("begin of dump\n");
		for (id = READ_ONCE(debug_area_first); id;
		     id = READ_ONCE(id->next))
			print_log(dbf_log_of(id), wanted);
		pr_crit("end of dump\n");
		preempt_enable();
	}
	atomic_set_release(&busy, 0);
}

static int died(struct notifier_block *block, unsigned long event, void *args)
{
	if (event == DIE_OOPS)
		print_logs();
	return NOTIFY_DONE;
}

static int panicked(struct notifier_block *block, unsigned long event,
		    void *message)
{
	print_logs();
	return NOTIFY_DONE;
}

static struct notifier_block die_notifier = {
	.notifier_call = died,
	.priority = DBF_STOP_PRIORITY - 1,
};

static struct notifier_block panic_notifier = {
	.notifier_call = panicked,
	.priority = DBF_STOP_PRIORITY - 1,
};

int __init dbf_console_init(void)
{
	register_die_notifier(&die_notifier);
	atomic_notifier_chain_register(&panic_notifier_list, &panic_notifier);
	return 0;
}

void dbf_console_exit(void)
{
	atomic_notifier_chain_unregister(&panic_notifier_list, &panic_notifier);
	unregister_die_notifier(&die_notifier);
}
