// SPDX-License-Identifier: GPL-2.0
/* A second module of the same Kbuild, which also uses dbf's own calls. */
#include <linux/dbf.h>
#include <linux/module.h>

static debug_info_t *log;

static int __init neighbour_init(void)
{
	log = debug_register("own", 1, 1, 16);
	debug_register_view(log, &debug_sprintf_view);
	debug_sprintf_event(log, 1, "own call\n");
	pr_debug("next door\n");
	return 0;
}

static void __exit neighbour_exit(void)
{
	debug_unregister(log);
}

module_init(neighbour_init);
module_exit(neighbour_exit);

MODULE_DESCRIPTION("Synthetic driver with debug messages and a log of its own");
MODULE_LICENSE("GPL");
