// SPDX-License-Identifier: GPL-2.0
/* A driver that complains, but has no debug call that DBF_DEV_DBG takes. */
#include <linux/device.h>
#include <linux/module.h>

static int complain(const char *text, const struct kernel_param *param)
{
	printk(KERN_DEBUG "by a way of its own\n");
	dev_err(NULL, "%s\n", text);
	return 0;
}

module_param_call(complain, complain, NULL, NULL, 0200);

MODULE_DESCRIPTION("A synthetic driver without debug calls");
MODULE_LICENSE("GPL");
