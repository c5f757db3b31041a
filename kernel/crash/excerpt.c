// SPDX-License-Identifier: GPL-2.0
/*
 * The excerpt: the newest entries on the console, in the form that dbf_stream.h
 * specifies. They get a budget, since printk's ring, pstore and the reader of a
 * screen have room for the kernel's own report and little more. So the entries
 * are first chosen, newest first, and then printed in order.
 *
 * This runs like a writer: it takes no lock and allocates nothing.
 */

#include <linux/hash.h>
#include <linux/nmi.h>
#include <linux/sched/clock.h>
#include <linux/sizes.h>
#include <uapi/dbf_stream.h>

#include "base/anchor.h"
#include "base/cursor.h"
#include "codec/crc.h"
#include "crash/excerpt.h"
#include "log/list.h"
#include "message/dictionary.h"
#include "message/fields.h"
#include "message/render.h"
#include "view/printer.h"

/* An entry's text goes on in a new line from here. */
#define LINE_SIZE 400
#define MAX_CALLER_NAME 256
/* More than any message's data. Raw data and text beyond it are cut. */
#define ENTRY_SIZE SZ_8K
/* What each line costs besides its text: "<2>[12345.678901] dbf: " and a newline. */
#define LINE_OVERHEAD 24
/* The first and the last line. */
#define FRAME_COST (2 * (LINE_OVERHEAD + 64))

static unsigned int dump_on_oops;
module_param(dump_on_oops, uint, 0644);
MODULE_PARM_DESC(dump_on_oops,
		 "Print up to N entries of each log at an oops or panic");

static unsigned int dump_kb = 2;
module_param(dump_kb, uint, 0644);
MODULE_PARM_DESC(dump_kb, "KiB that dump_on_oops may print in all");

struct excerpt {
	atomic_t busy; /* whoever sets this owns the rest */
	unsigned int wanted; /* entries of each log */
	size_t budget;
	size_t spent;
	bool is_rehearsal; /* lines are only counted */
	unsigned int id, lines;

	/* See readable(). */
	struct dbf_ring ring;
	struct dbf_ring_counters counters;

	u8 entry[sizeof(struct dbf_ring_entry) + ENTRY_SIZE] __aligned(8);
	char text[ENTRY_SIZE];
	/* Room for the longest names, and within a record of printk. */
	char line[768];
	size_t length;
};

/* A panic does not wait for an oops, whose CPU it has probably stopped. */
static struct excerpt oops_excerpt, panic_excerpt;
/* The time of the stop that was last printed to the end. */
static u64 printed_stop;

/* An entry that could be chosen or printed next. */
struct candidate {
	struct dbf_live_log *log;
	const struct dbf_storage *storage;
	struct dbf_ring *ring;
	struct dbf_ring_cursor cursor;
	u64 time;
};

static __printf(2, 3) void put(struct excerpt *out, const char *format, ...)
{
	va_list args;

	if (!out->length)
		out->length =
			sprintf(out->line, "~%04x.%u ", out->id, ++out->lines);
	va_start(args, format);
	out->length += vscnprintf(out->line + out->length,
				  sizeof(out->line) - out->length, format,
				  args);
	va_end(args);
}

static bool ends_in_blank(const struct excerpt *out)
{
	return out->line[out->length - 1] == ' ';
}

static void end_line(struct excerpt *out)
{
	put(out, ends_in_blank(out) ? "~" : " ~");
	put(out, "%06x", dbf_crc32(out->line, out->length) & 0xffffff);
	out->spent += LINE_OVERHEAD + out->length;
	if (!out->is_rehearsal)
		pr_crit("%s\n", out->line);
	out->length = 0;
	touch_nmi_watchdog();
}

/* Mail and web pages keep a blank only where it is the one between two words. */
static void put_char(struct excerpt *out, u8 c, bool may_be_blank)
{
	if (c < ' ' || c >= '~' || c == '\\' ||
	    (c == ' ' && (!may_be_blank || ends_in_blank(out))))
		put(out, "\\x%02x", c);
	else
		put(out, "%c", c);
}

