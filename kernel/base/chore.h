/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _DBF_CHORE_H
#define _DBF_CHORE_H

#include <linux/irq_work.h>
#include <linux/workqueue.h>

/* Work for process context that can be asked for from an NMI or an oops. */
struct dbf_chore {
	struct irq_work kick;
	struct work_struct work;
};

static inline void dbf_chore_kicked(struct irq_work *kick)
{
	schedule_work(&container_of(kick, struct dbf_chore, kick)->work);
}

#define DEFINE_DBF_CHORE(name, function)                         \
	struct dbf_chore name = {                                \
		.kick = IRQ_WORK_INIT(dbf_chore_kicked),         \
		.work = __WORK_INITIALIZER(name.work, function), \
	}

static inline void dbf_chore_request(struct dbf_chore *chore)
{
	irq_work_queue(&chore->kick);
}

static inline void dbf_chore_cancel(struct dbf_chore *chore)
{
	irq_work_sync(&chore->kick);
	cancel_work_sync(&chore->work);
}

#endif /* _DBF_CHORE_H */
