// SPDX-License-Identifier: GPL-2.0
/*
 * dump_on_oops: the newest entries on the console, in the form that dbf_stream.h
 * specifies. They get a budget, since printk's ring, pstore and the reader of a
 * screen have room for the kernel's own report and little more. So the entries
 * are first chosen, newest first, and then printed in order.
 *
 * This runs like a writer: it takes no lock and allocates nothing.
 */

#include <linux/nmi.h>
#include <linux/sizes.h>

#include "base/anchor.h"
#include "crash/excerpt.h"
#include "log/list.h"
#include "message/dictionary.h"
#include "message/fields.h"
#include "message/render.h"
#include "view/builtin.h"
#include "view/printer.h"

/* With a log's name and a caller's, this stays within a printk record. */
#define LINE_SIZE 256
#define MAX_CALLER_NAME 256
/* More than any message's data. Raw data and text beyond it are cut. */
#define ENTRY_SIZE SZ_8K
/* What each line costs besides its text, as in "<2>[12345.678901] dbf: \n". */
#define LINE_OVERHEAD 24
/* The first and the last line. */
#define FRAME_COST (2 * (LINE_OVERHEAD + 48))

static unsigned int dump_on_oops;
module_param(dump_on_oops, uint, 0644);
MODULE_PARM_DESC(dump_on_oops,
		 "Print up to N entries of each log at an oops or panic");

static unsigned int dump_kb = 2;
module_param(dump_kb, uint, 0644);
MODULE_PARM_DESC(dump_kb, "KiB that dump_on_oops may print in all");

struct dump {
	atomic_t busy; /* whoever sets this owns the rest */
	unsigned int wanted; /* entries of each log */
	size_t budget;
	size_t spent;
	bool is_rehearsal; /* lines are only counted */

	const struct dbf_log *log;
	u8 entry[sizeof(struct dbf_entry) + ENTRY_SIZE] __aligned(8);
	char text[ENTRY_SIZE];
	char prefix[DBF_HEADER_SIZE + MAX_CALLER_NAME + 48];
	char line[LINE_SIZE + 16];
	size_t length;
};

/* A panic does not wait for an oops, whose CPU it has probably stopped. */
static struct dump oops_dump, panic_dump;
/* The time of the stop that was last printed to the end. */
static u64 printed_stop;

/* An entry that could be chosen next. */
struct candidate {
	struct dbf_log *log;
	struct dbf_ring *ring;
	unsigned int area;
	u64 sequence, time;
	u32 slots;
};

/* The log after @log, or the first. The kernel's own messages are left out. */
static struct dbf_log *next_log(const struct dbf_log *log)
{
	debug_info_t *id = log ? READ_ONCE(log->info.next) :
				 READ_ONCE(debug_area_first);

	while (id && dbf_log_has_flag(dbf_log_of(id), DBF_LOG_KERNEL))
		id = READ_ONCE(id->next);
	return id ? dbf_log_of(id) : NULL;
}

static void end_line(struct dump *dump, const char *next_prefix)
{
	char *last = dump->line + dump->length - 1;
	const char *name = dump->log->info.name;

	if (dump->length && *last == ' ')
		dump->length += scnprintf(last, 5, "\\x20") - 1;
	dump->spent += LINE_OVERHEAD + strlen(name) + strlen(": ") +
		       strlen(dump->prefix) + dump->length;
	if (!dump->is_rehearsal)
		pr_crit("%s: %s%.*s\n", name, dump->prefix, (int)dump->length,
			dump->line);
	strscpy(dump->prefix, next_prefix, sizeof(dump->prefix));
	dump->length = 0;
	touch_nmi_watchdog();
}

static void put_byte(struct dump *dump, u8 byte, bool as_text)
{
	char *out;

	if (as_text && byte == '\n') {
		end_line(dump, "line ");
		return;
	}
	if (dump->length >= LINE_SIZE)
		end_line(dump, "more ");

	out = dump->line + dump->length;
	if (!as_text)
		out = hex_byte_pack(out, byte);
	else if (byte < ' ' || byte > '~' || byte == '\\')
		out += scnprintf(out, 5, "\\x%02x", byte);
	else
		*out++ = byte;
	dump->length = out - dump->line;
}

static void start_entry(struct dump *dump, const struct dbf_entry *entry,
			int area, bool as_text)
{
	static const char *const contexts[] = { "", ",softirq", ",hardirq",
						",nmi" };
	u32 name =
		dbf_dictionary_caller(DBF_SOURCE_CALLER(entry->source))->name;
	char header[DBF_HEADER_SIZE], pid[16] = "";
	debug_entry_t decoded;

	dbf_printer_decode(&decoded, entry);
	*dbf_builtin_put_header(header, area, &decoded) = '\0';
	if (entry->pid)
		snprintf(pid, sizeof(pid), ",pid=%u", entry->pid);
	scnprintf(dump->prefix, sizeof(dump->prefix), "%s%s%s %s<%.*s>  ",
		  as_text ? "text" : "data",
		  contexts[DBF_STAMP_CONTEXT(entry->stamp)], pid, header,
		  MAX_CALLER_NAME,
		  name ? dbf_dictionary_text(name)->bytes : "?");
}

