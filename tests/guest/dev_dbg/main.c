// SPDX-License-Identifier: GPL-2.0
/*
 * A synthetic driver that knows nothing of dbf. A write to its parameter "say"
 * runs the debug calls of that name.
 */
#define pr_fmt(fmt) "main: " fmt

#include <linux/device.h>
#include <linux/module.h>

#include "unaware.h"

/* Names of dbf's API, which a driver that does not use it may have taken. */
#define DEBUG_DEFAULT_LEVEL 0
typedef int debug_info_t;

static struct device *device;

static bool fail;
module_param(fail, bool, 0);

static debug_info_t evaluated = DEBUG_DEFAULT_LEVEL;
module_param(evaluated, int, 0444);

static void speak_plainly(void)
{
	static const u8 mac[] = { 2, 0, 0, 0, 0, 1 };
	char word[] = "before";

	pr_debug("no arguments\n");
	pr_debug("%d %s %llx %pM\n", -1, word, 0x123456789abULL, mac);
	pr_debug("%d %d %d %d %d %d %d %s\n", 1, 2, 3, 4, 5, 6, 7, word);
	strscpy(word, "after", sizeof(word));
	pr_info("not for the log\n");
}

static void speak_repeatedly(void)
{
	int i;

	for (i = 0; i < 2; i++) {
		pr_debug_once("once %d\n", i);
		dev_dbg_once(device, "once %d\n", i);
	}
}

static void speak_in_a_storm(void)
{
	int i;

	for (i = 0; i < 25; i++) {
		pr_debug_ratelimited("storm %d\n", i);
		dev_dbg_ratelimited(device, "storm %d\n", i);
	}
}

/* Both to the log and, for comparison, to the kernel's. */
#define DUMP(...)                                               \
	do {                                                    \
		print_hex_dump_debug("hex ", __VA_ARGS__);      \
		print_hex_dump(KERN_INFO, "hex ", __VA_ARGS__); \
	} while (0)

static void speak_in_hex(void)
{
	static const char bytes[] __aligned(8) =
		"forty bytes of text, and one \1 among it";

	DUMP(DUMP_PREFIX_OFFSET, 16, 1, bytes, sizeof(bytes), true);
	DUMP(DUMP_PREFIX_ADDRESS, 32, 1, bytes, sizeof(bytes), true);
	DUMP(DUMP_PREFIX_NONE, 7, 4, bytes, sizeof(bytes), false);
	DUMP(DUMP_PREFIX_OFFSET, 16, 1, bytes, 0, true);
	print_hex_dump_bytes("bytes ", DUMP_PREFIX_NONE, bytes, 2);
}

static int say(const char *what, const struct kernel_param *param)
{
	if (sysfs_streq(what, "plain"))
		speak_plainly();
	else if (sysfs_streq(what, "once"))
		speak_repeatedly();
	else if (sysfs_streq(what, "storm"))
		speak_in_a_storm();
	else if (sysfs_streq(what, "hex"))
		speak_in_hex();
	else if (sysfs_streq(what, "devices"))
		speak_of_devices(device);
	else if (sysfs_streq(what, "interfaces"))
		speak_of_interfaces(device);
	else if (sysfs_streq(what, "bare"))
		speak_barely(device);
	else if (sysfs_streq(what, "count"))
		pr_debug("count %d\n", ++evaluated);
	else
		return -EINVAL;
	return 0;
}

static const struct kernel_param_ops say_ops = { .set = say };
module_param_cb(say, &say_ops, NULL, 0200);

static int __init unaware_init(void)
{
	pr_debug("init\n");
	if (fail)
		return -EIO;
	device = root_device_register("gadget0");
	return PTR_ERR_OR_ZERO(device);
}

static void __exit unaware_exit(void)
{
	dev_dbg(device, "exit\n");
	root_device_unregister(device);
}

module_init(unaware_init);
module_exit(unaware_exit);

MODULE_DESCRIPTION("Synthetic driver with debug messages");
MODULE_LICENSE("GPL");
