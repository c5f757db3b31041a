/* SPDX-License-Identifier: GPL-2.0 */
/* With DBF_DEV_DBG, dev_dbg() and its kin write to the module's log. */
#ifndef _DBF_DEV_DBG_DEV_PRINTK_H
#define _DBF_DEV_DBG_DEV_PRINTK_H

#include_next <linux/dev_printk.h>

#include "../dbf_dev_dbg.h"

#undef dev_dbg
#define dev_dbg(dev, fmt, ...) \
	dbf_dbg("%s: " dev_fmt(fmt), dbf_dev_name(dev), ##__VA_ARGS__)

#undef dev_dbg_ratelimited
#define dev_dbg_ratelimited(...) dev_dbg(__VA_ARGS__)

#endif /* _DBF_DEV_DBG_DEV_PRINTK_H */
