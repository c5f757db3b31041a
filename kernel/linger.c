// SPDX-License-Identifier: GPL-2.0
/*
 * What becomes of a log that is unregistered. Closed logs linger for readers in
 * two queues, so that those without evidence never push out those with.
 */

#include <linux/moduleparam.h>
#include <linux/sizes.h>

#include "base/anchor.h"
#include "base/cursor.h"
#include "base/root.h"
#include "crash/incident.h"
#include "debugfs/debugfs.h"
#include "linger.h"
#include "log/list.h"

/* Besides its entries, a log has a page of its own, a table and some files. */
#define OVERHEAD_PAGES 3

struct queue {
	struct list_head logs; /* the oldest first */
	u64 used;
	unsigned int limit;
};

/* Protects both queues. One counts logs, and the other KiB. */
static DEFINE_MUTEX(linger_lock);
static struct queue recent = { LIST_HEAD_INIT(recent.logs) };
static struct queue evidence = { LIST_HEAD_INIT(evidence.logs), 0, SZ_8K };

static u64 kb_of(unsigned long pages)
{
	return (u64)(pages + OVERHEAD_PAGES) * (PAGE_SIZE / SZ_1K);
}

/* The storage of a closed log stays as it is. */
static u64 weight_in(const struct queue *queue, const struct dbf_live_log *log)
{
	return queue == &evidence ? kb_of(log->storage->nr_pages) : 1;
}

static void discard(struct dbf_live_log *log)
{
	debugfs_remove(log->streams_dir);
	dbf_list_free_name(log);
	dbf_list_remove(log);
	dbf_log_close(log);
	dbf_log_put(log);
}

static void evict(struct queue *queue, struct dbf_live_log *log)
{
	lockdep_assert_held(&linger_lock);
	queue->used -= weight_in(queue, log);
	list_del(&log->in_lingering);
	discard(log);
}

/* The oldest, but those that hold the first unsaved incident go last. */
static struct dbf_live_log *next_to_go(struct queue *queue)
{
	struct dbf_live_log *log;

	list_for_each_entry(log, &queue->logs, in_lingering)
		if (log->incident.kept != dbf_incident_first_unsaved() ||
		    weight_in(queue, log) > queue->limit)
			return log;
	return list_first_entry(&queue->logs, struct dbf_live_log,
				in_lingering);
}

/* Returns whether a log had to go. */
static bool trim(struct queue *queue)
{
	bool was_full = queue->used > queue->limit;

	while (queue->used > queue->limit)
		evict(queue, next_to_go(queue));
	return was_full;
}

/* A probe that is deferred again and again is one piece of evidence. */
static void forget_earlier_probe(const char *name)
{
	struct dbf_live_log *log, *next;

	list_for_each_entry_safe(log, next, &evidence.logs, in_lingering)
		if (!log->has_failure && !strcmp(log->info.name, name))
			evict(&evidence, log);
}

static void enqueue(struct queue *queue, struct dbf_live_log *log)
{
	char name[DBF_NAME_LEN + sizeof("~closed4294967295")];
	struct dentry *old_dir = log->streams_dir;

	dbf_log_close(log);
	snprintf(name, sizeof(name), "%s~closed%u", log->info.name,
		 dbf_log_id(log));
	if (dbf_stats_create_dir(log, name))
		pr_warn("%s: cannot create its files; it is in a dump only\n",
			name);
	/* Only now, so that readers find the log under one name or the other. */
	debugfs_remove(old_dir);
	dbf_list_free_name(log);

	mutex_lock(&linger_lock);
	if (queue == &evidence)
		forget_earlier_probe(log->info.name);
	queue->used += weight_in(queue, log);
	/* One that can never fit goes itself, and leaves the others alone. */
	if (weight_in(queue, log) > queue->limit)
		list_add(&log->in_lingering, &queue->logs);
	else
		list_add_tail(&log->in_lingering, &queue->logs);
	if (trim(queue) && queue == &evidence)
		dbf_anchor_report_shortage(DBF_SHORT_OF_LINGER);
	mutex_unlock(&linger_lock);
}

