// SPDX-License-Identifier: GPL-2.0
/* The debug messages of a driver that knows nothing of dbf. */
#include <linux/etherdevice.h>
#include <linux/ioport.h>

#include "cost.h"

#define MESSAGES 100 /* in messages.h */

static struct device *dev;
static struct net_device *net;

/* Writable, so that none of them can be taken for a constant. */
static char label[16] = "vdd-core0";
static u8 bytes[16] = { 0x52, 0x54, 0, 0x12, 0x34, 0x56, 0xc0, 0xa8 };
static dma_addr_t dma = 0x12345000;
static struct resource region __maybe_unused =
	DEFINE_RES_MEM(0xfe000000, 0x4000);

LOOP(pr, pr_debug(THREE_INTS, i, i, i))
LOOP(device, dev_dbg(dev, THREE_INTS, i, i, i))
LOOP(interface, netdev_dbg(net, THREE_INTS, i, i, i))

static noinline void handle_the_event_dyn(int i, u64 wide)
{
#define PR(...) pr_debug(__VA_ARGS__)
#define DEV(...) dev_dbg(dev, __VA_ARGS__)
#define NET(...) netdev_dbg(net, __VA_ARGS__)
#include "messages.h"
}

LOOP(mix,
     if (left <= CALLS / MESSAGES) handle_the_event_dyn(i, (u64)i * 0x3c6f))

static void measure(void)
{
	static const struct net_device_ops no_ops;

	/* As long a name as a PCI device has. */
	dev = root_device_register("0000:00:03.0");
	if (IS_ERR(dev))
		return;
	net = alloc_etherdev(0);
	if (net) {
		SET_NETDEV_DEV(net, dev);
		net->netdev_ops = &no_ops;
		strscpy(net->name, "enp0s3", sizeof(net->name));
		if (!register_netdev(net)) {
			MEASURE(pr);
			MEASURE(device);
			MEASURE(interface);
			MEASURE(mix);
			unregister_netdev(net);
		}
		free_netdev(net);
	}
	root_device_unregister(dev);
}

MODULE_DESCRIPTION("What recorded debug messages cost");
MODULE_LICENSE("GPL");
