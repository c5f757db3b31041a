/* SPDX-License-Identifier: GPL-2.0 */
/* With DBF_DEV_DBG, net_dbg_ratelimited() writes to the module's log. */
#ifndef _DBF_DEV_DBG_NET_H
#define _DBF_DEV_DBG_NET_H

#include_next <linux/net.h>

#ifdef MODULE
#include "../dbf_dev_dbg.h"

#undef net_dbg_ratelimited
#define net_dbg_ratelimited(...) pr_debug_ratelimited(__VA_ARGS__)
#endif

#endif /* _DBF_DEV_DBG_NET_H */