static void put_name(struct excerpt *out, const struct dbf_live_log *log)
{
	const char *c;

	for (c = log->info.name; *c; c++)
		put_char(out, *c, false);
}

static void put_header(struct excerpt *out, const struct candidate *which,
		       const struct dbf_ring_entry *entry, bool as_text)
{
	static const char *const contexts[] = { "", ",softirq", ",hardirq",
						",nmi" };
	u32 name =
		dbf_dictionary_caller(DBF_SOURCE_CALLER(entry->source))->name;
	unsigned int ring = which->ring - which->storage->rings;
	debug_entry_t decoded;
	u32 microseconds;
	u64 seconds;

	dbf_printer_decode(&decoded, entry);
	seconds = div_u64_rem(decoded.clock, USEC_PER_SEC, &microseconds);
	if (dbf_log_has_flag(which->log, DBF_LOG_INCIDENT_LIST)) {
		put(out, "incident %llu.%06u ", seconds, microseconds);
		return;
	}
	put(out, "%s%s", as_text ? "text" : "data",
	    contexts[DBF_STAMP_CONTEXT(entry->stamp)]);
	put(out, entry->pid ? ",pid=%u " : " ", entry->pid);
	put_name(out, which->log);
	put(out, " %u %llu.%06u %u%s cpu%u %.*s: ",
	    ring / which->storage->shape.nr_rings, seconds, microseconds,
	    decoded.level, decoded.exception ? "*" : "", decoded.cpu,
	    MAX_CALLER_NAME, name ? dbf_dictionary_text(name)->bytes : "?");
}

/*
 * While a resize fills new storage with the old entries, it changes the numbers
 * of those that writers have put there. So that storage is read through a copy of
 * its ring, which keeps their first numbers and hides the old entries.
 */
static const struct dbf_ring *readable(struct excerpt *out,
				       const struct candidate *place)
{
	if (place->storage == place->log->chosen.storage[0])
		return place->ring;
	out->ring = *place->ring;
	out->ring.counters = &out->counters;
	out->counters.head = atomic64_read(dbf_ring_head(place->ring));
	out->counters.origin = place->ring->nr_slots;
	return &out->ring;
}

/* Returns false if writers have overwritten it. */
static bool print_entry(struct excerpt *out, struct candidate *which)
{
	struct dbf_ring_entry *entry = (struct dbf_ring_entry *)out->entry;
	/* No one entry may take all. */
	size_t limit = out->spent + out->budget / 3, length, i;
	bool as_text, is_cut;

	which->cursor.ring = readable(out, which);
	if (!dbf_cursor_read(&which->cursor, entry, ENTRY_SIZE))
		return false;
	if (entry->flags & DBF_SLOT_MESSAGE)
		length = dbf_render_message(out->text, sizeof(out->text),
					    entry->data, entry->size);
	else
		length = dbf_fields_render(out->text, sizeof(out->text),
					   which->log->page, entry);
	/* The kernel has just reported an oops itself. */
	if (dbf_log_has_flag(which->log, DBF_LOG_INCIDENT_LIST) &&
	    strnstr(out->text, " oops\n", strcspn(out->text, "\n") + 1))
		return true;
	as_text = length || (entry->flags & DBF_SLOT_MESSAGE);
	if (length && out->text[length - 1] == '\n')
		length--;
	length = as_text ? length : entry->size;
	is_cut = !as_text && ((entry->flags & DBF_SLOT_CUT) ||
			      length / which->ring->buf_size < entry->slots);

	put_header(out, which, entry, as_text);
	for (i = 0; i < length && out->spent + out->length < limit; i++) {
		if (out->length >= LINE_SIZE) {
			put(out, "\\");
			end_line(out);
			put(out, "more ");
		}
		if (as_text)
			put_char(out, out->text[i], i + 1 < length);
		else
			put(out, "%02x", entry->data[i]);
	}
	if (is_cut || i < length)
		put(out, DBF_CUT_MARK);
	end_line(out);
	return true;
}