static bool ring_has_exception(const struct dbf_ring *ring,
			       struct dbf_range range)
{
	struct dbf_ring_cursor cursor = { ring, range, .backwards = true };
	struct dbf_ring_entry head;

	while (dbf_cursor_next(&cursor, &head)) {
		if (head.flags & DBF_SLOT_EXCEPTION)
			return true;
		cond_resched();
	}
	return false;
}

/* Also makes a log that is too large for the queue keep just its newest entries. */
static bool holds_evidence(struct dbf_live_log *log, bool probe_failed)
{
	u64 limit = READ_ONCE(evidence.limit);
	bool has_entries = false;
	struct dbf_shape shape;
	unsigned int i;

	if (dbf_log_has_flag(log, DBF_LOG_INCIDENTS))
		log->has_failure = dbf_incident_is_unsaved(log->incident.last);
	else if (!log->keeps_evidence)
		return false;
	mutex_lock(&log->lock);
	shape = log->storage->shape;
	for (i = 0; i < dbf_count_rings(&shape) && !log->has_failure; i++) {
		const struct dbf_ring *ring = &log->storage->rings[i];
		struct dbf_range window = dbf_ring_window(ring);

		has_entries |= window.start != window.end;
		log->has_failure = ring_has_exception(ring, window);
	}
	mutex_unlock(&log->lock);
	if (!limit || !(log->has_failure || (probe_failed && has_entries)))
		return false;

	if (kb_of((unsigned long)shape.pages * dbf_count_rings(&shape)) > limit)
		dbf_log_resize(log,
			       max(1ULL,
				   div_u64(limit / 2 / (PAGE_SIZE / SZ_1K),
					   dbf_count_rings(&shape))),
			       true);
	return true;
}

void dbf_linger_offer(struct dbf_live_log *log, bool probe_failed)
{
	if (holds_evidence(log, probe_failed))
		enqueue(&evidence, log);
	else if (READ_ONCE(recent.limit))
		enqueue(&recent, log);
	else
		discard(log);
}

static int set_limit(const char *text, const struct kernel_param *param)
{
	int err;

	mutex_lock(&linger_lock);
	err = param_set_uint(text, param);
	trim(container_of(param->arg, struct queue, limit));
	mutex_unlock(&linger_lock);
	return err;
}

static const struct kernel_param_ops limit_ops = {
	.set = set_limit,
	.get = param_get_uint,
};

module_param_cb(linger, &limit_ops, &recent.limit, 0644);
MODULE_PARM_DESC(linger, "Keep the last N unregistered logs for readers");
module_param_cb(linger_kb, &limit_ops, &evidence.limit, 0644);
MODULE_PARM_DESC(linger_kb, "KiB for unregistered logs that hold evidence");

static bool evict_by_id(struct queue *queue, u32 id)
{
	struct dbf_live_log *log;

	list_for_each_entry(log, &queue->logs, in_lingering) {
		if (dbf_log_id(log) == id) {
			evict(queue, log);
			return true;
		}
	}
	return false;
}

static int set_discard(const char *text, const struct kernel_param *param)
{
	bool found;
	u32 id;

	if (kstrtou32(text, 10, &id))
		return -EINVAL;
	mutex_lock(&linger_lock);
	found = evict_by_id(&evidence, id) || evict_by_id(&recent, id);
	mutex_unlock(&linger_lock);
	return found ? 0 : -ENOENT;
}

static const struct kernel_param_ops discard_ops = { .set = set_discard };

module_param_cb(linger_discard, &discard_ops, NULL, 0200);
MODULE_PARM_DESC(linger_discard, "Frees the unregistered log with this id");

void dbf_linger_exit(void)
{
	mutex_lock(&linger_lock);
	recent.limit = 0;
	evidence.limit = 0;
	trim(&recent);
	trim(&evidence);
	mutex_unlock(&linger_lock);
}
