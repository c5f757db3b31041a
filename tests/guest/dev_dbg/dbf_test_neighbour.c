// SPDX-License-Identifier: GPL-2.0
/*
 * A second module of the same Kbuild, which also uses dbf's own calls. A write to
 * its parameter "say" runs those of that name.
 */
#include <linux/dbf.h>
#include <linux/delay.h>
#include <linux/module.h>

static debug_info_t *log, *other;

static noinline void fail_disk(debug_info_t *disk, int count)
{
	while (count--)
		dbf_sprintf_ratelimited(disk, 1, "failed\n");
}

static void fail_two_disks(void)
{
	fail_disk(other, 1000);
	dbf_sprintf_ratelimited(other, 1, "another site\n");
	fail_disk(log, 1);
	msleep(5100);
	fail_disk(log, 1);
	fail_disk(other, 1);
}

static noinline void give_up(void)
{
	debug_stop_all();
}

static int say(const char *what, const struct kernel_param *param)
{
	char secret[] = "abc";

	if (sysfs_streq(what, "disks"))
		fail_two_disks();
	else if (sysfs_streq(what, "stop"))
		give_up();
	else if (sysfs_streq(what, "secret"))
		debug_sprintf_event(log, 1, "key=%llx %s %*phN\n", 1ULL, secret,
				    3, secret);
	else
		return -EINVAL;
	return 0;
}

static const struct kernel_param_ops say_ops = { .set = say };
module_param_cb(say, &say_ops, NULL, 0200);

static int __init neighbour_init(void)
{
	log = debug_register("own", 1, 1, 16);
	debug_register_view(log, &debug_sprintf_view);
	other = dbf_create("other", NULL);
	debug_sprintf_event(log, 1, "own call\n");
	pr_debug("next door\n");
	return 0;
}

static void __exit neighbour_exit(void)
{
	debug_unregister(other);
	debug_unregister(log);
}

module_init(neighbour_init);
module_exit(neighbour_exit);

MODULE_DESCRIPTION("Synthetic driver with debug messages and logs of its own");
MODULE_LICENSE("GPL");
