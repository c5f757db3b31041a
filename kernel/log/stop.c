// SPDX-License-Identifier: GPL-2.0
/* The switch for all logs: its sysctls, and the recovery after an oops. */

#include "base/anchor.h"
#include "base/chore.h"
#include "base/root.h"
#include "base/scratch.h"
#include "log/cause.h"
#include "log/list.h"
#include "log/stop.h"

int dbf_active __read_mostly = 1;
/* Not before dbf starts: built-in code may ask for a stop that early. */
int dbf_stoppable __read_mostly;

/* Serialises starts, and the recovery before them. */
static DEFINE_MUTEX(start_lock);
static atomic_t oopses_to_recover_from;

static void announce(struct work_struct *work)
{
	static const char *const causes[] = {
		[DBF_STOP_SYSCTL] = "on request",
		[DBF_STOP_DRIVER] = "by a driver",
		[DBF_STOP_OOPS] = "by an oops",
	};
	u32 reason = READ_ONCE(dbf_anchor->stop_reason);

	if (reason != DBF_STOP_NONE && reason != DBF_STOP_PANIC)
		pr_notice(
			"logging stopped %s; sysctl %s.debug_active=1 starts it again\n",
			causes[reason], dbf_root_name);
}

static DEFINE_DBF_CHORE(announcement, announce);

static void forget_stop(void)
{
	WRITE_ONCE(dbf_anchor->stop_reason, DBF_STOP_NONE);
	WRITE_ONCE(dbf_anchor->stop_time, 0);
	WRITE_ONCE(dbf_anchor->stop.reason, DBF_STOP_NONE);
	dbf_seal_page(&dbf_anchor->header);
}

/* Any context. The first reason stands. */
void dbf_stop_logging(enum dbf_stop_reason reason, unsigned long ip,
		      const char *words)
{
	if (!READ_ONCE(dbf_stoppable) || !xchg(&dbf_active, 0))
		return;
	/* First, in case the machine does not get through the details. */
	WRITE_ONCE(dbf_anchor->stop_reason, reason);
	dbf_cause_record(&dbf_anchor->stop, reason, ip, words);
	WRITE_ONCE(dbf_anchor->stop_time, dbf_anchor->stop.time);
	dbf_seal_member(dbf_anchor->stop_time);
	/* Pairs with the exchange in start(), which may have overtaken this. */
	smp_mb();
	if (READ_ONCE(dbf_active))
		forget_stop();
	if (reason != DBF_STOP_PANIC)
		dbf_chore_request(&announcement);
}

void dbf_stop_all(void)
{
	dbf_stop_logging(DBF_STOP_DRIVER, _RET_IP_, "");
}
EXPORT_SYMBOL(dbf_stop_all);

static void reclaim(struct dbf_live_log *log, void *unused)
{
	dbf_log_reclaim(log);
}

/*
 * An oops may have killed a writer. What that held is evidence while logging is
 * stopped, and in the way once it goes on.
 */
static void recover(void)
{
	lockdep_assert_held(&start_lock);
	if (!atomic_xchg(&oopses_to_recover_from, 0))
		return;
	dbf_list_for_each(reclaim, NULL);
}

static void recover_if_active(struct work_struct *work)
{
	mutex_lock(&start_lock);
	if (READ_ONCE(dbf_active))
		recover();
	mutex_unlock(&start_lock);
}

static DEFINE_DBF_CHORE(recovery, recover_if_active);

static void start(void)
{
	mutex_lock(&start_lock);
	if (!READ_ONCE(dbf_active)) {
		recover();
		forget_stop();
		/* Fully ordered, for dbf_stop_logging() and dbf_stop_at_oops(). */
		xchg(&dbf_active, 1);
		/* An oops that came in between has left it to us. */
		recover();
	}
	mutex_unlock(&start_lock);
}

/* In the context of the oops, whose task is about to die. */
void dbf_stop_at_oops(unsigned long ip, const char *words)
{
	struct dbf_incident *stop = &dbf_anchor->stop;

	dbf_stop_logging(DBF_STOP_OOPS, ip, words);
	/* A stop at an oops that was only overheard lacks its place. */
	if (READ_ONCE(stop->reason) == DBF_STOP_OOPS && !stop->ip) {
		dbf_cause_record(stop, DBF_STOP_OOPS, ip, words);
		WRITE_ONCE(dbf_anchor->stop_time, stop->time);
		dbf_seal_member(dbf_anchor->stop_time);
	}
	dbf_scratch_reset();
	atomic_inc(&oopses_to_recover_from);
	/* Either start() sees the count, or this sees that it has started. */
	smp_mb__after_atomic();
	if (READ_ONCE(dbf_active))
		dbf_chore_request(&recovery);
}

/* Writes are parsed here, since proc_dointvec() would take "0 junk" for 0. */
static int handle_sysctl(dbf_ctl_table *table, int write, void *buffer,
			 size_t *length, loff_t *position)
{
	const char *value;

	if (!write)
		return proc_dointvec(table, write, buffer, length, position);

	/* The buffer is a copy, with a NUL behind it. */
	if (strlen(buffer) != *length)
		return -EINVAL;
	value = strim(buffer);
	if (strcmp(value, "0") && strcmp(value, "1"))
		return -EINVAL;

	if (table->data == &dbf_stoppable)
		WRITE_ONCE(dbf_stoppable, *value == '1');
	else if (*value == '1')
		start();
	else
		dbf_stop_logging(DBF_STOP_SYSCTL, 0, "");
	*position += *length;
	return 0;
}

#define SWITCH(name, variable)                 \
	{                                      \
		.procname = name,              \
		.data = &(variable),           \
		.maxlen = sizeof(int),         \
		.mode = 0644,                  \
		.proc_handler = handle_sysctl, \
	}

static struct ctl_table sysctls[] = {
	SWITCH("debug_active", dbf_active),
	SWITCH("debug_stoppable", dbf_stoppable),
	{},
};

static struct ctl_table_header *sysctl_header;

int __init dbf_stop_init(void)
{
	sysctl_header = dbf_register_sysctl(dbf_root_name, sysctls);
	if (!sysctl_header && IS_ENABLED(CONFIG_SYSCTL)) {
		pr_err("cannot create /proc/sys/%s: no memory, or it exists and root= must name another\n",
		       dbf_root_name);
		return -ENOMEM;
	}
	WRITE_ONCE(dbf_stoppable, 1);
	return 0;
}

void dbf_stop_exit(void)
{
	unregister_sysctl_table(sysctl_header);
	WRITE_ONCE(dbf_stoppable, 0);
	dbf_chore_cancel(&announcement);
	dbf_chore_cancel(&recovery);
}