/* Returns false if writers have overwritten it. */
static bool print_entry(struct dump *dump, const struct candidate *which)
{
	struct dbf_entry *entry = (struct dbf_entry *)dump->entry;
	/* No one entry may take all. */
	size_t limit = dump->spent + dump->budget / 3, length, i;
	bool as_text, is_cut;
	const u8 *bytes;

	if (!dbf_ring_read(which->ring, which->sequence, which->slots, entry,
			   ENTRY_SIZE))
		return false;
	if (entry->flags & DBF_SLOT_MESSAGE)
		length = dbf_render_message(dump->text, sizeof(dump->text),
					    entry->data, entry->size);
	else
		length = dbf_fields_render(dump->text, sizeof(dump->text),
					   which->log->page, entry);
	as_text = length || (entry->flags & DBF_SLOT_MESSAGE);
	if (length && dump->text[length - 1] == '\n')
		length--;
	bytes = as_text ? (const u8 *)dump->text : entry->data;
	length = as_text ? length : entry->size;
	is_cut = !as_text && ((entry->flags & DBF_SLOT_CUT) ||
			      length / which->ring->buf_size < entry->slots);

	start_entry(dump, entry, which->area, as_text);
	for (i = 0; i < length && dump->spent + dump->length < limit; i++)
		put_byte(dump, bytes[i], as_text);
	if (is_cut || i < length)
		dump->length += scnprintf(dump->line + dump->length,
					  sizeof(DBF_CUT_MARK), DBF_CUT_MARK);
	end_line(dump, "");
	return true;
}

/* The slots since the last flush, with those in pages that a resize is filling. */
static u64 count_slots(const struct dbf_log *log)
{
	const struct dbf_storage *storage = READ_ONCE(log->storage);
	const struct dbf_storage_area *area = READ_ONCE(log->active);
	struct dbf_log_totals totals = dbf_log_totals(log);
	u64 slots = totals.written - totals.flushed;
	unsigned int i;

	if (!area || area == &storage->areas[area->number])
		return slots;
	storage =
		container_of(area - area->number, struct dbf_storage, areas[0]);
	for (i = 0; i < dbf_count_rings(&storage->shape); i++)
		slots += atomic64_read(dbf_ring_head(&storage->rings[i])) -
			 storage->rings[i].nr_slots;
	return slots;
}

static void describe_log(struct dump *dump, const struct dbf_log *log)
{
	const debug_info_t *id = &log->info;
	u64 slots = count_slots(log);

	scnprintf(dump->prefix, sizeof(dump->prefix),
		  "log level=%d pages=%d areas=%d buf_size=%d omitted=%llu",
		  READ_ONCE(id->level), READ_ONCE(id->pages_per_area),
		  id->nr_areas, id->buf_size,
		  slots - min(slots, log->chosen.slots));
	end_line(dump, "");
}

/*
 * Choosing. What is chosen of a ring is its dumped range, which grows backwards.
 */

static void choose_nothing(struct dbf_log *log)
{
	struct dbf_storage *storage = READ_ONCE(log->storage);
	unsigned int i;

	log->chosen.entries = 0;
	log->chosen.slots = 0;
	for (i = 0; i < dbf_count_rings(&storage->shape); i++) {
		struct dbf_ring *ring = &storage->rings[i];

		ring->chosen.end = dbf_ring_end(ring);
		ring->chosen.start = ring->chosen.end;
	}
}

/* Makes the newest entry of a log that is not yet chosen @best, if it is newer. */
static void find_newest(struct dbf_log *log, int cpu, struct candidate *best)
{
	struct dbf_storage *storage = READ_ONCE(log->storage);
	struct dbf_entry head;
	unsigned int i;

	for (i = 0; i < dbf_count_rings(&storage->shape); i++) {
		struct dbf_ring *ring = &storage->rings[i];
		u64 first = dbf_ring_window(ring).start;
		u64 end = ring->chosen.start;
		u32 slots = 0;

		for (; end > first; end--) {
			slots = dbf_ring_entry_before(ring, first, end);
			if (slots &&
			    dbf_ring_read(ring, end - slots, slots, &head, 0))
				break;
		}
		ring->chosen.start = end;
		if (end <= first || DBF_STAMP_TIME(head.stamp) < best->time ||
		    (cpu >= 0 && DBF_SOURCE_CPU(head.source) != cpu))
			continue;
		*best = (struct candidate){
			.log = log,
			.ring = ring,
			.area = i / storage->shape.nr_rings,
			.sequence = end - slots,
			.time = DBF_STAMP_TIME(head.stamp),
			.slots = slots,
		};
	}
}

