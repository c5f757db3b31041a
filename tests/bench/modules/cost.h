/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Counting instructions in a guest on whose clock each takes a nanosecond.
 * Writing to a module's parameter "run" measures; reading it gives lines of a
 * name and a count.
 */
#ifndef _DBF_COST_H
#define _DBF_COST_H

#include <linux/irqflags.h>
#include <linux/ktime.h>
#include <linux/module.h>
#include <linux/sched.h>

#define CALLS 2000

static char results[1024];
static size_t results_length;

static void report(const char *name, u64 count)
{
	results_length += scnprintf(results + results_length,
				    sizeof(results) - results_length,
				    "%s %llu\n", name, count);
}

static inline u64 count_loop(void (*loop)(void))
{
	u64 start, count;

	loop();
	local_irq_disable();
	/* While a reschedule is due, each preempt_enable() takes a longer way. */
	while (need_resched()) {
		local_irq_enable();
		schedule();
		local_irq_disable();
	}
	start = ktime_get_ns();
	loop();
	count = ktime_get_ns() - start;
	local_irq_enable();
	return count;
}

/* Defines a loop round a statement, which may use i, a number in a register. */
#define LOOP(name, statement)                          \
	static noinline __maybe_unused void name(void) \
	{                                              \
		int i = 1234, left = CALLS;            \
                                                       \
		OPTIMIZER_HIDE_VAR(i);                 \
		do {                                   \
			statement;                     \
			barrier();                     \
		} while (--left);                      \
	}

LOOP(empty_loop, )

/* Reports what one turn of a loop costs beyond the loop, arguments included. */
#define MEASURE(loop)                 \
	report(#loop,                 \
	       DIV_ROUND_CLOSEST_ULL( \
		       count_loop(loop) - count_loop(empty_loop), CALLS))

#define THREE_INTS "a=%d b=%d c=%d\n"
#define STRING_AND_INT "name=%s n=%d\n"

static void measure(void);

static int set_run(const char *text, const struct kernel_param *param)
{
	results_length = 0;
	measure();
	return 0;
}

static int get_run(char *buffer, const struct kernel_param *param)
{
	return scnprintf(buffer, PAGE_SIZE, "%s", results);
}

static const struct kernel_param_ops run_ops = { .set = set_run,
						 .get = get_run };
module_param_cb(run, &run_ops, NULL, 0600);

#endif /* _DBF_COST_H */
