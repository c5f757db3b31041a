// SPDX-License-Identifier: GPL-2.0
/*
 * Waiting until every writer that is under way has finished.
 *
 * Writers run with preemption off, so it is enough to catch each CPU once where
 * it could be preempted. An RCU grace period would not do: it overlooks writers
 * in the idle loop, and takes tens of milliseconds on PREEMPT_RT.
 *
 * A CPU that is known to be in user mode (nohz_full) is left alone. Each other
 * is asked by an interrupt. If that cannot tell, as in the idle loop, it queues
 * a work item, which no real-time task has to give way to; and the CPU is asked
 * again until either has an answer.
 *
 * The caller may be a CPU hotplug callback, so this never waits for the hotplug
 * lock. A CPU that is on its way up or down may run no work item, or take no
 * interrupt; there, a grace period stands in for them.
 */

#include <linux/cpu.h>
#include <linux/delay.h>
#include <linux/hardirq.h>
#include <linux/hrtimer.h>
#include <linux/percpu.h>
#include <linux/sched/signal.h>
#include <linux/smp.h>
#include <linux/workqueue.h>
#include <asm/irq_regs.h>

#include "base/quiesce.h"

#define FIRST_PAUSE_US 20
#define LONGEST_PAUSE_US 5000

struct witness {
	call_single_data_t question;
	/* Set by whoever sends the question, until its answer is complete. */
	atomic_t is_asked;
	struct hrtimer second_look;
	struct work_struct visit;
	/* The last wait since whose start this CPU was seen outside a writer. */
	unsigned long passed;
};

static DEFINE_PER_CPU(struct witness, witnesses);
static struct workqueue_struct *visits;
static atomic_long_t last_wait;

/* With preemption off, in no writer. */
static void pass(void)
{
	unsigned long wait = atomic_long_read(&last_wait);

	/*
	 * quiesce:B, pairs with quiesce:A and quiesce:C. This CPU's earlier
	 * writers come before the mark, and its later ones after the look.
	 */
	smp_mb();
	WRITE_ONCE(this_cpu_ptr(&witnesses)->passed, wait);
}

static void visit(struct work_struct *work)
{
	preempt_disable();
	pass();
	preempt_enable();
}

static bool interrupted_preemptible_code(void)
{
	struct pt_regs *regs = get_irq_regs();

	if (preempt_count() != HARDIRQ_OFFSET || is_idle_task(current))
		return false;
	return IS_ENABLED(CONFIG_PREEMPT_COUNT) || (regs && user_mode(regs));
}

/* In an interrupt. */
static void look(void)
{
	/* The interrupt shows that it has left the part of idle that RCU overlooks. */
	if (interrupted_preemptible_code() || !cpu_active(smp_processor_id()))
		pass();
	else
		queue_work_on(smp_processor_id(), visits,
			      &this_cpu_ptr(&witnesses)->visit);
}

static enum hrtimer_restart look_again(struct hrtimer *timer)
{
	look();
	return HRTIMER_NORESTART;
}

static void answer(void *unused)
{
	struct witness *witness = this_cpu_ptr(&witnesses);

	/*
	 * With no preempt count, only the registers can show a task that never
	 * yields to be in user mode. x86 gives them to a timer, but not to us.
	 */
	if (!IS_ENABLED(CONFIG_PREEMPT_COUNT) && !get_irq_regs() && current->mm)
		hrtimer_start(&witness->second_look, 0,
			      HRTIMER_MODE_REL_PINNED_HARD);
	else
		look();
	atomic_set_release(&witness->is_asked, false);
}

/* Asks the CPU again unless it has passed. */
static bool has_passed(int cpu, unsigned long wait)
{
	struct witness *witness = per_cpu_ptr(&witnesses, cpu);
	bool is_online;

	if (cpu == raw_smp_processor_id() || dbf_cpu_is_in_user_mode(cpu) ||
	    (long)(READ_ONCE(witness->passed) - wait) >= 0)
		return true;
	/*
	 * A sender that was preempted here would hold up all other waits. This
	 * also keeps the CPU from going offline before the question has come.
	 */
	preempt_disable();
	is_online = cpu_online(cpu);
	if (is_online && !atomic_xchg(&witness->is_asked, true))
		smp_call_function_single_async(cpu, &witness->question);
	preempt_enable();
	return !is_online;
}

static int wait_for_writers(bool killable)
{
	/* quiesce:A, fully ordered. Later writers see the caller's stores. */
	unsigned long wait = atomic_long_inc_return(&last_wait);
	unsigned int pause = FIRST_PAUSE_US;
	bool is_locked = cpus_read_trylock();
	bool is_settled = is_locked && num_active_cpus() == num_online_cpus();
	int cpu, first = -1, err = 0;

	for_each_online_cpu(cpu)
		if (!has_passed(cpu, wait) && first < 0)
			first = cpu;
	for (cpu = first; first >= 0 && cpu < nr_cpu_ids && !err;) {
		usleep_range(pause, 2 * pause);
		pause = min_t(unsigned int, 2 * pause, LONGEST_PAUSE_US);
		while (cpu < nr_cpu_ids && has_passed(cpu, wait))
			cpu = cpumask_next(cpu, cpu_online_mask);
		if (killable && fatal_signal_pending(current))
			err = -EINTR;
	}
	if (is_locked)
		cpus_read_unlock();
	if (!is_settled && !err)
		synchronize_rcu();
	/* quiesce:C. The caller sees what earlier writers stored. */
	smp_mb();
	return err;
}

void dbf_quiesce(void)
{
	wait_for_writers(false);
}

int dbf_quiesce_killable(void)
{
	return wait_for_writers(true);
}

int __init dbf_quiesce_init(void)
{
	int cpu;

	/* A driver may unregister its log from a work item in reclaim. */
	visits = alloc_workqueue(
		"dbf_visit", DBF_WQ_PERCPU | WQ_HIGHPRI | WQ_MEM_RECLAIM, 0);
	if (!visits)
		return -ENOMEM;
	for_each_possible_cpu(cpu) {
		struct witness *witness = per_cpu_ptr(&witnesses, cpu);

		witness->question.func = answer;
		dbf_hrtimer_setup(&witness->second_look, look_again,
				  CLOCK_MONOTONIC, HRTIMER_MODE_REL_HARD);
		INIT_WORK(&witness->visit, visit);
	}
	return 0;
}

void dbf_quiesce_exit(void)
{
	int cpu;

	/*
	 * A repeated question, and what it started, may have outlasted their wait.
	 * A synchronous call would not flush it: those overtake the others.
	 */
	for_each_possible_cpu(cpu) {
		struct witness *witness = per_cpu_ptr(&witnesses, cpu);

		while (atomic_read_acquire(&witness->is_asked))
			usleep_range(FIRST_PAUSE_US, LONGEST_PAUSE_US);
		hrtimer_cancel(&witness->second_look);
		cancel_work_sync(&witness->visit);
	}
	destroy_workqueue(visits);
}
