// SPDX-License-Identifier: GPL-2.0
/*
 * Debug messages under DBF_DEV_DBG, and the same through trace_printk() and dynamic
 * debug. The parameter "what" says which of them a run measures.
 */
#include <linux/etherdevice.h>
#include <linux/ioport.h>

#include "cost.h"

#define MESSAGES 100 /* in messages.h */

static char what[16];
module_param_string(what, what, sizeof(what), 0600);

static struct device *dev;
static struct net_device *net;

/* Writable, so that none of them can be taken for a constant. */
static char label[16] = "vdd-core0";
static u8 bytes[16] = { 0x52, 0x54, 0, 0x12, 0x34, 0x56, 0xc0, 0xa8 };
static dma_addr_t dma = 0x12345000;
static struct resource region = DEFINE_RES_MEM(0xfe000000, 0x4000);

LOOP(dbf_pr, pr_debug(THREE_INTS, i, i, i))
LOOP(dbf_dev, dev_dbg(dev, THREE_INTS, i, i, i))
LOOP(dbf_netdev, netdev_dbg(net, THREE_INTS, i, i, i))
LOOP(dbf_func, dev_dbg(dev, "%s: the result is %d\n", __func__, i))
LOOP(dbf_copied, dev_dbg(dev, "%s: the level is %d\n", label, i))
LOOP(dbf_five, dev_dbg(dev, "%d %d %d %d %d\n", i, i, i, i, i))
LOOP(dbf_eight,
     dev_dbg(dev, "%d %d %d %d %d %d %d %d\n", i, i, i, i, i, i, i, i))
LOOP(dbf_pad, dev_dbg(dev, "the value of %d is now %pad\n", i, &dma))
LOOP(dbf_pM, dev_dbg(dev, "the value of %d is now %pM\n", i, bytes))
LOOP(dbf_ph, dev_dbg(dev, "the value of %d is now %*ph\n", i, 8, bytes))
LOOP(printk_pr, dynamic_pr_debug(THREE_INTS, i, i, i))
LOOP(printk_dev, dynamic_dev_dbg(dev, THREE_INTS, i, i, i))
LOOP(printk_netdev, dynamic_netdev_dbg(net, THREE_INTS, i, i, i))

/* The three names are as long as each other, since __func__ is printed. */
static noinline void handle_the_event_dbf(int i, u64 wide)
{
#define PR(...) pr_debug(__VA_ARGS__)
#define DEV(...) dev_dbg(dev, __VA_ARGS__)
#define NET(...) netdev_dbg(net, __VA_ARGS__)
#include "messages.h"
#undef PR
#undef DEV
#undef NET
}

static noinline void handle_the_event_ftr(int i, u64 wide)
{
#define PR(...) trace_printk(__VA_ARGS__)
#define DEV(fmt, ...) trace_printk("%s: " fmt, dev_name(dev), ##__VA_ARGS__)
#define NET(fmt, ...) trace_printk("%s: " fmt, net->name, ##__VA_ARGS__)
#include "messages.h"
#undef PR
#undef DEV
#undef NET
}

static noinline void handle_the_event_dyn(int i, u64 wide)
{
#define PR(...) dynamic_pr_debug(__VA_ARGS__)
#define DEV(...) dynamic_dev_dbg(dev, __VA_ARGS__)
#define NET(...) dynamic_netdev_dbg(net, __VA_ARGS__)
#include "messages.h"
}

static void (*mix_body)(int i, u64 wide);

static void mix_loop(void)
{
	int turns;

	for (turns = 0; turns < CALLS / MESSAGES; turns++)
		mix_body(1234, 0x12345678);
}

/* Also leaves 128 KiB of any recorder full. */
static void measure_mix(const char *name, void (*body)(int i, u64 wide))
{
	mix_body = body;
	report(name, DIV_ROUND_CLOSEST_ULL(count_loop(mix_loop), CALLS));
}

static void measure(void)
{
	if (sysfs_streq(what, "dbf")) {
		MEASURE(dbf_pr);
		MEASURE(dbf_dev);
		MEASURE(dbf_netdev);
		MEASURE(dbf_func);
		MEASURE(dbf_copied);
		MEASURE(dbf_five);
		MEASURE(dbf_eight);
		MEASURE(dbf_pad);
		MEASURE(dbf_pM);
		MEASURE(dbf_ph);
		measure_mix("dbf_mix", handle_the_event_dbf);
	} else if (sysfs_streq(what, "ftrace")) {
		measure_mix("ftrace_mix", handle_the_event_ftr);
	} else {
		MEASURE(printk_pr);
		MEASURE(printk_dev);
		MEASURE(printk_netdev);
		measure_mix("printk_mix", handle_the_event_dyn);
	}
}

static const struct net_device_ops no_ops;

static int __init cost_init(void)
{
	int err = -ENOMEM;

	/* As long a name as a PCI device has. */
	dev = root_device_register("0000:00:03.0");
	if (IS_ERR(dev))
		return PTR_ERR(dev);
	net = alloc_etherdev(0);
	if (net) {
		SET_NETDEV_DEV(net, dev);
		net->netdev_ops = &no_ops;
		strscpy(net->name, "enp0s3", sizeof(net->name));
		err = register_netdev(net);
		if (!err)
			return 0;
		free_netdev(net);
	}
	root_device_unregister(dev);
	return err;
}

static void __exit cost_exit(void)
{
	unregister_netdev(net);
	free_netdev(net);
	root_device_unregister(dev);
}

module_init(cost_init);
module_exit(cost_exit);

MODULE_DESCRIPTION("What debug messages cost");
MODULE_LICENSE("GPL");
