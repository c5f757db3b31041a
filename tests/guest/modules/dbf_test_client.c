// SPDX-License-Identifier: GPL-2.0
/*
 * A driver that comes and goes. It logs from its init and exit functions, into
 * a log of dbf_test (share=LOG) or one of its own (own=NAME), and adds the view
 * "client" to that log meanwhile.
 */
#include <linux/delay.h>
#include <linux/module.h>
#include <linux/slab.h>

#include "dbf_test.h"

#ifndef WHO
#define WHO "client"
#endif

static char *share;
module_param(share, charp, 0);
MODULE_PARM_DESC(share, "The handle of a log of dbf_test to write to");

static char *own = WHO;
module_param(own, charp, 0);
MODULE_PARM_DESC(own, "Without share, the name of the log to register");

static bool fail;
module_param(fail, bool, 0);
MODULE_PARM_DESC(fail, "Fail to load, like a probe that finds no device");

static bool careless;
module_param(careless, bool, 0);
MODULE_PARM_DESC(careless, "Leave the view on a shared log, and a copy of it");

static uint delay_ms;
module_param(delay_ms, uint, 0);
MODULE_PARM_DESC(delay_ms, "How long the view sleeps for each entry");

static bool in_callback;
module_param(in_callback, bool, 0444);
MODULE_PARM_DESC(in_callback, "Shows whether the view is at work");

static debug_info_t *client_log;

static int format_slowly(debug_info_t *id, struct debug_view *view, char *out,
			 const char *in)
{
	WRITE_ONCE(in_callback, true);
	if (delay_ms)
		msleep(delay_ms);
	WRITE_ONCE(in_callback, false);
	return sprintf(out, "seen by " WHO "\n");
}

static struct debug_view client_view = {
	.name = WHO,
	.format_proc = format_slowly,
};

/* Outside the module, like a view for each device; only its callback is ours. */
static void register_copy_of_view(void)
{
	struct debug_view *copy =
		kmemdup(&client_view, sizeof(client_view), GFP_KERNEL);

	if (!copy)
		return;
	strscpy(copy->name, "copy", sizeof(copy->name));
	debug_register_view(client_log, copy);
}

static void release_log(void)
{
	if (careless)
		return;
	if (share)
		debug_unregister_view(client_log, &client_view);
	else
		debug_unregister(client_log);
	WARN(READ_ONCE(in_callback), "a callback outlived its view\n");
}

static noinline void say(const char *what)
{
	debug_sprintf_event(client_log, 1, WHO " says %s\n", what);
}

static int __init client_init(void)
{
	if (share) {
		client_log = dbf_test_find_log(share);
	} else {
		client_log = debug_register(own, 1, 2, 4 * sizeof(long));
		debug_register_view(client_log, &debug_sprintf_view);
		debug_set_level(client_log, 2);
	}
	if (!client_log)
		return -ENOENT;
	debug_register_view(client_log, &client_view);
	if (careless)
		register_copy_of_view();

	say("hello from " WHO);
	debug_sprintf_event(client_log, 6, WHO " probes in detail\n");
	if (fail) {
		debug_sprintf_exception(client_log, 0, WHO " failed: %d\n",
					-ENXIO);
		release_log();
		return -ENXIO;
	}
	return 0;
}
module_init(client_init);

static void __exit client_exit(void)
{
	say("goodbye from " WHO);
	release_log();
}
module_exit(client_exit);

MODULE_DESCRIPTION("A client of dbf that can be unloaded");
MODULE_LICENSE("GPL");
