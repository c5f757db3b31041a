// SPDX-License-Identifier: GPL-2.0
/* The writers' clock, also when the timekeeper is not what it expects. */

#include <linux/delay.h>
#include <linux/pvclock_gtod.h>
#include <linux/timekeeper_internal.h>

#include "base/anchor.h"
#include "base/clock.h"
#include "fixture.h"

static struct notifier_block *listener;
static ktime_t error;
static bool repeats_update;
static u64 cycles_after_repeat;

static int pass_on(struct notifier_block *block, unsigned long was_set,
		   void *timekeeper)
{
	static struct timekeeper copy;

	copy = *(struct timekeeper *)timekeeper;
	copy.tkr_mono.base += READ_ONCE(error);
	listener->notifier_call(listener, was_set, &copy);
	if (READ_ONCE(repeats_update) && dbf_clock.cycles) {
		listener->notifier_call(listener, was_set, &copy);
		cycles_after_repeat = dbf_clock.cycles;
		/* The result comes before the sign that it is there. */
		smp_store_release(&repeats_update, false);
	}
	return NOTIFY_OK;
}

static struct notifier_block go_between = { .notifier_call = pass_on };

int fixture_hear_timekeeper(struct notifier_block *block)
{
	listener = block;
	return pvclock_gtod_register_notifier(&go_between);
}

int fixture_unhear_timekeeper(struct notifier_block *block)
{
	return pvclock_gtod_unregister_notifier(&go_between);
}

static bool clock_becomes(enum dbf_clock_kind kind)
{
	unsigned int tries = 500;

	while (READ_ONCE(dbf_anchor->clock) != kind && --tries)
		msleep(10);
	return tries;
}

/* As adjtimex() makes one. A writer could not tell its values from the last. */
static void update_with_the_same_cycles_is_withheld(struct kunit *test)
{
	unsigned int tries = 500;

	if (!clock_becomes(DBF_CLOCK_COUNTER))
		kunit_skip(test, "the clocksource is not the CPU's counter");
	WRITE_ONCE(repeats_update, true);
	/* Pairs with the release in pass_on(). */
	while (smp_load_acquire(&repeats_update) && --tries)
		msleep(10);
	KUNIT_EXPECT_NE(test, tries, 0);
	KUNIT_EXPECT_EQ(test, cycles_after_repeat, 0);
}

/* It lasts, so this suite comes last. */
static void clock_that_disagrees_is_given_up_for_good(struct kunit *test)
{
	struct dbf_live_log *log = fixture_log(test, 1, 1, 4);
	u64 before;

	if (!clock_becomes(DBF_CLOCK_COUNTER))
		kunit_skip(test, "the clocksource is not the CPU's counter");
	WRITE_ONCE(error, -NSEC_PER_SEC);
	KUNIT_EXPECT_TRUE(test, clock_becomes(DBF_CLOCK_DISTRUSTED));

	before = ktime_get_mono_fast_ns();
	debug_int_event(&log->info, 0, 1);
	KUNIT_EXPECT_GE(test, fixture_first(test, log)->stamp, before);

	WRITE_ONCE(error, 0);
	msleep(100);
	KUNIT_EXPECT_EQ(test, dbf_anchor->clock, DBF_CLOCK_DISTRUSTED);
	KUNIT_EXPECT_EQ(test, dbf_clock.cycles, 0);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(update_with_the_same_cycles_is_withheld),
	KUNIT_CASE(clock_that_disagrees_is_given_up_for_good),
	{},
};

static struct kunit_suite suite = {
	.name = "dbf_clock",
	.init = fixture_start,
	.test_cases = cases,
};
kunit_test_suite(suite);
