// SPDX-License-Identifier: GPL-2.0
/* A module that seems to handle keystrokes. */
#include <linux/module.h>

#line 6 "drivers/input/keyboard/synthetic.c"
static int press(const char *text, const struct kernel_param *param)
{
	pr_debug("scan code %d\n", *text);
	return 0;
}

module_param_call(press, press, NULL, NULL, 0200);

MODULE_DESCRIPTION("A synthetic keyboard");
MODULE_LICENSE("GPL");
