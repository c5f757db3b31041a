/* SPDX-License-Identifier: GPL-2.0 */
/* With DBF_DEV_DBG, dev_dbg(), dev_warn() and their kin write to the module's log. */
#ifndef _DBF_DEV_DBG_DEV_PRINTK_H
#define _DBF_DEV_DBG_DEV_PRINTK_H

#include_next <linux/dev_printk.h>

#ifdef MODULE
#include "../dbf_dev_dbg.h"

#undef dev_dbg
#define dev_dbg(dev, fmt, ...) \
	dbf_named_dbg(dbf_dev_name(dev), dev_fmt(fmt), ##__VA_ARGS__)

#undef dev_dbg_ratelimited
#define dev_dbg_ratelimited(...) dev_dbg(__VA_ARGS__)

/* A complaint keeps the messages that led to it, before printk takes its time. */
#define dbf_dev_complain(level, printk_level, dev, fmt, ...)                  \
	({                                                                    \
		dbf_dev_printk(dbf_dev_dbg.log,                               \
			       DBF_TAG(&__this_module, level, DBF_TAG_DEBUG), \
			       printk_level, dev, dev_fmt(fmt),               \
			       ##__VA_ARGS__);                                \
		dbf_mark_site();                                              \
	})

#undef dev_emerg
#define dev_emerg(...) dbf_dev_complain(DBF_ERR_LEVEL, KERN_EMERG, __VA_ARGS__)
#undef dev_alert
#define dev_alert(...) dbf_dev_complain(DBF_ERR_LEVEL, KERN_ALERT, __VA_ARGS__)
#undef dev_crit
#define dev_crit(...) dbf_dev_complain(DBF_ERR_LEVEL, KERN_CRIT, __VA_ARGS__)
#undef dev_err
#define dev_err(...) dbf_dev_complain(DBF_ERR_LEVEL, KERN_ERR, __VA_ARGS__)
#undef dev_warn
#define dev_warn(...) \
	dbf_dev_complain(DBF_WARN_LEVEL, KERN_WARNING, __VA_ARGS__)
#endif

#endif /* _DBF_DEV_DBG_DEV_PRINTK_H */
