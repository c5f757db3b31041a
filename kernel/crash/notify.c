// SPDX-License-Identifier: GPL-2.0
/* Hearing of an oops, a panic and a reboot: all notifiers, and their order. */

#include <linux/kdebug.h>
#include <linux/kmsg_dump.h>
#include <linux/reboot.h>

#include "base/anchor.h"
#include "crash/excerpt.h"
#include "crash/incident.h"
#include "crash/mirror.h"
#include "crash/notify.h"
#include "crash/trigger.h"
#include "log/cause.h"
#include "log/stop.h"

#define WORDS_SIZE sizeof_field(struct dbf_incident, words)

/* The lines that led up to the latest oopses, which their notifier is not told. */
static struct headline {
	struct task_struct *task; /* that said it, until it is taken */
	char text[WORDS_SIZE];
} headlines[8];
static atomic_t nr_headlines;

static void keep_headline(const char *text, size_t length)
{
	unsigned int number = atomic_fetch_inc(&nr_headlines);
	struct headline *line = &headlines[number % ARRAY_SIZE(headlines)];

	strscpy(line->text, text, min(length + 1, WORDS_SIZE));
	/* The text comes before the task, for take_headline(). */
	smp_store_release(&line->task, current);
}

/* Returns the oldest that the current task said, or with @any that any did. */
static const char *take_headline(bool any)
{
	unsigned int oldest = atomic_read(&nr_headlines), i;

	for (i = 0; i < ARRAY_SIZE(headlines); i++) {
		struct headline *line =
			&headlines[(oldest + i) % ARRAY_SIZE(headlines)];

		if ((any || READ_ONCE(line->task) == current) &&
		    xchg(&line->task, NULL))
			return line->text;
	}
	return NULL;
}

static void note_panic(const char *words)
{
	unsigned long ip = dbf_cause_panic_caller();

	dbf_stop_logging(DBF_STOP_PANIC, ip, words);
	dbf_cause_record(&dbf_anchor->end, DBF_STOP_PANIC, ip, words);
}

/* Not inline, so that other messages do not pay for its buffer. */
static noinline void overhear_crash(const char *text, size_t length)
{
	char words[WORDS_SIZE + 32];
	size_t prefix;

	strscpy(words, text, min(length + 1, sizeof(words)));
	/* With kdump loaded, no notifier hears of a panic. */
	prefix = str_has_prefix(words, "Kernel panic - not syncing: ");
	if (prefix)
		note_panic(words + prefix);
	/*
	 * x86 notifies only after its report, during which the other CPUs could
	 * overwrite the evidence. So stop at "Oops: 0002 [#1]", or before.
	 */
	else if (dbf_trigger_is_oops(words) || strstr(words, " [#"))
		dbf_stop_logging(DBF_STOP_OOPS, 0, words);
}

void dbf_notify_overhear(const char *text, size_t length)
{
	if (dbf_trigger_is_oops(text))
		keep_headline(text, length);
	if (dbf_trigger_in_crash())
		overhear_crash(text, length);
}

static int died(struct notifier_block *block, unsigned long event, void *data)
{
	const struct die_args *args = data;
	const char *headline, *words;
	unsigned long ip;

	/* Warnings and the faults of user programs come as other events. */
	if (event != DIE_OOPS)
		return NOTIFY_DONE;
	ip = args->regs ? instruction_pointer(args->regs) : 0;
	/* Older kernels take a lock for this, which the oops may hold. */
	if (DBF_HAVE_KMSG_DUMP_ITER)
		dbf_mirror_drain();
	headline = take_headline(false);
	/* A console is given one task's messages by whichever task has its lock. */
	if (!headline && !DBF_HAVE_PRINTK_PROBE)
		headline = take_headline(true);
	words = headline ?: args->str ?: "";

	dbf_stop_at_oops(ip, words);
	dbf_cause_record(&dbf_anchor->end, DBF_STOP_OOPS, ip, words);
	dbf_excerpt_print(false);
	/* A headline has made the incident already. */
	if (!headline)
		dbf_incident_end(dbf_incident_begin(DBF_URGENT), "oops", words);
	return NOTIFY_DONE;
}

static int panicked(struct notifier_block *block, unsigned long event,
		    void *message)
{
	note_panic(message);
	dbf_excerpt_print(true);
	return NOTIFY_DONE;
}

/* The drivers have yet to shut down, and one may hang in that. */
static int rebooting(struct notifier_block *block, unsigned long event,
		     void *command)
{
	dbf_cause_record(&dbf_anchor->end, DBF_STOP_SHUTDOWN, 0, "");
	return NOTIFY_DONE;
}

/* At the end of an oops, a panic and a reboot. */
static void ended(struct kmsg_dumper *dumper, dbf_kmsg_dump_detail detail)
{
	dbf_mirror_drain();
	if (dbf_kmsg_dump_reason(detail) == KMSG_DUMP_OOPS)
		dbf_trigger_end_crash();
	if (dbf_kmsg_dump_reason(detail) == KMSG_DUMP_SHUTDOWN)
		dbf_cause_record(&dbf_anchor->end, DBF_STOP_REBOOT, 0, "");
	dbf_anchor_write_back();
}

static int write_back(struct notifier_block *block, unsigned long event,
		      void *data)
{
	dbf_anchor_write_back();
	return NOTIFY_DONE;
}

static int write_back_at_oops(struct notifier_block *block, unsigned long event,
			      void *data)
{
	return event == DIE_OOPS ? write_back(block, event, data) : NOTIFY_DONE;
}

/* These come before all others, which could log over the evidence. */
static struct notifier_block first_at_oops = { died, .priority = INT_MAX };
static struct notifier_block first_at_panic = { panicked, .priority = INT_MAX };
static struct notifier_block at_reboot = { rebooting, .priority = INT_MAX };

/* These come after whatever the others log. A dumper alone outlasts the drivers. */
static struct notifier_block last_at_oops = { write_back_at_oops,
					      .priority = INT_MIN };
static struct notifier_block last_at_panic = { write_back,
					       .priority = INT_MIN };
static struct kmsg_dumper last_at_reboot = { .dump = ended,
					     .max_reason = KMSG_DUMP_SHUTDOWN };

int __init dbf_notify_init(void)
{
	register_reboot_notifier(&at_reboot);
	register_die_notifier(&first_at_oops);
	atomic_notifier_chain_register(&panic_notifier_list, &first_at_panic);
	register_die_notifier(&last_at_oops);
	atomic_notifier_chain_register(&panic_notifier_list, &last_at_panic);
	kmsg_dump_register(&last_at_reboot);
	return 0;
}

void dbf_notify_exit(void)
{
	kmsg_dump_unregister(&last_at_reboot);
	atomic_notifier_chain_unregister(&panic_notifier_list, &last_at_panic);
	unregister_die_notifier(&last_at_oops);
	atomic_notifier_chain_unregister(&panic_notifier_list, &first_at_panic);
	unregister_die_notifier(&first_at_oops);
	unregister_reboot_notifier(&at_reboot);
}
