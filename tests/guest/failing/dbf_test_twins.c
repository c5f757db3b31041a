// SPDX-License-Identifier: GPL-2.0
/*
 * Two oopses that overlap, in the order that does most harm: both threads say
 * their headline before either reaches the notifiers.
 */
#include <linux/completion.h>
#include <linux/kthread.h>
#include <linux/module.h>
#include <linux/sched/task.h>

static DECLARE_COMPLETION(first_has_spoken);
static DECLARE_COMPLETION(second_has_spoken);

static int first(void *unused)
{
	/* Not canonical on x86, where the fault then has no headline of its own. */
	int *nowhere = (int *)(1UL << (BITS_PER_LONG - 1));

	pr_alert("BUG: unable to handle the first twin\n");
	complete(&first_has_spoken);
	wait_for_completion(&second_has_spoken);
	OPTIMIZER_HIDE_VAR(nowhere);
	return READ_ONCE(*nowhere);
}

static int __init twins_init(void)
{
	struct task_struct *task = kthread_create(first, NULL, "dbf_twin");

	if (IS_ERR(task))
		return PTR_ERR(task);
	get_task_struct(task);
	wake_up_process(task);
	wait_for_completion(&first_has_spoken);
	pr_alert("BUG: unable to handle the second twin\n");
	complete(&second_has_spoken);
	kthread_stop(task);
	put_task_struct(task);
	return 0;
}
module_init(twins_init);

static void __exit twins_exit(void)
{
}
module_exit(twins_exit);

MODULE_DESCRIPTION("Oopses while another task is about to");
MODULE_LICENSE("GPL");
