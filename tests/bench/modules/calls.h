/* SPDX-License-Identifier: GPL-2.0 */
/* The same calls for dbf and for the built-in s390dbf. */

#include "cost.h"

/* Fewer entries than two loops write, so that the last loop fills it. */
#define LOG_PAGES 32
#define BUF_SIZE 32

static debug_info_t *messages, *wide, *raw;
static char name[17] = "sixteen-bytes-ok";
static u8 data[BUF_SIZE];
static int length = sizeof(data);
module_param(length, int, 0400);
MODULE_PARM_DESC(length, "A length that the compiler cannot know");

LOOP(sprintf_ints, debug_sprintf_event(messages, 1, THREE_INTS, i, 2, 3))
LOOP(sprintf_long_format,
     debug_sprintf_event(
	     messages, 1,
	     "a format that goes on for a good while about queue %d, before it comes to its state %d and to the error that it met, %d\n",
	     i, 2, 3))
LOOP(sprintf_string, debug_sprintf_event(messages, 1, STRING_AND_INT, name, i))
LOOP(sprintf_string_wide, debug_sprintf_event(wide, 1, STRING_AND_INT, name, i))
LOOP(sprintf_constant,
     debug_sprintf_event(messages, 1, STRING_AND_INT, __func__, i))
LOOP(event, debug_event(raw, 1, data, sizeof(data)))
LOOP(event_padded, debug_event(wide, 1, data, sizeof(data)))
LOOP(event_any_length, debug_event(raw, 1, data, length))
LOOP(filtered, debug_sprintf_event(messages, 5, THREE_INTS, i, 2, 3))

#define TIMES_10(x) x x x x x x x x x x
#define NR_SITES 1000

static noinline void call_many_sites(int i)
{
	TIMES_10(TIMES_10(TIMES_10(
		debug_sprintf_event(messages, 1, THREE_INTS, i, 2, 3);)))
}

static void many_sites(void)
{
	int i;

	for (i = 0; i < CALLS / NR_SITES; i++)
		call_many_sites(1234);
}

static void measure(void)
{
	MEASURE(sprintf_string);
	MEASURE(sprintf_string_wide);
	MEASURE(sprintf_constant);
	MEASURE(sprintf_long_format);
	MEASURE(event_padded);
	MEASURE(event_any_length);
	MEASURE(filtered);
	/* These two fill the logs with what their readers are measured on. */
	MEASURE(sprintf_ints);
	MEASURE(event);
	/* Last, since the others show the cost at their first choice of the index. */
	report("sprintf_many_sites",
	       DIV_ROUND_CLOSEST_ULL(count_loop(many_sites), CALLS));
}

static void unregister_logs(void)
{
	debug_unregister(messages);
	debug_unregister(wide);
	debug_unregister(raw);
}

static int __init cost_init(void)
{
	messages = debug_register("cost_messages", LOG_PAGES, 1, BUF_SIZE);
	/* Here a message and the copy of its string fit one entry. */
	wide = debug_register("cost_wide", LOG_PAGES, 1, 2 * BUF_SIZE);
	raw = debug_register("cost_raw", LOG_PAGES, 1, BUF_SIZE);
	debug_register_view(messages, &debug_sprintf_view);
	debug_register_view(raw, &debug_hex_ascii_view);
	if (messages && wide && raw)
		return 0;
	unregister_logs();
	return -ENOMEM;
}

static void __exit cost_exit(void)
{
	unregister_logs();
}

module_init(cost_init);
module_exit(cost_exit);
