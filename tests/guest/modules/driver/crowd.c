// SPDX-License-Identifier: GPL-2.0
/*
 * Many logs, and what a call costs among few and among all of them. A cost is
 * the least time of several calls, which leaves out interrupts and refills. It
 * counts instructions in a guest whose clock does.
 */
#include <linux/slab.h>
#include <linux/timekeeping.h>

#include "command.h"

#define SAMPLES 32

struct cost {
	u64 among_few, among_all;
};

#define COST_UNKNOWN { U64_MAX, U64_MAX }

static debug_info_t **crowd;
static int crowd_size;

static void sample(struct cost *cost, int place, u64 began)
{
	u64 took = ktime_get_ns() - began;

	if (place < SAMPLES)
		cost->among_few = min(cost->among_few, took);
	if (place >= crowd_size - SAMPLES)
		cost->among_all = min(cost->among_all, took);
}

static void reply_cost(const char *call, const struct cost *cost)
{
	reply("%s %llu %llu\n", call, cost->among_few, cost->among_all);
}

int do_crowd(struct command *cmd)
{
	struct cost registering = COST_UNKNOWN, logging = COST_UNKNOWN;
	int i, size = take_number(cmd);
	char name[24];
	u64 began;

	if (!well_formed(cmd) || size < 1 || crowd)
		return -EINVAL;
	crowd = kvcalloc(size, sizeof(*crowd), GFP_KERNEL);
	if (!crowd)
		return -ENOMEM;
	crowd_size = size;

	for (i = 0; i < size; i++) {
		snprintf(name, sizeof(name), "crowd%05d", i);
		began = ktime_get_ns();
		crowd[i] = debug_register(name, 1, 1, 2 * sizeof(long));
		if (debug_register_view(crowd[i], &debug_sprintf_view) ||
		    !crowd[i])
			return -ENOMEM;
		sample(&registering, i, began);

		began = ktime_get_ns();
		debug_sprintf_event(crowd[i], 1, "member %d\n", i);
		sample(&logging, i, began);
		cond_resched();
	}
	reply_cost("register", &registering);
	reply_cost("log", &logging);
	return 0;
}

int do_disperse(struct command *cmd)
{
	struct cost unregistering = COST_UNKNOWN;
	int i;

	for (i = crowd_size - 1; i >= 0; i--) {
		u64 began = ktime_get_ns();

		debug_unregister(crowd[i]);
		sample(&unregistering, i, began);
		cond_resched();
	}
	if (crowd)
		reply_cost("unregister", &unregistering);
	kvfree(crowd);
	crowd = NULL;
	crowd_size = 0;
	return 0;
}
