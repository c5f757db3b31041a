// SPDX-License-Identifier: GPL-2.0
/* Debug messages under DBF_DEV_DBG, and the same through dynamic debug. */
#include <linux/etherdevice.h>

#include "cost.h"

static struct device *dev;
static struct net_device *net;

LOOP(dbf_pr, pr_debug(THREE_INTS, i, i, i))
LOOP(dbf_dev, dev_dbg(dev, THREE_INTS, i, i, i))
LOOP(dbf_netdev, netdev_dbg(net, THREE_INTS, i, i, i))
LOOP(printk_pr, dynamic_pr_debug(THREE_INTS, i, i, i))
LOOP(printk_dev, dynamic_dev_dbg(dev, THREE_INTS, i, i, i))
LOOP(printk_netdev, dynamic_netdev_dbg(net, THREE_INTS, i, i, i))

static void measure(void)
{
	/* As long a name as a PCI device has. */
	dev = root_device_register("0000:00:03.0");
	if (IS_ERR(dev))
		return;
	net = alloc_etherdev(0);
	if (net) {
		SET_NETDEV_DEV(net, dev);
		MEASURE(dbf_pr);
		MEASURE(dbf_dev);
		MEASURE(dbf_netdev);
		MEASURE(printk_pr);
		MEASURE(printk_dev);
		MEASURE(printk_netdev);
		free_netdev(net);
	}
	root_device_unregister(dev);
}

MODULE_DESCRIPTION("What debug messages cost");
MODULE_LICENSE("GPL");
