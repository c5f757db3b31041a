// SPDX-License-Identifier: GPL-2.0
/*
 * The mirror of the kernel's messages: a log that holds what dmesg would show.
 *
 * Only printk's own ring has whole lines with their levels, so the mirror reads
 * that. It learns of a new record from printk's tracepoint. Where that cannot be
 * used, it is a console, and polls for what the console's level hides.
 */

#include <linux/console.h>
#include <linux/moduleparam.h>
#include <linux/sched/clock.h>

#include "base/chore.h"
#include "base/clock.h"
#include "base/quiesce.h"
#include "base/scratch.h"
#include "crash/incident.h"
#include "crash/mirror.h"
#include "crash/notify.h"
#include "crash/own_log.h"
#include "crash/trigger.h"

#if DBF_HAVE_PRINTK_PROBE
#include <trace/events/printk.h>
#endif

/* Records at a time, so that no CPU is held by the messages of the others. */
#define BATCH 32
#define MAX_BATCHES 4096
#define POLL_INTERVAL (HZ / 10)

static unsigned int kmsg_kb = 64;
module_param(kmsg_kb, uint, 0444);
MODULE_PARM_DESC(kmsg_kb, "KiB for each area of kernel messages; 0 for none");

static struct dbf_live_log *mirror;
/* The line that the mirror has yet to read. A hang or kdump may come before that. */
static struct dbf_live_log *last_line;
static atomic64_t next_record;
static bool is_listening;

/* One reader at a time keeps the order. A crash does not wait for it. */
static struct reader {
	atomic_t calls; /* whoever raises this from 0 owns the rest */
	/* A record has up to 1 KiB of text, and a prefix on each of its lines. */
	char buffer[sizeof(long) + SZ_4K];
} readers[2];

struct record {
	unsigned int priority; /* the facility times 8, plus the level */
	u64 microseconds; /* by printk's clock, or U64_MAX */
	char *text;
	size_t length;
};

/* Takes the digits off *@text. */
static u32 take_number(char **text)
{
	char *next = *text;
	u32 number = 0;

	for (; *next >= '0' && *next <= '9'; next++)
		number = number * 10 + *next - '0';
	*text = next;
	return number;
}

/* With printk.time=0 there is no "[    1.234567]", and a text may start with "[". */
static char *take_time(char *text, struct record *record)
{
	char *next = text + 1, *point;
	u64 time;

	record->microseconds = U64_MAX;
	if (*text != '[')
		return text;
	while (*next == ' ')
		next++;
	time = (u64)take_number(&next) * USEC_PER_SEC;
	point = next++;
	if (*point != '.' || point - text < 6)
		return text;
	time += take_number(&next);
	if (next - point != 7 || *next != ']')
		return text;
	record->microseconds = time;
	return next + 1;
}

/* Each line starts with the same "<PRIORITY>[TIME][CALLER] ", and ends in a newline. */
static void parse(char *start, char *end, struct record *record)
{
	char *text = start + 1, *line;
	size_t prefix;

	record->priority = take_number(&text);
	text = take_time(text + 1, record);
	if (IS_ENABLED(CONFIG_PRINTK_CALLER))
		text = strchrnul(text, ']') + 1;
	text += IS_ENABLED(CONFIG_PRINTK_CALLER) ||
		record->microseconds != U64_MAX;
	prefix = text - start;

	for (line = text; line + prefix < end; end -= prefix) {
		line = memchr(line, '\n', end - line - prefix);
		if (!line++)
			break;
		memmove(line, line + prefix, end - line - prefix);
	}
	*end = '\0';
	record->text = min(text, end);
	record->length = end - record->text;
}

/* Rounded up, so that what a driver logged just before a message stays before it. */
static u64 stamp_of(const struct record *record)
{
	u64 printk_now = local_clock(), now = DBF_STAMP_TIME(dbf_stamp_now());
	s64 age = printk_now - (record->microseconds + 1) * NSEC_PER_USEC;

	if (record->microseconds == U64_MAX || age < 0)
		return now;
	/* printk's clock starts first, and to a reader 0 means no time at all. */
	return now - min_t(u64, now - 1, age);
}

