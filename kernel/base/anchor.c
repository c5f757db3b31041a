// SPDX-License-Identifier: GPL-2.0
/* The page from which the reader of a dump finds all others. */

#include <linux/sched/clock.h>
#include <linux/ktime.h>
#include <linux/utsname.h>
#include <linux/workqueue.h>

#include "base/anchor.h"

/* NTP slews the wall clock against printk's by at most 5 ms in this time. */
#define REFRESH_INTERVAL (10 * HZ)

struct dbf_anchor_page *dbf_anchor;

/* Any context. */
void dbf_anchor_refresh_clock(void)
{
	preempt_disable();
	WRITE_ONCE(dbf_anchor->boot_offset,
		   ktime_get_real_fast_ns() - local_clock());
	preempt_enable();
}

static void refresh(struct work_struct *work)
{
	dbf_anchor_refresh_clock();
	schedule_delayed_work(to_delayed_work(work), REFRESH_INTERVAL);
}

static DECLARE_DEFERRABLE_WORK(refresh_work, refresh);

int __init dbf_anchor_init(void)
{
	dbf_page_init();
	dbf_anchor = dbf_page_alloc_aligned(
		&(struct dbf_page_header){ .kind = DBF_PAGE_ANCHOR });
	if (!dbf_anchor)
		return -ENOMEM;
	dbf_anchor->load_time = ktime_get_real_ns();
	strscpy(dbf_anchor->release, init_utsname()->release, DBF_UTS_LEN);
	strscpy(dbf_anchor->arch, init_utsname()->machine, DBF_UTS_LEN);
	refresh(&refresh_work.work);
	return 0;
}

void dbf_anchor_exit(void)
{
	cancel_delayed_work_sync(&refresh_work);
	dbf_page_free(dbf_anchor);
}
