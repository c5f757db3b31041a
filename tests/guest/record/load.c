// SPDX-License-Identifier: GPL-2.0
/* Debug messages without end: from tasks, a timer's interrupt and NMIs. */
#include <linux/delay.h>
#include <linux/kthread.h>
#include <linux/module.h>

#include "stock.h"

#ifdef CONFIG_X86_LOCAL_APIC
#include <asm/apic.h>
#include <asm/nmi.h>
#endif

static struct task_struct *threads[3];
static bool has_nmis;
static atomic_t nmi_is_due;

#ifdef CONFIG_X86_LOCAL_APIC
static int in_nmi_handler(unsigned int type, struct pt_regs *regs)
{
	if (smp_processor_id() || !atomic_read(&nmi_is_due))
		return NMI_DONE;
	pr_debug("load in an NMI\n");
	atomic_set_release(&nmi_is_due, 0);
	return NMI_HANDLED;
}

static void switch_nmis(bool on)
{
	if (on && !has_nmis)
		on = !register_nmi_handler(NMI_LOCAL, in_nmi_handler, 0,
					   KBUILD_MODNAME);
	else if (!on && has_nmis)
		unregister_nmi_handler(NMI_LOCAL, KBUILD_MODNAME);
	has_nmis = on;
}

static void send_nmi(void)
{
	atomic_set(&nmi_is_due, 1);
	preempt_disable();
	apic->send_IPI_mask(cpumask_of(0), NMI_VECTOR);
	preempt_enable();
	while (atomic_read_acquire(&nmi_is_due))
		usleep_range(100, 200);
}
#else
static void switch_nmis(bool on)
{
}

static void send_nmi(void)
{
}
#endif

static void in_interrupt_handler(void *unused)
{
	pr_debug("load in an interrupt\n");
}

static int interrupt(void *unused)
{
	while (!kthread_should_stop()) {
		smp_call_function_single(0, in_interrupt_handler, NULL, true);
		if (has_nmis)
			send_nmi();
		msleep(5);
	}
	return 0;
}

static int chatter(void *unused)
{
	unsigned int i;

	for (i = 1; !kthread_should_stop(); i++) {
		pr_debug("load in a task, %u\n", i);
		if (!(i % 32))
			usleep_range(1000, 2000);
	}
	return 0;
}

/* It never sleeps, so no grace period of RCU Tasks ends while it runs. */
static int hog(void *unused)
{
	set_user_nice(current, MAX_NICE);
	while (!kthread_should_stop())
		cond_resched();
	return 0;
}

static int start(int index, int (*function)(void *), int cpu)
{
	struct task_struct *thread;

	if (threads[index])
		return -EBUSY;
	thread = kthread_create(function, NULL, "stock%d", index);
	if (IS_ERR(thread))
		return PTR_ERR(thread);
	kthread_bind(thread, cpu);
	wake_up_process(thread);
	threads[index] = thread;
	return 0;
}

int stock_load_start(void)
{
	switch_nmis(true);
	return start(0, chatter, 0) ?: start(1, interrupt, 1);
}

int stock_hog_start(void)
{
	return start(2, hog, 1);
}

void stock_load_stop(void)
{
	int i;

	for (i = 0; i < ARRAY_SIZE(threads); i++) {
		if (threads[i])
			kthread_stop(threads[i]);
		threads[i] = NULL;
	}
	switch_nmis(false);
}