/* Half an area after an incident, so that its report is kept with its start. */
static void move_when_due(void)
{
	static u32 incident;
	static u64 due;
	const struct dbf_area *area = READ_ONCE(mirror->active);
	u32 latest = dbf_incident_latest();

	if (!incident && latest != mirror->incident.last &&
	    dbf_incident_is_unsaved(latest)) {
		incident = latest;
		due = dbf_ring_end(area->rings) + area->rings->nr_slots / 2;
	}
	if (!incident || dbf_ring_end(area->rings) < due)
		return;
	if (dbf_incident_is_unsaved(incident))
		dbf_log_preserve(mirror, incident);
	incident = 0;
}

static void take(struct record *record)
{
	unsigned int level = record->priority % 8;
	/* Programs cannot write with the kernel's facility, which is 0. */
	bool is_news = record->priority == level && READ_ONCE(is_listening);

	if (is_news)
		dbf_trigger_hear(level, record->text);
	/* dbf is this grave only in its excerpt, which would push the oops out. */
	if (record->priority != LOGLEVEL_CRIT ||
	    !str_has_prefix(record->text, pr_fmt("")))
		dbf_own_log_write(mirror, DBF_SOURCE(0, level, 0),
				  stamp_of(record), record->text,
				  record->length);
	if (last_line)
		dbf_ring_flush(last_line->storage->rings);
	move_when_due();
	/* Last, since in a crash it has much to do that could fail. */
	if (is_news && !DBF_HAVE_PRINTK_PROBE)
		dbf_notify_overhear(record->text, record->length - 1);
}

/* Returns false if there is no record to read. */
static bool read_record(struct reader *reader)
{
	char *start = reader->buffer + sizeof(long);
	u64 first = atomic64_read(&next_record), end = first;
	struct record record;
	size_t length;

	if (!dbf_read_kmsg(&end, start, SZ_4K - 1, &length))
		return false;
	if (atomic64_cmpxchg(&next_record, first, end) != first || !length)
		return true;
	/* printk has overwritten some, or "dmesg -c" has cleared them. */
	if (end - first > 1 && first)
		dbf_seal_add(&mirror->page->dropped, end - first - 1);
	parse(start, start + length, &record);
	take(&record);
	return true;
}

/* For a writer. Returns whether it has left records to read. */
static bool read_batch(void)
{
	bool in_crash = dbf_trigger_in_crash();
	unsigned int left = in_crash ? BATCH * MAX_BATCHES : BATCH;
	struct reader *reader = readers;
	int calls;

	/* The owner sees the call, and looks once more. */
	if (atomic_inc_return(&reader->calls) > 1 &&
	    (!in_crash || atomic_inc_return(&(++reader)->calls) > 1))
		return false;
	calls = 1;
	do {
		while (left && read_record(reader))
			left--;
	} while (!atomic_try_cmpxchg(&reader->calls, &calls, 0));
	return !left;
}

/* A crash is overheard best by the CPU that has it, so this leaves it alone. */
void dbf_mirror_catch_up(void)
{
	unsigned int batches = MAX_BATCHES;
	bool has_more = READ_ONCE(mirror);

	while (has_more && batches-- && !dbf_trigger_in_crash()) {
		preempt_disable();
		has_more = read_batch();
		preempt_enable();
		cond_resched();
	}
}

static void catch_up(struct work_struct *work)
{
	dbf_mirror_catch_up();
}

static DEFINE_DBF_CHORE(backlog, catch_up);

void dbf_mirror_drain(void)
{
	preempt_disable_notrace();
	if (READ_ONCE(is_listening) && read_batch() &&
	    dbf_chore_may_interrupt())
		dbf_chore_request(&backlog);
	preempt_enable_notrace();
}

