/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's header must neither see nor undo what printk.h here makes up. */
#ifndef _DBF_DEV_DBG_DYNAMIC_DEBUG_H
#define _DBF_DEV_DBG_DYNAMIC_DEBUG_H

#if defined(MODULE) && defined(DBF_AS_DYNAMIC_DEBUG)
#include <linux/printk.h>

#pragma push_macro("CONFIG_DYNAMIC_DEBUG")
#pragma push_macro("dynamic_dev_dbg")
#pragma push_macro("dynamic_hex_dump")
#pragma push_macro("dynamic_pr_debug")
#undef CONFIG_DYNAMIC_DEBUG
#undef dynamic_dev_dbg
#undef dynamic_hex_dump
#undef dynamic_pr_debug
#include_next <linux/dynamic_debug.h>
#pragma pop_macro("CONFIG_DYNAMIC_DEBUG")
#pragma pop_macro("dynamic_dev_dbg")
#pragma pop_macro("dynamic_hex_dump")
#pragma pop_macro("dynamic_pr_debug")
#else
#include_next <linux/dynamic_debug.h>
#endif

#endif /* _DBF_DEV_DBG_DYNAMIC_DEBUG_H */
