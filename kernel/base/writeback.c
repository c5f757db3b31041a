// SPDX-License-Identifier: GPL-2.0
/* Getting the reserved region out of the caches, which a reset discards. */

#include "base/anchor.h"
#include "base/chore.h"
#include "base/region.h"
#include "base/writeback.h"

void dbf_writeback_now(void)
{
	dbf_anchor_refresh();
	dbf_region_write_back(false);
}

/* A hang gives no notice. Not deferrable: one idle CPU would put it off. */
static void tick(struct work_struct *work)
{
	dbf_anchor_refresh();
	dbf_region_write_back(true);
	queue_delayed_work(dbf_chore_queue, to_delayed_work(work),
			   round_jiffies_relative(HZ));
}

static DECLARE_DELAYED_WORK(tick_work, tick);

void __init dbf_writeback_init(void)
{
	if (dbf_region.own.start)
		tick(&tick_work.work);
}

void dbf_writeback_exit(void)
{
	cancel_delayed_work_sync(&tick_work);
}
