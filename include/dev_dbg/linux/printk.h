/* SPDX-License-Identifier: GPL-2.0 */
/* With DBF_DEV_DBG, pr_debug() and its kin write to the module's log. */
#ifndef _DBF_DEV_DBG_PRINTK_H
#define _DBF_DEV_DBG_PRINTK_H

#include_next <linux/printk.h>

#ifdef MODULE
#include "../dbf_dev_dbg.h"

#undef pr_debug
#define pr_debug(fmt, ...) dbf_dbg(pr_fmt(fmt), ##__VA_ARGS__)

#undef pr_debug_ratelimited
#define pr_debug_ratelimited(...) pr_debug(__VA_ARGS__)

#undef pr_debug_once
#define pr_debug_once(...)                     \
	do {                                   \
		static bool __dbf_done;        \
		if (!__dbf_done) {             \
			__dbf_done = true;     \
			pr_debug(__VA_ARGS__); \
		}                              \
	} while (0)

#undef print_hex_dump_debug
#define print_hex_dump_debug(...)                                             \
	dbf_if_enabled(dbf_debug_hex_dump(dbf_dev_dbg.log, &__this_module, 0, \
					  __VA_ARGS__))

/* dbf.mk asks for this where a driver tests the option, and the kernel lacks it. */
#ifdef DBF_AS_DYNAMIC_DEBUG
#define CONFIG_DYNAMIC_DEBUG 1
#undef dynamic_pr_debug
#define dynamic_pr_debug(...) pr_debug(__VA_ARGS__)
#undef dynamic_dev_dbg
#define dynamic_dev_dbg(dev, ...) dbf_named_dbg(dbf_dev_name(dev), __VA_ARGS__)
#undef dynamic_netdev_dbg
#define dynamic_netdev_dbg(dev, ...) \
	dbf_named_dbg(dbf_netdev_name(dev), __VA_ARGS__)
#undef dynamic_hex_dump
#define dynamic_hex_dump(...) print_hex_dump_debug(__VA_ARGS__)
#endif
#endif

#endif /* _DBF_DEV_DBG_PRINTK_H */
