// SPDX-License-Identifier: GPL-2.0
/* A synthetic driver that knows nothing of dbf. Its parameter "say" drives it. */
#include <linux/etherdevice.h>
#include <linux/module.h>
#include <rdma/ib_verbs.h>

#include "stock.h"

static struct device *dev;
static char changing[] = "before";
static const u8 bytes[] = { 0xde, 0xad, 0xbe, 0xef, 0x12, 0x34 };

static bool fails;
module_param(fails, bool, 0);
static int evaluated;
module_param(evaluated, int, 0444);

static noinline void say_plain(void)
{
	pr_debug("no arguments\n");
	pr_debug("%d %s %llx %pM\n", -1, changing, 0x123456789abULL, bytes);
	pr_debug("%d %d %d %d %d %d %d %d %d %s\n", 1, 2, 3, 4, 5, 6, 7, 8, 9,
		 __func__);
	dev_dbg(dev, "device %u\n", 7);
	dev_dbg(NULL, "no device\n");
}

/* Not inlined, these become jumps, and so have their caller's return address. */
static noinline void first_tail(void)
{
	pr_debug("tail\n");
}

static noinline void second_tail(void)
{
	pr_debug("tail\n");
}

static noinline void say_tails(void)
{
	static void (*volatile tails[])(void) = { first_tail, second_tail };
	int i;

	for (i = 0; i < ARRAY_SIZE(tails); i++)
		tails[i]();
}

#define TWO_ON_A_LINE()                    \
	do {                               \
		pr_debug("left; \"1\"\n"); \
		pr_debug("right\n");       \
	} while (0)

static noinline void say_pair(void)
{
	TWO_ON_A_LINE();
}

static noinline void say_net(void)
{
#ifdef CONFIG_NET
	struct net_device *net = alloc_etherdev(0);

	if (net) {
		SET_NETDEV_DEV(net, dev);
		netdev_dbg(net, "interface %d\n", 1);
		free_netdev(net);
	}
#endif
}

static noinline void say_rdma(void)
{
#if IS_ENABLED(CONFIG_INFINIBAND)
	static struct ib_device rdma = { .dev.init_name = "rdma0" };

	ibdev_dbg(&rdma, "queue pair %d\n", 2);
#endif
}

static noinline void say_secrets(void)
{
	print_hex_dump_debug("dump: ", DUMP_PREFIX_NONE, 16, 1, bytes,
			     sizeof(bytes), false);
	pr_debug("bytes %*ph\n", 4, bytes);
	dev_dbg(dev, "the password is %s\n", changing);
}

static noinline void say_loud(void)
{
	print_hex_dump(KERN_INFO, "loud: ", DUMP_PREFIX_NONE, 16, 1, bytes, 2,
		       false);
	dev_warn(dev, "timeout after %d ms in %s\n", 30, changing);
	dev_err(dev, "an error\n");
	dev_crit(dev, "critical\n");
	dev_alert(dev, "an alert\n");
	dev_emerg(dev, "an emergency\n");
	/* No tail call, after which the return address would be our caller's. */
	barrier();
}

static noinline void say_limited(void)
{
	int i;

	for (i = 0; i < 100; i++)
		pr_debug_ratelimited("limited %d\n", i);
}

static noinline void say_counted(void)
{
	pr_debug("evaluated %d\n", ++evaluated);
}

/* Dynamic debug enables a site's branch first, and then gives it its flags. */
static noinline void say_too_soon(void)
{
	static struct _ddebug site = { .modname = KBUILD_MODNAME,
				       .function = "say_too_soon" };

	__dynamic_pr_debug(&site, "before the flags\n");
}

static int say(const char *text, const struct kernel_param *param)
{
	static const struct {
		const char *name;
		void (*say)(void);
	} speeches[] = {
		{ "plain", say_plain },	      { "tails", say_tails },
		{ "pair", say_pair },	      { "net", say_net },
		{ "rdma", say_rdma },	      { "secrets", say_secrets },
		{ "loud", say_loud },	      { "limited", say_limited },
		{ "counted", say_counted },   { "quiet", stock_load_stop },
		{ "too_soon", say_too_soon },
	};
	int i;

	for (i = 0; i < ARRAY_SIZE(speeches); i++) {
		if (sysfs_streq(text, speeches[i].name)) {
			speeches[i].say();
			return 0;
		}
	}
	if (sysfs_streq(text, "hog"))
		return stock_hog_start();
	return sysfs_streq(text, "load") ? stock_load_start() : -EINVAL;
}

module_param_call(say, say, NULL, NULL, 0200);

/* Not __init: Linux 5.10 never switches a site there on. */
static noinline int probe(void)
{
	pr_debug("probing\n");
	if (fails)
		return -EIO;
	dev = root_device_register("stock0");
	return PTR_ERR_OR_ZERO(dev);
}

static int __init stock_init(void)
{
	return probe();
}

static void stock_exit(void)
{
	stock_load_stop();
	pr_debug("leaving\n");
	root_device_unregister(dev);
}

module_init(stock_init);
module_exit(stock_exit);
MODULE_DESCRIPTION("A synthetic driver with dynamic debug's call sites");
MODULE_LICENSE("GPL");
