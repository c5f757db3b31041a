// SPDX-License-Identifier: GPL-2.0
/* Work in the background, which stays off isolated CPUs. */

#include <linux/suspend.h>

#include "base/chore.h"

struct workqueue_struct *dbf_chore_queue;

void dbf_chore_kicked(struct irq_work *kick)
{
	queue_work(dbf_chore_queue,
		   &container_of(kick, struct dbf_chore, kick)->work);
}

/* For what a message sets off: some boards cannot suspend with one pending. */
bool dbf_chore_may_interrupt(void)
{
#ifdef CONFIG_SUSPEND
	if (pm_suspend_target_state != PM_SUSPEND_ON)
		return false;
#endif
	return rcu_is_watching();
}

/* Any context. Does nothing from deep in the idle loop, so ask again. */
void dbf_chore_request(struct dbf_chore *chore)
{
	/* Raising an interrupt can be traced, and tracing needs RCU. */
	if (rcu_is_watching())
		irq_work_queue(&chore->kick);
}

void dbf_chore_cancel(struct dbf_chore *chore)
{
	irq_work_sync(&chore->kick);
	cancel_work_sync(&chore->work);
}

int __init dbf_chore_init(void)
{
	dbf_chore_queue = alloc_workqueue("dbf", WQ_UNBOUND, 0);
	return dbf_chore_queue ? 0 : -ENOMEM;
}

void dbf_chore_exit(void)
{
	destroy_workqueue(dbf_chore_queue);
}
