// SPDX-License-Identifier: GPL-2.0
/*
 * A driver that makes life hard for dbf, on the log "awkward".
 *
 * Its view "slow" takes its time over reads and writes, and is left registered
 * at the end. The parameters lock up the last CPU, and log the kernel's clock.
 */
#include <linux/dbf.h>
#include <linux/delay.h>
#include <linux/kthread.h>
#include <linux/module.h>

/* Less than any stall detector takes. */
#define LONGEST_LOCKUP_NS (15 * NSEC_PER_SEC)

static debug_info_t *log;
static struct task_struct *thread;

static bool slow, lock_up, is_locked_up, tick, is_printing, inputs_met;
module_param(slow, bool, 0);
MODULE_PARM_DESC(slow, "Register the view");
module_param(lock_up, bool, 0644);
MODULE_PARM_DESC(lock_up, "Spin on the last CPU with interrupts off");
module_param(is_locked_up, bool, 0444);
MODULE_PARM_DESC(is_locked_up, "Shows whether it does");
module_param(tick, bool, 0644);
MODULE_PARM_DESC(tick, "Keep logging the kernel's monotonic time");
module_param(is_printing, bool, 0444);
MODULE_PARM_DESC(is_printing, "Shows that the view has been called");
module_param(inputs_met, bool, 0444);
MODULE_PARM_DESC(inputs_met, "Shows that two writes were in the view at once");

static void spin(void)
{
	u64 end = ktime_get_mono_fast_ns() + LONGEST_LOCKUP_NS;

	local_irq_disable();
	WRITE_ONCE(is_locked_up, true);
	while (READ_ONCE(lock_up) && ktime_get_mono_fast_ns() < end)
		cpu_relax();
	WRITE_ONCE(lock_up, false);
	WRITE_ONCE(is_locked_up, false);
	local_irq_enable();
}

/* The time of the first entry lies between the two that are logged. */
static void log_clock(void)
{
	unsigned long flags;

	local_irq_save(flags);
	debug_sprintf_event(log, 1, "before %llu\n", ktime_get_mono_fast_ns());
	debug_sprintf_event(log, 1, "after %llu\n", ktime_get_mono_fast_ns());
	local_irq_restore(flags);
}

static int run(void *unused)
{
	while (!kthread_should_stop()) {
		if (READ_ONCE(lock_up))
			spin();
		if (READ_ONCE(tick))
			log_clock();
		msleep(10);
	}
	return 0;
}

static int print_slowly(debug_info_t *id, struct debug_view *view, char *out)
{
	WRITE_ONCE(is_printing, true);
	msleep(2000);
	debug_unregister(debug_register("passing", 1, 1, 4));
	return sprintf(out, "done\n");
}

static int take_slowly(debug_info_t *id, struct debug_view *view,
		       struct file *file, const char __user *buf, size_t size,
		       loff_t *position)
{
	static atomic_t inside;

	if (atomic_inc_return(&inside) > 1)
		WRITE_ONCE(inputs_met, true);
	msleep(1000);
	atomic_dec(&inside);
	return size;
}

static struct debug_view slow_view = {
	.name = "slow",
	.prolog_proc = print_slowly,
	.input_proc = take_slowly,
};

static int __init awkward_init(void)
{
	log = debug_register("awkward", 64, 1, 16);
	if (!log || (slow && debug_register_view(log, &slow_view)))
		return -ENOMEM;
	debug_text_event(log, 1, "hello");
	thread = kthread_create(run, NULL, "dbf_awkward");
	if (IS_ERR(thread))
		return PTR_ERR(thread);
	kthread_bind(thread, cpumask_last(cpu_online_mask));
	wake_up_process(thread);
	return 0;
}
module_init(awkward_init);

static void __exit awkward_exit(void)
{
	kthread_stop(thread);
}
module_exit(awkward_exit);

MODULE_DESCRIPTION("Locks a CPU up, and has a slow view");
MODULE_LICENSE("GPL");
