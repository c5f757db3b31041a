// SPDX-License-Identifier: GPL-2.0
/* Makes the kernel say what is written to its parameters. */
#include <linux/delay.h>
#include <linux/kthread.h>
#include <linux/module.h>
#include <linux/string_helpers.h>

#define ACTION(name, what)                                                 \
	static const struct kernel_param_ops name##_ops = { .set = name }; \
	module_param_cb(name, &name##_ops, NULL, 0200);                    \
	MODULE_PARM_DESC(name, what)

static struct task_struct *storm_thread;

/* The text starts with a level or "c", and may hold \n and \xHH. */
static int say(const char *text, const struct kernel_param *param)
{
	char message[512] = KERN_SOH;

	strscpy(message + 1, text, sizeof(message) - 1);
	*strchrnul(message, '\n') = '\0';
	string_unescape_inplace(message, UNESCAPE_SPACE | UNESCAPE_HEX);
	printk("%s", message);
	return 0;
}
ACTION(say, "Prints LEVELTEXT");

static int say_atomically(const char *text, const struct kernel_param *param)
{
	local_irq_disable();
	say(text, param);
	local_irq_enable();
	return 0;
}
ACTION(say_atomically, "The same, with interrupts off");

static int chatter(const char *text, const struct kernel_param *param)
{
	unsigned int count, i;
	int err = kstrtouint(text, 10, &count);

	for (i = 1; !err && i <= count; i++) {
		printk(KERN_DEBUG "noisy: chatter %u\n", i);
		cond_resched();
	}
	return err;
}
ACTION(chatter, "Prints so many harmless messages");

static int hang(const char *text, const struct kernel_param *param)
{
	ssleep(4);
	return 0;
}
ACTION(hang, "Sleeps for some seconds, and takes no signal");

static int run_storm(void *unused)
{
	static unsigned int number;

	while (!kthread_should_stop()) {
		pr_err("noisy: error %u\n", ++number);
		msleep(5);
	}
	return 0;
}

static int storm(const char *text, const struct kernel_param *param)
{
	if (storm_thread)
		kthread_stop(storm_thread);
	storm_thread =
		*text == '1' ? kthread_run(run_storm, NULL, "dbf_noisy") : NULL;
	if (!IS_ERR(storm_thread))
		return 0;
	storm_thread = NULL;
	return -ENOMEM;
}
ACTION(storm, "1 starts a thread that prints errors, and 0 ends it");

static int __init noisy_init(void)
{
	return 0;
}
module_init(noisy_init);

static void __exit noisy_exit(void)
{
	storm("0", NULL);
}
module_exit(noisy_exit);

MODULE_DESCRIPTION("Prints kernel messages for a test");
MODULE_LICENSE("GPL");