static void describe_log(struct excerpt *out, const struct dbf_live_log *log)
{
	const debug_info_t *id = &log->info;

	if (dbf_log_has_flag(log, DBF_LOG_INCIDENT_LIST))
		return;
	put(out, "log ");
	put_name(out, log);
	put(out,
	    " level=%d pages=%d areas=%d buf_size=%d flags=%u omitted=%llu",
	    READ_ONCE(id->level), READ_ONCE(id->pages_per_area), id->nr_areas,
	    id->buf_size, READ_ONCE(log->page->flags),
	    log->chosen.of_slots -
		    min(log->chosen.of_slots, log->chosen.slots));
	end_line(out);
}

/* The log after @log, or the first. The kernel's own messages are left out. */
static struct dbf_live_log *next_log(const struct dbf_live_log *log)
{
	debug_info_t *id = log ? READ_ONCE(log->info.next) :
				 READ_ONCE(debug_area_first);

	while (id && dbf_log_has_flag(dbf_log_of(id), DBF_LOG_KERNEL) &&
	       !dbf_log_has_flag(dbf_log_of(id), DBF_LOG_INCIDENT_LIST))
		id = READ_ONCE(id->next);
	return id ? dbf_log_of(id) : NULL;
}

/* Steps through the rings of a log. Start with nothing but @place->log set. */
static bool next_ring(struct candidate *place)
{
	const struct dbf_storage *const *both = place->log->chosen.storage;
	const struct dbf_storage *storage = place->storage;

	if (storage &&
	    ++place->ring < storage->rings + dbf_count_rings(&storage->shape))
		return true;
	place->storage = !storage	    ? both[0] :
			 storage == both[0] ? both[1] :
					      NULL;
	place->ring = place->storage ? place->storage->rings : NULL;
	return place->ring;
}

/*
 * What is chosen of a ring is a range, which choosing extends backwards and
 * printing uses up from its start. This makes the entry at which either would go
 * on in a log @best, if it comes before that and, with @cpu, is of that CPU.
 */
static void find_next(struct excerpt *out, struct dbf_live_log *log, int cpu,
		      struct candidate *best)
{
	struct candidate next = { log, .cursor.backwards = out->is_rehearsal };
	struct dbf_ring_cursor *cursor = &next.cursor;
	struct dbf_ring_entry head;

	while (next_ring(&next)) {
		struct dbf_range *chosen = &next.ring->chosen;

		cursor->ring = readable(out, &next);
		cursor->range = *chosen;
		if (cursor->backwards) {
			cursor->range.start =
				dbf_ring_window(cursor->ring).start;
			cursor->range.end = chosen->start;
		}
		dbf_cursor_next(cursor, &head);
		/* So that slots without an entry are looked at only once. */
		chosen->start = cursor->backwards ?
					cursor->range.end + cursor->slots :
					cursor->range.start - cursor->slots;
		if (!cursor->slots ||
		    (cpu >= 0 && DBF_SOURCE_CPU(head.source) != cpu))
			continue;
		next.time = DBF_STAMP_TIME(head.stamp);
		if (!best->log ||
		    (next.time >= best->time) == cursor->backwards)
			*best = next;
	}
}

static void choose_nothing(struct excerpt *out, struct dbf_live_log *log)
{
	/* A resize moves the writers first, and waits for us after each step. */
	const struct dbf_storage *storage = smp_load_acquire(&log->storage);
	const struct dbf_area *area = READ_ONCE(log->active);
	struct candidate place = { log };

	memset(&log->chosen, 0, sizeof(log->chosen));
	log->chosen.storage[0] = storage;
	if (area && area != &storage->areas[area->number])
		log->chosen.storage[1] = container_of(
			area - area->number, struct dbf_storage, areas[0]);
	while (next_ring(&place)) {
		const struct dbf_ring *ring = readable(out, &place);
		u64 end = dbf_ring_window(ring).end;

		place.ring->chosen = (struct dbf_range){ end, end };
		log->chosen.of_slots += end - ring->counters->floor;
	}
}

