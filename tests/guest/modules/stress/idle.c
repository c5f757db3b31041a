// SPDX-License-Identifier: GPL-2.0
/*
 * The idle loop: from its tracepoint, and as the cpuidle driver, which is called
 * after RCU has stopped watching.
 */
#include <linux/cpuidle.h>
#include <linux/delay.h>
#include <linux/module.h>
#include <linux/rcupdate.h>
#include <trace/events/power.h>

#include "stress.h"

#define POLL_US 200

static void at_tracepoint(void *unused, unsigned int state, unsigned int cpu)
{
	if (state != PWR_EVENT_EXIT)
		stress_write(STRESS_IDLE);
}

bool stress_idle_start(void)
{
	return !register_trace_cpu_idle(at_tracepoint, NULL);
}

void stress_idle_stop(void)
{
	unregister_trace_cpu_idle(at_tracepoint, NULL);
	tracepoint_synchronize_unregister();
}

static int enter_state(struct cpuidle_device *device,
		       struct cpuidle_driver *driver, int index)
{
	stress_write(STRESS_RCU_IDLE);
	stress_stall_if_asked(STRESS_RCU_IDLE);
	udelay(POLL_US);
	return index;
}

/* With an owner, it would pin this module for as long as it is registered. */
static struct cpuidle_driver idle_driver = {
	.name = KBUILD_MODNAME,
	.states = { { .name = "log", .enter = enter_state } },
	.state_count = 1,
};

/* Fails without CONFIG_CPU_IDLE, or if the machine has a driver already. */
bool stress_rcu_idle_start(void)
{
	return !cpuidle_register(&idle_driver, NULL);
}

void stress_rcu_idle_stop(void)
{
	cpuidle_unregister(&idle_driver);
}
