// SPDX-License-Identifier: GPL-2.0
/*
 * dbf_test_stress: writes self-checking entries to a log of dbf_test, from every
 * context on every CPU, until 0 is written to the parameter "running".
 *
 * Meanwhile the view "reentrant", which logs for each entry that it prints, and
 * a second log, "transient", come and go.
 *
 * /proc/dbf_test_stress has a line for each context that this kernel offers: its
 * name, entries, slots, and calls that interrupted another.
 */
#include <linux/delay.h>
#include <linux/kthread.h>
#include <linux/module.h>
#include <linux/proc_fs.h>

#include "../dbf_test.h"
#include "stress.h"

#define BURST 64
#define INTERRUPT_EVERY 4
#define PAUSE_US 2000
#define CHURN_MS 50

static char *share = "";
module_param(share, charp, 0);
MODULE_PARM_DESC(share, "The handle of a log of dbf_test");

static bool churn;
module_param(churn, bool, 0);
MODULE_PARM_DESC(churn, "Keep unregistering the view and the second log");

static uint churned;
module_param(churned, uint, 0444);
MODULE_PARM_DESC(churned, "Shows how often that was done");

static DEFINE_PER_CPU(struct task_struct *, writers);
static struct task_struct *churner;
static bool running, absent[STRESS_CONTEXTS];

static int format_and_log(debug_info_t *id, struct debug_view *view, char *out,
			  const char *in)
{
	preempt_disable();
	stress_write(STRESS_VIEW);
	preempt_enable();
	return sprintf(out, "\n");
}

static struct debug_view reentrant_view = {
	.name = "reentrant",
	.format_proc = format_and_log,
};

static void write_under_lock(raw_spinlock_t *lock)
{
	raw_spin_lock(lock);
	stress_write(STRESS_RAW_LOCK);
	stress_stall_if_asked(STRESS_RAW_LOCK);
	raw_spin_unlock(lock);
}

static int writer_thread(void *unused)
{
	int i, next = cpumask_next(raw_smp_processor_id(), cpu_online_mask);
	raw_spinlock_t lock;

	if (next >= nr_cpu_ids)
		next = cpumask_first(cpu_online_mask);
	raw_spin_lock_init(&lock);
	while (!kthread_should_stop()) {
		for (i = 0; i < BURST; i++) {
			stress_write(STRESS_PROCESS);
			write_under_lock(&lock);
			if (i % INTERRUPT_EVERY == 0)
				stress_interrupts_send(next);
		}
		usleep_range(PAUSE_US, 2 * PAUSE_US);
	}
	return 0;
}

static int churn_thread(void *unused)
{
	while (!kthread_should_stop()) {
		debug_info_t *log = debug_register("transient", 1, 2, 16);

		debug_register_view(log, &debug_sprintf_view);
		/* Pairs with the load in log_to_transient(). */
		smp_store_release(&stress_transient_log, log);
		debug_register_view(stress_log, &reentrant_view);
		do {
			msleep(CHURN_MS);
		} while (!churn && !kthread_should_stop());
		debug_unregister_view(stress_log, &reentrant_view);
		WRITE_ONCE(stress_transient_log, NULL);
		debug_unregister(log);
		churned++;
	}
	return 0;
}

static void stop(void)
{
	int cpu;

	if (!running)
		return;
	running = false;
	for_each_possible_cpu(cpu)
		if (!IS_ERR_OR_NULL(per_cpu(writers, cpu)))
			kthread_stop(per_cpu(writers, cpu));
	if (!IS_ERR_OR_NULL(churner))
		kthread_stop(churner);
	stress_interrupts_stop();
	if (!absent[STRESS_RCU_IDLE])
		stress_rcu_idle_stop();
	if (!absent[STRESS_IDLE])
		stress_idle_stop();
}

static int start(void)
{
	struct task_struct *task;
	int cpu;

	running = true;
	absent[STRESS_NMI] = !stress_interrupts_start();
	absent[STRESS_IDLE] = !stress_idle_start();
	absent[STRESS_RCU_IDLE] = !stress_rcu_idle_start();
	for_each_online_cpu(cpu) {
		task = kthread_create(writer_thread, NULL, "dbf_stress/%u",
				      cpu);
		if (IS_ERR(task))
			return PTR_ERR(task);
		kthread_bind(task, cpu);
		wake_up_process(task);
		per_cpu(writers, cpu) = task;
	}
	churner = kthread_run(churn_thread, NULL, "dbf_churn");
	return PTR_ERR_OR_ZERO(churner);
}

static int set_running(const char *value, const struct kernel_param *param)
{
	if (!sysfs_streq(value, "0"))
		return -EINVAL;
	stop();
	return 0;
}
module_param_call(running, set_running, param_get_bool, &running, 0644);
MODULE_PARM_DESC(running, "Write 0 to stop all writers");

static int show_report(struct seq_file *out, void *unused)
{
	int context;

	for (context = 0; context < STRESS_CONTEXTS; context++)
		if (!absent[context])
			stress_report(out, context);
	return 0;
}

static int __init stress_init(void)
{
	int err;

	stress_log = dbf_test_find_log(share);
	if (!stress_log)
		return -ENOENT;
	err = start();
	if (!err && !proc_create_single(KBUILD_MODNAME, 0, NULL, show_report))
		err = -ENOMEM;
	if (err)
		stop();
	return err;
}
module_init(stress_init);

static void __exit stress_exit(void)
{
	remove_proc_entry(KBUILD_MODNAME, NULL);
	stop();
}
module_exit(stress_exit);

MODULE_DESCRIPTION("Logs to dbf from every context at once");
MODULE_LICENSE("GPL");