/* Chooses from one log, or else from all, until @limit bytes would be exceeded. */
static void choose(struct excerpt *out, const struct dbf_live_log *only,
		   size_t limit)
{
	for (;;) {
		size_t spent = out->spent;
		struct candidate best = {};
		struct dbf_live_log *log;

		for (log = next_log(NULL); log; log = next_log(log))
			if ((!only || log == only) &&
			    log->chosen.entries < out->wanted)
				find_next(out, log, -1, &best);
		if (!best.log)
			return;
		if (!best.log->chosen.entries)
			describe_log(out, best.log);
		print_entry(out, &best);
		if (out->spent > limit) {
			out->spent = spent;
			return;
		}
		best.ring->chosen.start = best.cursor.sequence;
		best.log->chosen.entries++;
		best.log->chosen.slots += best.cursor.slots;
	}
}

/* The one whose oops stopped logging, also if another has panicked since. */
static int crashed_cpu(void)
{
	if (READ_ONCE(dbf_anchor->stop.reason) == DBF_STOP_OOPS)
		return dbf_anchor->stop.cpu;
	return smp_processor_id();
}

static void choose_entries(struct excerpt *out)
{
	struct dbf_live_log *log, *incidents = NULL;
	struct candidate last_words = {};

	for (log = next_log(NULL); log; log = next_log(log)) {
		choose_nothing(out, log);
		if (dbf_log_has_flag(log, DBF_LOG_INCIDENT_LIST))
			incidents = log;
		else
			find_next(out, log, crashed_cpu(), &last_words);
	}
	/*
	 * Other CPUs may have gone on logging while the report was printed. So the
	 * log that the crashed one wrote to last has the first claim to half. An
	 * incident may be long past, and yet the cause.
	 */
	if (last_words.log)
		choose(out, last_words.log, out->budget / 2);
	if (incidents)
		choose(out, incidents, out->spent + out->budget / 8);
	choose(out, NULL, out->budget);
}

/* Returns how many chosen slots were gone, since writers went on. */
static u64 print_log(struct excerpt *out, struct dbf_live_log *log)
{
	u64 missing = log->chosen.slots;

	describe_log(out, log);
	for (;;) {
		struct candidate next = {};

		find_next(out, log, -1, &next);
		if (!next.log)
			return missing;
		if (print_entry(out, &next))
			missing -= min_t(u64, missing, next.cursor.slots);
		next.ring->chosen.start = next.cursor.range.start;
	}
}

static void print_logs(struct excerpt *out)
{
	s64 boot_offset = READ_ONCE(dbf_anchor->boot_offset);
	unsigned int other_logs = 0;
	struct dbf_live_log *log;
	u64 omitted = 0;

	out->id = hash_64(boot_offset + local_clock(), 16);
	out->lines = 0;
	put(out, "begin version=%d boot_offset=%lld", DBF_EXCERPT_VERSION,
	    boot_offset);
	end_line(out);
	for (log = next_log(NULL); log; log = next_log(log)) {
		if (log->chosen.entries) {
			omitted += print_log(out, log);
		} else if (log->chosen.of_slots &&
			   !dbf_log_has_flag(log, DBF_LOG_KERNEL)) {
			other_logs++;
			omitted += log->chosen.of_slots;
		}
	}
	put(out, "end other_logs=%u omitted=%llu", other_logs, omitted);
	end_line(out);
}

void dbf_excerpt_print(bool is_panic)
{
	struct excerpt *out = is_panic ? &panic_excerpt : &oops_excerpt;
	u64 stop_time = READ_ONCE(dbf_anchor->stop_time);

	/* A panic prints only once, in case it is this that panics again. */
	if (atomic_read(&panic_excerpt.busy) || atomic_xchg(&out->busy, 1))
		return;
	out->wanted = READ_ONCE(dump_on_oops);
	/* The panic that follows an oops has nothing to add. */
	if (out->wanted && !(stop_time && stop_time == printed_stop)) {
		out->budget =
			(size_t)clamp_val(READ_ONCE(dump_kb), 1, SZ_1M) * SZ_1K;
		out->spent = FRAME_COST;
		out->lines = 1;
		preempt_disable();
		out->is_rehearsal = true;
		choose_entries(out);
		out->is_rehearsal = false;
		print_logs(out);
		preempt_enable();
		printed_stop = stop_time;
	}
	atomic_set_release(&oops_excerpt.busy, is_panic);
}
