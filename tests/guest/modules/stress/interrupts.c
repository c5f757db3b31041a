// SPDX-License-Identifier: GPL-2.0
/*
 * Hardirq, softirq and NMI context. They are raised from another CPU, and so
 * land anywhere in the writer that they interrupt.
 */
#include <linux/delay.h>
#include <linux/interrupt.h>
#include <linux/smp.h>

#include "stress.h"

#ifdef CONFIG_X86_LOCAL_APIC
#include <asm/apic.h>
#include <asm/nmi.h>
#endif

#define HOLD_EVERY 16
#define HOLD_MS 3

struct target {
	call_single_data_t call;
	struct tasklet_struct tasklet;
	unsigned int interrupted;
	atomic_t nmi_pending;
};

static DEFINE_PER_CPU(struct target, targets);
static bool have_nmi;

static void in_tasklet(struct tasklet_struct *tasklet)
{
	stress_write(STRESS_SOFTIRQ);
}

static void in_ipi(void *data)
{
	struct target *target = data;

	/* The idle task also runs these, and must not raise a softirq. */
	if (!in_hardirq())
		return;
	stress_write(STRESS_HARDIRQ);
	/* Give other CPUs the time to lap the writer, or to resize its log. */
	if (stress_interrupted_a_call() &&
	    ++target->interrupted % HOLD_EVERY == 0)
		mdelay(HOLD_MS);
	tasklet_schedule(&target->tasklet);
}

#ifdef CONFIG_X86_LOCAL_APIC
static int in_nmi_handler(unsigned int type, struct pt_regs *regs)
{
	struct target *target = this_cpu_ptr(&targets);

	if (!atomic_read(&target->nmi_pending))
		return NMI_DONE;
	stress_write(STRESS_NMI);
	atomic_set_release(&target->nmi_pending, 0);
	return NMI_HANDLED;
}

static bool start_nmis(void)
{
	return !register_nmi_handler(NMI_LOCAL, in_nmi_handler, 0,
				     KBUILD_MODNAME);
}

static void send_nmi(int cpu)
{
	if (atomic_xchg(&per_cpu(targets, cpu).nmi_pending, 1))
		return;
	preempt_disable();
	apic->send_IPI_mask(cpumask_of(cpu), NMI_VECTOR);
	preempt_enable();
}

static void stop_nmis(void)
{
	int cpu;

	for_each_online_cpu(cpu)
		while (atomic_read(&per_cpu(targets, cpu).nmi_pending))
			msleep(1);
	unregister_nmi_handler(NMI_LOCAL, KBUILD_MODNAME);
}
#else
static bool start_nmis(void)
{
	return false;
}

static void send_nmi(int cpu)
{
}

static void stop_nmis(void)
{
}
#endif

/* Returns whether there will be NMIs. */
bool stress_interrupts_start(void)
{
	int cpu;

	for_each_possible_cpu(cpu) {
		struct target *target = &per_cpu(targets, cpu);

		INIT_CSD(&target->call, in_ipi, target);
		tasklet_setup(&target->tasklet, in_tasklet);
	}
	have_nmi = start_nmis();
	return have_nmi;
}

void stress_interrupts_send(int cpu)
{
	if (have_nmi)
		send_nmi(cpu);
	smp_call_function_single_async(cpu, &per_cpu(targets, cpu).call);
}

static void do_nothing(void *unused)
{
}

/* The senders have stopped. */
void stress_interrupts_stop(void)
{
	int cpu;

	if (have_nmi)
		stop_nmis();
	/* The first call may overtake ours within one interrupt. */
	on_each_cpu(do_nothing, NULL, true);
	on_each_cpu(do_nothing, NULL, true);
	for_each_possible_cpu(cpu)
		tasklet_kill(&per_cpu(targets, cpu).tasklet);
}
