// SPDX-License-Identifier: GPL-2.0
/* A driver that is a module. */

#include <linux/dbf.h>

static int __init start(void)
{
	debug_info_t *log = dbf_create("mydriver", NULL);

	debug_sprintf_event(log, 1, "hello from a %s\n", "module");
	return 0;
}
module_init(start);

MODULE_DESCRIPTION("dbf test: a module in the kernel's tree");
MODULE_LICENSE("GPL");
