// SPDX-License-Identifier: GPL-2.0
/*
 * Waiting until every writer that is under way has finished.
 *
 * Writers run with preemption off, so a CPU that has run a work item has left
 * the writer that it was in. An RCU grace period would not do: it overlooks
 * writers in the idle loop.
 */

#include <linux/mutex.h>
#include <linux/percpu.h>
#include <linux/workqueue.h>

#include "base/quiesce.h"

static struct workqueue_struct *queue;
static DEFINE_PER_CPU(struct work_struct, visits);

/* Protects visits and visit_call. Nests inside the CPU hotplug lock. */
static DEFINE_MUTEX(visit_lock);
static void (*visit_call)(void);

static void visit(struct work_struct *work)
{
	if (visit_call)
		visit_call();
}

/* Like dbf_quiesce_pinned(), and calls a function on each CPU, in no writer. */
void dbf_quiesce_call(void (*on_each_cpu)(void))
{
	int cpu;

	mutex_lock(&visit_lock);
	visit_call = on_each_cpu;
	for_each_online_cpu(cpu)
		queue_work_on(cpu, queue, per_cpu_ptr(&visits, cpu));
	for_each_online_cpu(cpu)
		flush_work(per_cpu_ptr(&visits, cpu));
	mutex_unlock(&visit_lock);
}

/*
 * dbf_quiesce() for a caller that holds cpus_read_lock(). That lock goes outside
 * those of the logs and the roster, which a hotplug callback may want.
 */
void dbf_quiesce_pinned(void)
{
	dbf_quiesce_call(NULL);
}

/*
 * On return, the caller sees all that earlier writers stored, and later writers
 * see all that the caller stored before. The workqueue's locks order both.
 */
void dbf_quiesce(void)
{
	cpus_read_lock();
	dbf_quiesce_pinned();
	cpus_read_unlock();
}

int __init dbf_quiesce_init(void)
{
	int cpu;

	/* A driver may unregister its log from a work item in reclaim. */
	queue = alloc_workqueue("dbf", WQ_HIGHPRI | WQ_MEM_RECLAIM, 0);
	if (!queue)
		return -ENOMEM;
	for_each_possible_cpu(cpu)
		INIT_WORK(per_cpu_ptr(&visits, cpu), visit);
	return 0;
}

void dbf_quiesce_exit(void)
{
	destroy_workqueue(queue);
}
