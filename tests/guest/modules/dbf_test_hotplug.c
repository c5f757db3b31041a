// SPDX-License-Identifier: GPL-2.0
/*
 * Calls dbf with the CPU hotplug lock held, on a log of dbf_test (share=LOG):
 * while it loads, for lockdep to see, and slowly whenever a CPU comes online.
 */
#include <linux/cpu.h>
#include <linux/delay.h>
#include <linux/module.h>

#include "dbf_test.h"

#define DELAY_MS 1500

static char *share = "";
module_param(share, charp, 0);
MODULE_PARM_DESC(share, "The handle of a log of dbf_test");

static bool called;
module_param(called, bool, 0444);
MODULE_PARM_DESC(called, "Shows whether a CPU has begun to come online");

static debug_info_t *shared_log, *own_logs[2];
static int state;

static int use_dbf(debug_info_t **own)
{
	char text[128];

	if (!*own)
		*own = debug_register("hotplug", 1, 1, sizeof(int));
	if (!*own || debug_register_view(shared_log, &debug_hex_ascii_view) ||
	    debug_unregister_view(shared_log, &debug_hex_ascii_view) ||
	    debug_dump(shared_log, &debug_sprintf_view, text, sizeof(text),
		       true) < 0)
		return -EIO;
	return 0;
}

static int cpu_came_online(unsigned int cpu)
{
	WRITE_ONCE(called, true);
	msleep(DELAY_MS);
	return use_dbf(&own_logs[1]);
}

static int __init hotplug_init(void)
{
	shared_log = dbf_test_find_log(share);
	if (!shared_log)
		return -ENOENT;
	cpus_read_lock();
	state = use_dbf(&own_logs[0]);
	cpus_read_unlock();
	if (!state)
		state = cpuhp_setup_state_nocalls(CPUHP_AP_ONLINE_DYN,
						  KBUILD_MODNAME,
						  cpu_came_online, NULL);
	if (state < 0)
		debug_unregister(own_logs[0]);
	return min(state, 0);
}
module_init(hotplug_init);

static void __exit hotplug_exit(void)
{
	cpuhp_remove_state_nocalls(state);
	debug_unregister(own_logs[0]);
	debug_unregister(own_logs[1]);
}
module_exit(hotplug_exit);

MODULE_DESCRIPTION("A client of dbf with a CPU hotplug callback");
MODULE_LICENSE("GPL");