/* Chooses from one log, or else from all, until @limit bytes would be exceeded. */
static void choose(struct dump *dump, const struct dbf_log *only, size_t limit)
{
	for (;;) {
		size_t spent = dump->spent;
		struct candidate best = {};
		struct dbf_log *log;

		for (log = next_log(NULL); log; log = next_log(log))
			if ((!only || log == only) &&
			    log->chosen.entries < dump->wanted)
				find_newest(log, -1, &best);
		if (!best.log)
			return;
		dump->log = best.log;
		if (!best.log->chosen.entries)
			describe_log(dump, best.log);
		print_entry(dump, &best);
		if (dump->spent > limit) {
			dump->spent = spent;
			return;
		}
		best.ring->chosen.start = best.sequence;
		best.log->chosen.entries++;
		best.log->chosen.slots += best.slots;
	}
}

/* The one whose oops stopped logging, also if another has panicked since. */
static int crashed_cpu(void)
{
	if (READ_ONCE(dbf_anchor->stop.reason) == DBF_STOP_OOPS)
		return dbf_anchor->stop.cpu;
	return smp_processor_id();
}

static void choose_entries(struct dump *dump)
{
	struct candidate last_words = {};
	int cpu = crashed_cpu();
	struct dbf_log *log;

	for (log = next_log(NULL); log; log = next_log(log)) {
		choose_nothing(log);
		find_newest(log, cpu, &last_words);
	}
	/*
	 * Other CPUs may have gone on logging while the report was printed. So the
	 * log that the crashed one wrote to last has the first claim to half.
	 */
	if (last_words.log)
		choose(dump, last_words.log, dump->budget / 2);
	choose(dump, NULL, dump->budget);
}

/*
 * Printing, which uses the dumped ranges up.
 */

static bool find_oldest(struct dbf_storage *storage, struct candidate *best)
{
	struct dbf_ring *ring = storage->areas[best->area].rings;
	struct dbf_ring *end = ring + storage->shape.nr_rings;
	struct dbf_entry head;
	u64 missing;

	for (best->ring = NULL; ring != end; ring++) {
		struct dbf_range range = ring->chosen;
		u32 slots = 0;

		for (; range.start < range.end; range.start++) {
			slots = dbf_ring_entry_from(ring, range.start,
						    range.end, &missing);
			if (slots &&
			    dbf_ring_read(ring, range.start, slots, &head, 0))
				break;
		}
		ring->chosen.start = range.start;
		if (range.start >= range.end ||
		    (best->ring && DBF_STAMP_TIME(head.stamp) >= best->time))
			continue;
		best->ring = ring;
		best->sequence = range.start;
		best->time = DBF_STAMP_TIME(head.stamp);
		best->slots = slots;
	}
	return best->ring;
}

/* Returns how many chosen slots were gone, by a resize or by writers that go on. */
static u64 print_log(struct dump *dump, struct dbf_log *log)
{
	struct dbf_storage *storage = READ_ONCE(log->storage);
	struct candidate next = { .log = log };
	u64 missing = log->chosen.slots;

	dump->log = log;
	describe_log(dump, log);
	for (; next.area < storage->shape.nr_areas; next.area++) {
		while (find_oldest(storage, &next)) {
			if (print_entry(dump, &next))
				missing -= min_t(u64, missing, next.slots);
			next.ring->chosen.start = next.sequence + next.slots;
		}
	}
	return missing;
}

static void print_logs(struct dump *dump)
{
	unsigned int other_logs = 0;
	struct dbf_log *log;
	u64 omitted = 0;

	pr_crit(DBF_CONSOLE_BEGIN " boot_offset=%lld\n",
		READ_ONCE(dbf_anchor->boot_offset));
	for (log = next_log(NULL); log; log = next_log(log)) {
		u64 slots = count_slots(log);

		if (log->chosen.entries) {
			omitted += print_log(dump, log);
		} else if (slots) {
			other_logs++;
			omitted += slots;
		}
	}
	pr_crit(DBF_CONSOLE_END " other_logs=%u omitted=%llu\n", other_logs,
		omitted);
}

static void dump_logs(struct dump *dump)
{
	u64 stop_time = READ_ONCE(dbf_anchor->stop_time);

	dump->wanted = READ_ONCE(dump_on_oops);
	/* The panic that follows an oops has nothing to add. */
	if (!dump->wanted || (stop_time && stop_time == printed_stop))
		return;
	dump->budget = (size_t)clamp_val(READ_ONCE(dump_kb), 1, SZ_1M) * SZ_1K;
	dump->spent = FRAME_COST;

	preempt_disable();
	dump->is_rehearsal = true;
	choose_entries(dump);
	dump->is_rehearsal = false;
	print_logs(dump);
	preempt_enable();
	printed_stop = stop_time;
}

void dbf_excerpt_print(bool is_panic)
{
	struct dump *dump = is_panic ? &panic_dump : &oops_dump;

	/* A panic prints only once, in case it is this that panics again. */
	if (atomic_read(&panic_dump.busy) || atomic_xchg(&dump->busy, 1))
		return;
	dump_logs(dump);
	atomic_set_release(&dump->busy, is_panic);
}
