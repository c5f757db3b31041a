// SPDX-License-Identifier: GPL-2.0
/*
 * Records the cpu_idle and cpu_frequency tracepoints into the log "cstate",
 * for dbf-cstate. The entries are worded as ftrace words these events.
 */
#include <linux/dbf.h>
#include <linux/module.h>
#include <trace/events/power.h>

/* One long for the format and one for each argument: an event is one slot. */
#define CSTATE_BUF_SIZE (3 * sizeof(long))
#define CSTATE_LEVEL DEBUG_DEFAULT_LEVEL

static int pages = 1024;
module_param(pages, int, 0444);
MODULE_PARM_DESC(pages, "Size of the log, which must hold one benchmark run");

static debug_info_t *cstate_log;

/* Runs in the idle loop, with interrupts off: dbf may be called from there. */
static void cstate_idle(void *log, unsigned int state, unsigned int cpu)
{
	debug_sprintf_event(log, CSTATE_LEVEL, "cpu_idle: state=%u cpu_id=%u\n",
			    state, cpu);
}

static void cstate_frequency(void *log, unsigned int khz, unsigned int cpu)
{
	debug_sprintf_event(log, CSTATE_LEVEL,
			    "cpu_frequency: state=%u cpu_id=%u\n", khz, cpu);
}

static int __init cstate_init(void)
{
	int err;

	cstate_log = debug_register("cstate", pages, 1, CSTATE_BUF_SIZE);
	if (!cstate_log)
		return -ENOMEM;
	if (debug_register_view(cstate_log, &debug_sprintf_view)) {
		err = -ENOMEM;
		goto err_log;
	}
	err = register_trace_cpu_idle(cstate_idle, cstate_log);
	if (err)
		goto err_log;
	err = register_trace_cpu_frequency(cstate_frequency, cstate_log);
	if (err)
		goto err_idle;
	return 0;

err_idle:
	unregister_trace_cpu_idle(cstate_idle, cstate_log);
	tracepoint_synchronize_unregister();
err_log:
	debug_unregister(cstate_log);
	return err;
}

static void __exit cstate_exit(void)
{
	unregister_trace_cpu_frequency(cstate_frequency, cstate_log);
	unregister_trace_cpu_idle(cstate_idle, cstate_log);
	tracepoint_synchronize_unregister();
	debug_unregister(cstate_log);
}

module_init(cstate_init);
module_exit(cstate_exit);

MODULE_DESCRIPTION("Records CPU idle states and frequencies into a dbf log");
MODULE_LICENSE("GPL");
