// SPDX-License-Identifier: GPL-2.0
/* Messages about devices, from a file with DEBUG and a dev_fmt() of its own. */
#define DEBUG
#define dev_fmt(fmt) "devices: " fmt

#include <linux/netdevice.h>

#include "unaware.h"

void speak_of_devices(struct device *dev)
{
	dev_dbg(dev, "register %#x\n", 0x40);
	dev_dbg(NULL, "nobody\n");
	pr_debug("no prefix\n");
}

/* The interface is a mock, since the test kernel has no network. */
void speak_of_interfaces(struct device *parent)
{
	static struct net_device net;
	struct {
		u32 msg_enable;
	} adapter = { NETIF_MSG_LINK };

	netdev_dbg(NULL, "nobody\n");
	strscpy(net.name, "eth%d", sizeof(net.name));
	netdev_dbg(&net, "allocated\n");
	net.dev.parent = parent;
	netdev_dbg(&net, "probing\n");
	strscpy(net.name, "eth7", sizeof(net.name));
	net.reg_state = NETREG_REGISTERED;
	netdev_dbg(&net, "mtu %d\n", 1500);
	netif_dbg(&adapter, link, &net, "link %s\n", "up");
	netif_dbg(&adapter, timer, &net, "not among the enabled messages\n");
	net_dbg_ratelimited("dropped %d\n", 3);
}
