// SPDX-License-Identifier: GPL-2.0
/* Getting the reserved region out of the caches, which a reset discards. */

#include <linux/kdebug.h>
#include <linux/reboot.h>

#include "base/anchor.h"
#include "base/chore.h"
#include "base/region.h"
#include "base/writeback.h"

static void write_back(void)
{
	dbf_anchor_refresh();
	dbf_region_write_back();
}

/* A hang gives no notice. Not deferrable: one idle CPU would put it off. */
static void tick(struct work_struct *work)
{
	write_back();
	queue_delayed_work(dbf_chore_queue, to_delayed_work(work),
			   round_jiffies_relative(HZ));
}

static DECLARE_DELAYED_WORK(tick_work, tick);

static int ending(struct notifier_block *block, unsigned long event, void *data)
{
	write_back();
	return NOTIFY_DONE;
}

static int died(struct notifier_block *block, unsigned long event, void *args)
{
	return event == DIE_OOPS ? ending(block, event, args) : NOTIFY_DONE;
}

/* Last, after whatever the other notifiers log. */
#define LAST_NOTIFIER(name, call)                               \
	struct notifier_block name = { .notifier_call = (call), \
				       .priority = INT_MIN }

static LAST_NOTIFIER(die_notifier, died);
static LAST_NOTIFIER(panic_notifier, ending);
static LAST_NOTIFIER(reboot_notifier, ending);

void __init dbf_writeback_init(void)
{
	if (!dbf_region.own.start)
		return;
	register_die_notifier(&die_notifier);
	atomic_notifier_chain_register(&panic_notifier_list, &panic_notifier);
	register_reboot_notifier(&reboot_notifier);
	tick(&tick_work.work);
}

void dbf_writeback_exit(void)
{
	if (!dbf_region.own.start)
		return;
	cancel_delayed_work_sync(&tick_work);
	unregister_reboot_notifier(&reboot_notifier);
	atomic_notifier_chain_unregister(&panic_notifier_list, &panic_notifier);
	unregister_die_notifier(&die_notifier);
}
