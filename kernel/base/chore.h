/* SPDX-License-Identifier: GPL-2.0 */
/* Work in the background, which stays off isolated CPUs. */
#ifndef _DBF_CHORE_H
#define _DBF_CHORE_H

#include <linux/irq_work.h>
#include <linux/workqueue.h>

extern struct workqueue_struct *dbf_chore_queue;

int dbf_chore_init(void);
void dbf_chore_exit(void);

/* Work for process context that can be asked for from an NMI or an oops. */
struct dbf_chore {
	struct irq_work kick;
	struct work_struct work;
};

void dbf_chore_kicked(struct irq_work *kick);
bool dbf_chore_may_interrupt(void);
void dbf_chore_request(struct dbf_chore *chore);
void dbf_chore_cancel(struct dbf_chore *chore);

#define DEFINE_DBF_CHORE(name, function)                         \
	struct dbf_chore name = {                                \
		.kick = IRQ_WORK_INIT(dbf_chore_kicked),         \
		.work = __WORK_INITIALIZER(name.work, function), \
	}

#endif /* _DBF_CHORE_H */
