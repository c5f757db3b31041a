// SPDX-License-Identifier: GPL-2.0
/*
 * Fills 21 logs, says its last words, and crashes x86 as it is loaded: by an oops,
 * by a panic in an NMI, or by an oops during whose excerpt the other CPU panics. Or
 * it waits for a resize, and panics in the middle of that.
 */
#include <asm/apic.h>
#include <asm/nmi.h>
#include <linux/dbf.h>
#include <linux/delay.h>
#include <linux/kprobes.h>
#include <linux/kthread.h>
#include <linux/module.h>
#include <linux/tracepoint.h>

#define NR_LOGS 21

static char *how = "oops";
module_param(how, charp, 0);

static int copied_areas;
module_param(copied_areas, int, 0);

static debug_info_t *logs[NR_LOGS];
static bool is_running, is_printing;

static int crash_in_nmi(unsigned int type, struct pt_regs *regs)
{
	debug_sprintf_event(logs[0], 0, "last words\n");
	panic("on request");
}

/* Holds the excerpt up at its first log, until the other CPU has stopped this one. */
static void overhear(void *unused, const char *text, size_t size)
{
	if (!is_printing && strnstr(text, " log log", size)) {
		WRITE_ONCE(is_printing, true);
		mdelay(60000);
	}
}

static void listen_to_printk(struct tracepoint *tracepoint, void *unused)
{
	if (!strcmp(tracepoint->name, "console"))
		tracepoint_probe_register(tracepoint, overhear, NULL);
}

/* Each area's old entries are copied by one call. */
static int crash_in_resize(struct kprobe *probe, struct pt_regs *regs)
{
	static int calls;

	debug_sprintf_event(logs[0], 0, "resize %d\n", calls);
	if (calls++ < copied_areas)
		return 0;
	debug_sprintf_event(logs[0], 0, "last words\n");
	panic("on request");
}

static struct kprobe at_resize = {
	.symbol_name = "dbf_ring_succeed",
	.pre_handler = crash_in_resize,
};

/* Until the stop, this makes the last words ever older. */
static int other_cpu(void *unused)
{
	while (!READ_ONCE(is_printing)) {
		debug_sprintf_event(logs[1], 3, "chatter\n");
		WRITE_ONCE(is_running, true);
		cond_resched();
	}
	panic("on the other CPU");
}

static long crash_now(void *unused)
{
	int *nowhere = NULL;

	if (!strcmp(how, "nmi")) {
		register_nmi_handler(NMI_LOCAL, crash_in_nmi, 0, "crasher");
		apic->send_IPI_mask(cpumask_of(1), NMI_VECTOR);
		ssleep(60);
	}
	debug_sprintf_event(logs[0], 0, "last words\n");
	/* The other CPU's entries are now the newest. */
	if (!strcmp(how, "race"))
		msleep(100);
	OPTIMIZER_HIDE_VAR(nowhere);
	WRITE_ONCE(*nowhere, 1);
	return 0;
}

static int __init crasher_init(void)
{
	struct task_struct *task;
	char name[16];
	int i, j;

	for (i = 0; i < NR_LOGS; i++) {
		snprintf(name, sizeof(name), "log%d", i);
		logs[i] = dbf_create(name, NULL);
		for (j = 0; j < 500; j++)
			debug_sprintf_event(logs[i], 3, "filler %d\n", j);
	}
	if (!strcmp(how, "resize"))
		return register_kprobe(&at_resize);
	if (!strcmp(how, "race"))
		for_each_kernel_tracepoint(listen_to_printk, NULL);
	task = kthread_create(other_cpu, NULL, "other");
	if (IS_ERR(task))
		return PTR_ERR(task);
	kthread_bind(task, 1);
	wake_up_process(task);
	while (!READ_ONCE(is_running))
		msleep(20);
	return work_on_cpu(0, crash_now, NULL);
}
module_init(crasher_init);

MODULE_DESCRIPTION("Crashes beside many full logs");
MODULE_LICENSE("GPL");
