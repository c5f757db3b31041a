// SPDX-License-Identifier: GPL-2.0
/* The page from which the reader of a dump finds all others. */

#include <linux/ktime.h>
#include <linux/sched/clock.h>
#include <linux/utsname.h>

#include "base/anchor.h"
#include "base/chore.h"
#include "base/region.h"

/* NTP slews the monotonic clock against printk's by at most 5 ms in this time. */
#define REFRESH_INTERVAL (10 * HZ)

struct dbf_anchor_page *dbf_anchor;

static struct dbf_clock_step *step(u32 number)
{
	return &dbf_anchor->steps[number % DBF_MAX_CLOCK_STEPS];
}

static u32 count_steps(void)
{
	/* Pairs with the release in dbf_anchor_note_offset(). */
	return smp_load_acquire(&dbf_anchor->nr_steps);
}

const struct dbf_clock_step *dbf_anchor_step_at(u64 monotonic)
{
	u32 number = count_steps() - 1;
	u32 oldest = number - min_t(u32, number, DBF_MAX_CLOCK_STEPS - 2);

	while (step(number)->from > monotonic && number != oldest)
		number--;
	return step(number);
}

/* Makes a step if the wall clock's offset is not what it was. */
void dbf_anchor_note_offset(u64 monotonic, s64 wall)
{
	u32 number = dbf_anchor->nr_steps;

	if (wall == step(number - 1)->wall)
		return;
	*step(number) = (struct dbf_clock_step){
		.from = monotonic,
		.wall = wall,
		.printk = local_clock() - monotonic,
	};
	/* The step comes before the count that covers it. */
	smp_store_release(&dbf_anchor->nr_steps, number + 1);
	dbf_seal_page(&dbf_anchor->header);
	if (number + 1 >= DBF_MAX_CLOCK_STEPS)
		dbf_anchor_report_shortage(DBF_SHORT_OF_STEPS);
}

/* Brings up to date what changes without dbf being told. */
void dbf_anchor_refresh(void)
{
	struct dbf_clock_step *last = step(count_steps() - 1);
	u64 now, taint = 0;
	unsigned int flag;
	s64 offset;

	preempt_disable();
	now = ktime_get_mono_fast_ns();
	offset = local_clock() - now;
	preempt_enable();
	atomic64_set((atomic64_t *)&last->printk, offset);
	WRITE_ONCE(dbf_anchor->boot_offset, last->wall - offset);
	WRITE_ONCE(dbf_anchor->alive_monotonic, now);
	WRITE_ONCE(dbf_anchor->alive_time, now + last->wall);

	for (flag = 0; flag < TAINT_FLAGS_COUNT; flag++)
		taint |= (u64) !!test_taint(flag) << flag;
	WRITE_ONCE(dbf_anchor->taint, taint);
	memcpy(dbf_anchor->host, init_utsname()->nodename, __NEW_UTS_LEN);
	dbf_seal_page(&dbf_anchor->header);
}

/* Not where the shortage arises: a writer may hold a lock that printk needs. */
static void announce(struct work_struct *work)
{
	static const char *const effects[] = {
		[const_ilog2(DBF_SHORT_OF_CALLERS)] =
			"no room for more callers; some entries have none",
		[const_ilog2(DBF_SHORT_OF_TEXTS)] =
			"no room for more text; some callers have no name, and some messages cost more",
		[const_ilog2(DBF_SHORT_OF_STEPS)] =
			"the clock was set too often; the oldest entries may show a wrong time",
		[const_ilog2(DBF_SHORT_OF_LINGER)] =
			"no room for more closed logs; the oldest with evidence was freed",
		[const_ilog2(DBF_SHORT_OF_REGION)] =
			"the reserved region is full; some logs will not survive a reset",
	};
	static unsigned long announced;
	unsigned long news = READ_ONCE(dbf_anchor->shortages) & ~announced;
	unsigned int bit;

	announced |= news;
	for_each_set_bit(bit, &news, ARRAY_SIZE(effects))
		pr_warn("%s\n", effects[bit]);
}

static DEFINE_DBF_CHORE(announcement, announce);

/* Records a DBF_SHORT_OF_*, and has the kernel say it once. */
void dbf_anchor_report_shortage(u32 shortage)
{
	if (READ_ONCE(dbf_anchor->shortages) & shortage)
		return;
	atomic_or(shortage, (atomic_t *)&dbf_anchor->shortages);
	dbf_seal_member(dbf_anchor->shortages);
	dbf_chore_request(&announcement);
}

/* Gets the region out of the caches, which a reset discards. */
void dbf_anchor_write_back(void)
{
	dbf_anchor_refresh();
	dbf_region_write_back(false);
}

/* A hang gives no notice, so a region is written back every second. */
static void refresh(struct work_struct *work)
{
	dbf_anchor_refresh();
	dbf_region_write_back(true);
	/* The request may have come from where it could not be made. */
	if (READ_ONCE(dbf_anchor->shortages))
		queue_work(dbf_chore_queue, &announcement.work);
	queue_delayed_work(dbf_chore_queue, to_delayed_work(work),
			   dbf_region.own.start ? round_jiffies_relative(HZ) :
						  REFRESH_INTERVAL);
}

static DECLARE_DEFERRABLE_WORK(refresh_work, refresh);

int __init dbf_anchor_init(void)
{
	dbf_region_init();
	dbf_anchor = dbf_page_make_anchor();
	/* A region always has this page, so there is nothing to undo. */
	if (!dbf_anchor)
		return -ENOMEM;
	dbf_anchor->uts_address = (unsigned long)&init_uts_ns;
	dbf_anchor->loads = dbf_region.loads;
	dbf_anchor->load_time = ktime_get_real_ns();
	strscpy(dbf_anchor->release, init_utsname()->release, DBF_UTS_LEN);
	strscpy(dbf_anchor->arch, init_utsname()->machine, DBF_UTS_LEN);
	dbf_anchor->steps[0].wall = ktime_mono_to_real(0);
	dbf_anchor->nr_steps = 1;
	/* Not deferrable then: one idle CPU would put it off. */
	if (dbf_region.own.start)
		INIT_DELAYED_WORK(&refresh_work, refresh);
	refresh(&refresh_work.work);
	return 0;
}

void dbf_anchor_exit(void)
{
	cancel_delayed_work_sync(&refresh_work);
	dbf_chore_cancel(&announcement);
	dbf_page_free_anchor(dbf_anchor);
	dbf_region_exit();
}
