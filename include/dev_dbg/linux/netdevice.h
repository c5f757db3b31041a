/* SPDX-License-Identifier: GPL-2.0 */
/* With DBF_DEV_DBG, netdev_dbg() and netif_dbg() write to the module's log. */
#ifndef _DBF_DEV_DBG_NETDEVICE_H
#define _DBF_DEV_DBG_NETDEVICE_H

#include_next <linux/netdevice.h>

#ifdef MODULE
#include "../dbf_dev_dbg.h"

#undef netdev_dbg
#define netdev_dbg(dev, ...) dbf_named_dbg(dbf_netdev_name(dev), __VA_ARGS__)

#undef netif_dbg
#define netif_dbg(priv, type, dev, ...)               \
	do {                                          \
		if (netif_msg_##type(priv))           \
			netdev_dbg(dev, __VA_ARGS__); \
	} while (0)
#endif

#endif /* _DBF_DEV_DBG_NETDEVICE_H */