#if DBF_HAVE_PRINTK_PROBE

static void drain(struct irq_work *work)
{
	dbf_mirror_drain();
}

static DEFINE_PER_CPU(struct irq_work, drains);

static void keep_last_line(const char *said, size_t length)
{
	char *text = str_has_prefix(said, pr_fmt("")) ? NULL :
							dbf_scratch_get();

	if (!text)
		return;
	text += sizeof(long);
	length = min(length, DBF_SCRATCH_SIZE - sizeof(long));
	memcpy(text, said, length);
	dbf_own_log_write(last_line, DBF_SOURCE(0, 0, raw_smp_processor_id()),
			  dbf_stamp_now(), text, length);
	dbf_scratch_put();
}

/*
 * This comes before its record can be read, and with interrupts off. So it asks
 * for one. If that cannot come, it at least reads the records before its own.
 */
static void probe(void *unused, const char *said, size_t length)
{
	if (!dbf_chore_may_interrupt() ||
	    !irq_work_queue(this_cpu_ptr(&drains)) || dbf_trigger_in_crash())
		dbf_mirror_drain();
	keep_last_line(said, length);
	dbf_notify_overhear(said, length);
}

static int start_listening(void)
{
	int cpu;

	for_each_possible_cpu(cpu)
		per_cpu(drains, cpu) = IRQ_WORK_INIT_HARD(drain);
	last_line = dbf_own_log_create("kernel", NULL, 1, 1, 0);
	return last_line ? register_trace_console(probe, NULL) : -ENOMEM;
}

static void stop_listening(void)
{
	int cpu;

	unregister_trace_console(probe, NULL);
	tracepoint_synchronize_unregister();
	for_each_possible_cpu(cpu)
		irq_work_sync(per_cpu_ptr(&drains, cpu));
}

#else

static void write_console(struct console *console, const char *text,
			  unsigned int size)
{
	dbf_mirror_drain();
}

static struct console console = {
	.name = "dbf",
	.write = write_console,
	.flags = CON_ENABLED | CON_ANYTIME,
};

static void poll(struct work_struct *work)
{
	dbf_mirror_catch_up();
	queue_delayed_work(dbf_chore_queue, to_delayed_work(work),
			   POLL_INTERVAL);
}

static DECLARE_DELAYED_WORK(poll_work, poll);

static int start_listening(void)
{
	register_console(&console);
	poll(&poll_work.work);
	return 0;
}

static void stop_listening(void)
{
	unregister_console(&console);
	cancel_delayed_work_sync(&poll_work);
}

#endif

static void remove_logs(void)
{
	struct dbf_live_log *log = mirror;

	WRITE_ONCE(is_listening, false);
	dbf_quiesce();
	dbf_chore_cancel(&backlog);
	WRITE_ONCE(mirror, NULL);
	dbf_own_log_remove(last_line);
	dbf_own_log_remove(log);
}

int __init dbf_mirror_init(void)
{
	int err;

	if (!kmsg_kb || !IS_ENABLED(CONFIG_PRINTK))
		return 0;
	mirror = dbf_own_log_create("kernel", ".kmsg", kmsg_kb, 3,
				    DBF_LOG_DMESG | DBF_LOG_INCIDENTS);
	if (!mirror) {
		pr_err("kmsg_kb=%u: not that much memory can be spared\n",
		       kmsg_kb);
		return -ENOMEM;
	}
	/* What was said before makes no incident. */
	dbf_trigger_end_crash();
	dbf_mirror_catch_up();
	WRITE_ONCE(is_listening, true);
	WRITE_ONCE(mirror->catch_up, dbf_mirror_catch_up);
	err = start_listening();
	if (err)
		remove_logs();
	return err;
}

void dbf_mirror_exit(void)
{
	if (!mirror)
		return;
	stop_listening();
	remove_logs();
}
