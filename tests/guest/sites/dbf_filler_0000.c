// SPDX-License-Identifier: GPL-2.0
/* Takes up addresses. A test loads copies of it, under other numbers. */
#include <linux/module.h>

static int __init filler_init(void)
{
	return 0;
}
module_init(filler_init);

/* Code that stays, since newer kernels keep code apart from data. */
static void __exit filler_exit(void)
{
}
module_exit(filler_exit);

MODULE_DESCRIPTION("Does nothing");
MODULE_LICENSE("GPL");
