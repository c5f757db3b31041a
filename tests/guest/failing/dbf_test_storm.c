// SPDX-License-Identifier: GPL-2.0
/* Exceptions without end from the last CPU, in the keep-first log "storm". */
#include <linux/dbf.h>
#include <linux/kthread.h>
#include <linux/module.h>

static debug_info_t *log;
static struct task_struct *thread;

static int run(void *unused)
{
	while (!kthread_should_stop()) {
		debug_int_exception(log, 1, 0);
		cond_resched();
	}
	return 0;
}

static int __init storm_init(void)
{
	log = dbf_create("storm", &(struct dbf_config){
					  .pages = 1,
					  .nr_areas = 8,
					  .buf_size = 1000,
					  .flags = DBF_KEEP_FIRST,
				  });
	thread = kthread_create(run, NULL, "dbf_storm");
	if (IS_ERR(thread)) {
		debug_unregister(log);
		return PTR_ERR(thread);
	}
	kthread_bind(thread, cpumask_last(cpu_online_mask));
	wake_up_process(thread);
	return 0;
}
module_init(storm_init);

static void __exit storm_exit(void)
{
	kthread_stop(thread);
	debug_unregister(log);
}
module_exit(storm_exit);

MODULE_DESCRIPTION("Logs a storm of exceptions");
MODULE_LICENSE("GPL");
