// SPDX-License-Identifier: GPL-2.0
/*
 * Incidents: the failures whose history is kept until it has been saved.
 *
 * An incident moves logs to their next area, as an exception does, and writes a
 * message to the list of incidents. That runs like a writer, in the context of
 * the failure. Only telling user space is left to a work item.
 */

#include <linux/kobject.h>
#include <linux/moduleparam.h>

#include "base/chore.h"
#include "base/clock.h"
#include "base/cursor.h"
#include "crash/incident.h"
#include "crash/own_log.h"
#include "debugfs/debugfs.h"
#include "log/list.h"
#include "message/fields.h"
#include "message/render.h"

#define LIST_KB 16
#define MAX_CAUSE 255
/* How far other CPUs may have logged on when an exception is looked for. */
#define MAX_ENTRIES_SINCE 64
/* User space is told once the kernel's report has had time to be printed. */
#define ANNOUNCE_DELAY HZ
#define REMINDER_INTERVAL (10 * HZ)
/* Failures that are further apart are no storm. */
#define STORM_INTERVAL HZ

static unsigned int incident_holdoff = 10;
module_param(incident_holdoff, uint, 0644);
MODULE_PARM_DESC(incident_holdoff,
		 "Seconds in which failures are part of the last incident");

static struct dbf_live_log *list;

/*
 * Incidents count from 1. Whoever has raised latest above dbf_incidents.count is
 * recording one, and owns the rest.
 */
static u32 latest;
static u64 began;
static char message[sizeof(long) + SZ_2K];
static char cause_text[DBF_NAME_LEN + MAX_CAUSE];
static u8 exception[sizeof(struct dbf_ring_entry) + SZ_1K] __aligned(8);

bool dbf_incident_is_running(void)
{
	return READ_ONCE(list);
}

u32 dbf_incident_latest(void)
{
	return READ_ONCE(latest);
}

u32 dbf_incident_first_unsaved(void)
{
	return READ_ONCE(dbf_incidents.saved) + 1;
}

/*
 * Telling user space
 */

static u32 announced;

static struct kobject *get_module_kobject(void)
{
#ifdef MODULE
	return kobject_get(&THIS_MODULE->mkobj.kobj);
#elif defined(CONFIG_SYSFS)
	return module_kset ? kset_find_obj(module_kset, "dbf") : NULL;
#else
	return NULL;
#endif
}

static void announce(struct work_struct *work)
{
	struct kobject *module = get_module_kobject();
	char variable[sizeof("DBF_INCIDENT=4294967295")];

	if (!module)
		return;
	WRITE_ONCE(announced, READ_ONCE(dbf_incidents.count));
	snprintf(variable, sizeof(variable), "DBF_INCIDENT=%u", announced);
	sysfs_notify(module, "parameters", "incidents");
	if (dbf_incident_is_running())
		kobject_uevent_env(module, KOBJ_CHANGE,
				   (char *[]){ variable, NULL });
	kobject_put(module);
}

static DECLARE_DELAYED_WORK(announcement, announce);

static void plan_announcement(struct work_struct *work)
{
	if (READ_ONCE(announced) != READ_ONCE(dbf_incidents.count))
		queue_delayed_work(dbf_chore_queue, &announcement,
				   ANNOUNCE_DELAY);
}

static DEFINE_DBF_CHORE(planning, plan_announcement);

/* For an incident in a suspend or in the idle loop, which cannot ask for a chore. */
static void remind(struct work_struct *work)
{
	plan_announcement(work);
	queue_delayed_work(dbf_chore_queue, to_delayed_work(work),
			   REMINDER_INTERVAL);
}

static DECLARE_DEFERRABLE_WORK(reminder, remind);

/*
 * Recording
 */

/* The totals do not show what goes to the pages that a resize is filling. */
static bool has_logged(const struct dbf_live_log *log, u64 written)
{
	return written != log->incident.written || log->page->next_table;
}

