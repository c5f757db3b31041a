// SPDX-License-Identifier: GPL-2.0
/*
 * Locks the kernel down while dbf.ko is being loaded: behind the check of its
 * signature, which a test's build lacks, and before its parameters are read.
 */
#include <linux/module.h>
#include <linux/umh.h>

static int module_changed(struct notifier_block *block, unsigned long state,
			  void *arg)
{
	static char *argv[] = { "/bin/sh", "-c",
				"echo integrity >/sys/kernel/security/lockdown",
				NULL };
	const struct module *mod = arg;

	if (state == MODULE_STATE_COMING && !strcmp(mod->name, "dbf"))
		call_usermodehelper(argv[0], argv, NULL, UMH_WAIT_PROC);
	return NOTIFY_DONE;
}

static struct notifier_block notifier = { .notifier_call = module_changed };

static int __init lock_down_init(void)
{
	return register_module_notifier(&notifier);
}
module_init(lock_down_init);

MODULE_DESCRIPTION("Lockdown from the loading of dbf.ko on");
MODULE_LICENSE("GPL");
