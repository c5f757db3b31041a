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

static int pass_on(struct notifier_block *block, unsigned long was_set,
		   void *timekeeper)
{
	static struct timekeeper copy;

	copy = *(struct timekeeper *)timekeeper;
	copy.tkr_mono.base += READ_ONCE(error);
	return listener->notifier_call(listener, was_set, &copy);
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

/* It lasts, so this suite comes last. */
static void clock_that_disagrees_is_given_up_for_good(struct kunit *test)
{
	struct dbf_log *log = fixture_log(test, 1, 1, 4);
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
	KUNIT_CASE(clock_that_disagrees_is_given_up_for_good),
	{},
};

static struct kunit_suite suite = {
	.name = "dbf_clock",
	.init = fixture_start,
	.test_cases = cases,
};
kunit_test_suite(suite);
