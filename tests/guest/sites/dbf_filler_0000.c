// SPDX-License-Identifier: GPL-2.0
/* Takes up addresses. A test loads copies of it, under other numbers. */
#include <linux/module.h>

static int __init filler_init(void)
{
	return 0;
}
module_init(filler_init);

MODULE_DESCRIPTION("Does nothing");
MODULE_LICENSE("GPL");