static bool any_driver_has_logged(void)
{
	struct dbf_live_log *log;

	dbf_list_for_each_driver_log(log)
		if (has_logged(log, dbf_log_totals(log).written))
			return true;
	return false;
}

/* Whether a failure at @now is part of the incident @last. */
static bool joins(u32 last, enum dbf_urgency urgency, u64 now)
{
	static unsigned long failed; /* when anything last did */
	s64 holdoff = (s64)READ_ONCE(incident_holdoff) * NSEC_PER_SEC;
	bool is_storm = jiffies - xchg(&failed, jiffies) < STORM_INTERVAL;
	bool is_saved = !dbf_incident_is_unsaved(last);

	if (!last || urgency == DBF_URGENT || (s64)(now - began) >= holdoff)
		return false;
	/* Once an incident is announced, its logs may have been read. */
	if (urgency == DBF_IF_SAVED)
		return !is_saved && READ_ONCE(announced) != last;
	return !is_saved || is_storm;
}

u32 dbf_incident_begin(enum dbf_urgency urgency)
{
	/* Pairs with the release in dbf_incident_end(). */
	u32 last = smp_load_acquire(&dbf_incidents.count);
	u64 now = DBF_STAMP_TIME(dbf_stamp_now());

	if (joins(last, urgency, now) || !dbf_incident_is_running() ||
	    (urgency == DBF_IF_LOGGED && !any_driver_has_logged()) ||
	    cmpxchg(&latest, last, last + 1) != last)
		return 0;
	began = now;
	return last + 1;
}

/* A log that has been silent stays as it is, and so does what it holds. */
static void move_logs(u32 number)
{
	struct dbf_live_log *log;

	dbf_list_for_each_driver_log(log) {
		if (dbf_log_has_flag(log, DBF_LOG_INCIDENTS) &&
		    has_logged(log, dbf_log_totals(log).written))
			dbf_log_preserve(log, number);
		log->incident.written = dbf_log_totals(log).written;
	}
}

/* As dbf_format.h specifies it. Returns its length. */
static size_t describe(char *out, size_t size, u32 number, const char *kind,
		       const char *cause)
{
	size_t length = scnprintf(out, size, "%u %s\n", number, kind), i;
	unsigned int unnamed = 0;
	struct dbf_live_log *log;

	for (i = 0; i < MAX_CAUSE && cause[i] && cause[i] != '\n'; i++)
		out[length++] = cause[i];
	out[length++] = '\n';
	dbf_list_for_each_driver_log(log) {
		if (READ_ONCE(log->incident.last) != number)
			continue;
		if (size - length < 2 * DBF_NAME_LEN)
			unnamed++;
		else
			length += sprintf(out + length, "%u %s\n",
					  log->incident.area, log->info.name);
	}
	if (unnamed)
		length += sprintf(out + length, "+%u\n", unnamed);
	return length;
}

void dbf_incident_end(u32 number, const char *kind, const char *cause)
{
	char *text = message + sizeof(long);

	if (!number)
		return;
	move_logs(number);
	dbf_own_log_write(list, DBF_SOURCE(0, 0, raw_smp_processor_id()),
			  dbf_stamp_now(), text,
			  describe(text, SZ_2K, number, kind, cause));
	dbf_log_preserve(list, number);
	/* Whoever sees the count finds the message, and may begin the next. */
	smp_store_release(&dbf_incidents.count, number);
	if (dbf_chore_may_interrupt())
		dbf_chore_request(&planning);
}

