// SPDX-License-Identifier: GPL-2.0
/* The peers. The event must be enabled in tracefs before they are measured. */

#include "cost.h"

#define CREATE_TRACE_POINTS
#include "cost_trace.h"

static char name[17] = "sixteen-bytes-ok";

LOOP(printk_ints, trace_printk(THREE_INTS, i, 2, 3))
LOOP(printk_string, trace_printk(STRING_AND_INT, name, i))
LOOP(tracepoint, trace_cost_words(i, 2, 3))
LOOP(clock, ktime_get_real_fast_ns())

static void measure(void)
{
	MEASURE(printk_ints);
	MEASURE(printk_string);
	MEASURE(tracepoint);
	MEASURE(clock);
}

MODULE_DESCRIPTION("What calls to ftrace cost");
MODULE_LICENSE("GPL");
