// SPDX-License-Identifier: GPL-2.0
/* What a driver does about trouble, where nothing may sleep: on PREEMPT_RT too. */
#include <linux/irq_work.h>
#include <linux/spinlock.h>

#include "command.h"

static DEFINE_RAW_SPINLOCK(device_lock);
static debug_info_t *troubled;
static bool was_in_hardirq;

static void in_interrupt_handler(struct irq_work *work)
{
	was_in_hardirq = in_hardirq();
	raw_spin_lock(&device_lock);
	debug_set_level(troubled, DEBUG_MAX_LEVEL);
	if (debug_level_enabled(troubled, DEBUG_MAX_LEVEL))
		debug_sprintf_event(troubled, DEBUG_MAX_LEVEL, "trouble\n");
	debug_stop_all();
	raw_spin_unlock(&device_lock);
}

static struct irq_work interrupt = IRQ_WORK_INIT_HARD(in_interrupt_handler);

int do_trouble(struct command *cmd)
{
	troubled = take_log(cmd);
	if (!well_formed(cmd))
		return -EINVAL;
	irq_work_queue(&interrupt);
	irq_work_sync(&interrupt);
	reply("%d\n", was_in_hardirq);
	return 0;
}