/* The name of the log, and the text of the exception that this CPU has just written. */
static const char *cause_of(const struct dbf_live_log *log,
			    const struct dbf_area *area)
{
	const struct dbf_ring *ring =
		&area->rings[raw_smp_processor_id() & READ_ONCE(area->cpu_mask)];
	u64 end = dbf_ring_end(ring);
	struct dbf_ring_cursor cursor = { ring, dbf_ring_window(ring), true };
	struct dbf_ring_entry *entry = (struct dbf_ring_entry *)exception;
	size_t length = sprintf(cause_text, "%s: ", log->info.name);
	size_t room = sizeof(cause_text) - length, added = 0;

	while (dbf_cursor_next(&cursor, entry) &&
	       end - cursor.sequence - cursor.slots < MAX_ENTRIES_SINCE) {
		if (!(entry->flags & DBF_SLOT_EXCEPTION) ||
		    !dbf_cursor_read(&cursor, entry, SZ_1K))
			continue;
		if (entry->flags & DBF_SLOT_MESSAGE)
			added = dbf_render_message(cause_text + length, room,
						   entry->data, entry->size);
		else
			added = dbf_fields_render(cause_text + length, room,
						  log->page, entry);
		break;
	}
	cause_text[added ? length + added : length - strlen(": ")] = '\0';
	return cause_text;
}

/* By the writer of an exception in @area. */
void dbf_incident_at_exception(struct dbf_live_log *log,
			       const struct dbf_area *area)
{
	bool is_moved_here = dbf_log_has_flag(log, DBF_LOG_INCIDENTS);
	u32 number, joined;

	if (!is_moved_here && !log->keeps_evidence)
		return;
	/* What has been saved cannot show a failure that came later. */
	number = dbf_incident_begin(log->incident.failed == READ_ONCE(latest) ?
					    DBF_AFTER_HOLDOFF :
					    DBF_IF_SAVED);
	joined = READ_ONCE(latest);
	WRITE_ONCE(log->incident.failed, joined);
	if (is_moved_here)
		dbf_log_preserve(log, joined);
	else if (xchg(&log->incident.last, joined) != joined)
		log->incident.area = area->number;
	if (number)
		dbf_incident_end(number, "exception", cause_of(log, area));
}

/*
 * Releasing
 */

static void release(struct dbf_live_log *log, void *saved)
{
	dbf_log_release(log, *(u32 *)saved);
}

static int set_saved(const char *text, const struct kernel_param *param)
{
	u32 number;

	if (kstrtou32(text, 10, &number) ||
	    number > READ_ONCE(dbf_incidents.count)) {
		pr_err("incidents_saved= takes the number of an incident, up to %u\n",
		       READ_ONCE(dbf_incidents.count));
		return -EINVAL;
	}
	if (dbf_incident_is_unsaved(number)) {
		WRITE_ONCE(dbf_incidents.saved, number);
		dbf_list_for_each(release, &number);
	}
	return 0;
}

static const struct kernel_param_ops saved_ops = {
	.set = set_saved,
	.get = param_get_uint,
};

module_param_cb(incidents_saved, &saved_ops, &dbf_incidents.saved, 0644);
MODULE_PARM_DESC(incidents_saved, "Releases the incidents up to this number");

static int refuse(const char *text, const struct kernel_param *param)
{
	return -EPERM;
}

static const struct kernel_param_ops count_ops = {
	.set = refuse,
	.get = param_get_uint,
};

module_param_cb(incidents, &count_ops, &dbf_incidents.count, 0444);
MODULE_PARM_DESC(incidents, "Shows how many there have been; can be polled");

int __init dbf_incident_init(void)
{
	/* Of two areas, one holds the first unsaved incident and one the rest. */
	struct dbf_live_log *log =
		dbf_own_log_create("incidents", ".incidents", LIST_KB, 2,
				   DBF_LOG_INCIDENT_LIST | DBF_LOG_INCIDENTS);

	if (!log)
		return -ENOMEM;
	/* Whoever finds the list finds it as it was made. */
	smp_store_release(&list, log);
	remind(&reminder.work);
	return 0;
}

/* Neither a driver nor a notifier is left. */
void dbf_incident_exit(void)
{
	cancel_delayed_work_sync(&reminder);
	dbf_chore_cancel(&planning);
	cancel_delayed_work_sync(&announcement);
	dbf_own_log_remove(xchg(&list, NULL));
	/* The removal of its file would not wake a program that polls. */
	announce(NULL);
}
