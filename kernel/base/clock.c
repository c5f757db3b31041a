// SPDX-License-Identifier: GPL-2.0
/*
 * The writers' clock: a copy of the timekeeper's scale for the CPU's counter,
 * which takes a third of the instructions of ktime_get_mono_fast_ns().
 *
 * This is the one file that looks into struct timekeeper, so it must be safe to
 * be wrong. At each update, the copy made at the last is read between two
 * readings of the kernel's clock, which still has the old scale too. Writers
 * get copies only once one has passed, and never again if one fails.
 */

#include <linux/clocksource.h>
#include <linux/moduleparam.h>
#include <linux/pvclock_gtod.h>
#include <linux/suspend.h>
#include <linux/timekeeper_internal.h>

#include "base/anchor.h"
#include "base/chore.h"
#include "base/clock.h"

/* The counter is read without a barrier, and so may be a little early. */
#define TOLERANCE_NS 2000

static bool fast_clock = true;
module_param(fast_clock, bool, 0644);
MODULE_PARM_DESC(fast_clock, "Read the CPU's counter, not the kernel's clock");

struct dbf_clock dbf_clock ____cacheline_aligned;

/* The kernel's clock stands still during a suspend, and the counter need not. */
static bool is_suspending;

/* Protected by the timekeeper's lock, as are changes of dbf_clock. */
static struct dbf_clock latest;
static const struct clocksource *latest_source;
static bool has_passed, has_failed;

static void warn(struct work_struct *work)
{
	pr_warn("the CPU's counter disagrees with the kernel's clock; using that from now on\n");
}

static DEFINE_DBF_CHORE(warning, warn);

static void check_latest(void)
{
	u64 before = ktime_get_mono_fast_ns(), time;

	/* After a long idle time, the copy is too old to be used or judged. */
	if (!dbf_clock_read(&latest, &time))
		return;
	has_passed = time + TOLERANCE_NS >= before &&
		     time <= ktime_get_mono_fast_ns() + TOLERANCE_NS;
	if (!has_passed) {
		has_failed = true;
		dbf_chore_request(&warning);
	}
}

static bool can_copy(const struct tk_read_base *base)
{
	return READ_ONCE(fast_clock) && !READ_ONCE(is_suspending) &&
	       !has_failed && dbf_is_counter(base->clock) && base->shift <= 32;
}

/*
 * Writers know an update by its cycles. adjtimex() can change the rest and leave
 * those; then they use the kernel's clock until the next tick.
 */
static void publish(u64 cycles_before)
{
#if DBF_HAVE_COUNTER
	WRITE_ONCE(dbf_clock.cycles, 0);
	if (!has_passed || latest.cycles == cycles_before)
		return;
	/* clock:A, pairs with clock:D. The 0 comes before the new values. */
	smp_wmb();
	dbf_clock.window = latest.window;
	dbf_clock.scale = latest.scale;
	dbf_clock.time = latest.time;
	/* clock:B, pairs with clock:C. They come before their cycles. */
	smp_store_release(&dbf_clock.cycles, latest.cycles);
#endif
}

/* At each tick, step, slew, suspend, resume and change of the clocksource. */
static int timekeeper_updated(struct notifier_block *block,
			      unsigned long was_set, void *timekeeper)
{
	const struct timekeeper *keeper = timekeeper;
	const struct tk_read_base *base = &keeper->tkr_mono;
	u64 time = base->base + (base->xtime_nsec >> base->shift);
	u64 cycles_before = latest.cycles;
	u32 kind;

	dbf_anchor_note_offset(time, keeper->offs_real);

	if (can_copy(base) && base->clock == latest_source)
		check_latest();
	else
		has_passed = false;

	latest = (struct dbf_clock){};
	latest_source = base->clock;
	if (can_copy(base)) {
		latest.cycles = base->cycle_last;
		latest.scale = (u64)base->mult << (32 - base->shift);
		/* Half a second to a second, so that the product fits. */
		latest.window = 1ULL << (62 - fls64(latest.scale));
		latest.time = time;
	}
	publish(cycles_before);
	kind = has_failed ? DBF_CLOCK_DISTRUSTED :
	       has_passed ? DBF_CLOCK_COUNTER :
			    DBF_CLOCK_KERNEL;
	if (kind != dbf_anchor->clock) {
		WRITE_ONCE(dbf_anchor->clock, kind);
		dbf_seal_member(dbf_anchor->clock);
	}
	return NOTIFY_OK;
}

static struct notifier_block timekeeper_notifier = {
	.notifier_call = timekeeper_updated,
};

static int power_changed(struct notifier_block *block, unsigned long event,
			 void *unused)
{
	WRITE_ONCE(is_suspending, event == PM_SUSPEND_PREPARE ||
					  event == PM_HIBERNATION_PREPARE ||
					  event == PM_RESTORE_PREPARE);
	/* A resumed kernel must count as newer than the one that restored it. */
	dbf_anchor_refresh();
	return NOTIFY_DONE;
}

static struct notifier_block power_notifier = {
	.notifier_call = power_changed,
};

int __init dbf_clock_init(void)
{
	int err = register_pm_notifier(&power_notifier);

	if (err)
		return err;
	err = pvclock_gtod_register_notifier(&timekeeper_notifier);
	if (err)
		unregister_pm_notifier(&power_notifier);
	return err;
}

void dbf_clock_exit(void)
{
	pvclock_gtod_unregister_notifier(&timekeeper_notifier);
	unregister_pm_notifier(&power_notifier);
	dbf_chore_cancel(&warning);
}
