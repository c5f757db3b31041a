/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What DBF_DEV_DBG turns a driver's debug messages into.
 *
 * dbf.mk puts this directory first on the include path. Each header under
 * linux/ includes the kernel's own of that name, then redefines its debug
 * macros. So the driver's pr_fmt() still comes first, and it does not matter
 * whether the kernel has dynamic debug. Built-in code keeps the kernel's macros.
 *
 * This file is read along with <linux/printk.h>, long before <linux/dbf.h> can
 * be, and must not take a name that the driver may use.
 */
#ifndef _DBF_DEV_DBG_H
#define _DBF_DEV_DBG_H

#include <linux/dbf_call.h>

struct kernel_param_ops;
struct module;
struct net_device;

#define DBF_ERR_LEVEL 1
#define DBF_WARN_LEVEL 2
#define DBF_DBG_LEVEL 3

/* One for each module. dbf fills it in before any of the module's code runs. */
struct dbf_dev_dbg {
	dbf_id_t *log;
	const int *level;
	unsigned int declarations; /* of the parameter below: one for each file */
	bool is_live;
};

extern struct dbf_dev_dbg dbf_dev_dbg;
extern const struct kernel_param_ops dbf_dev_dbg_ops;
extern struct module __this_module;

/* In any context. Never NULL, and valid for as long as the device is. */
const char *dbf_dev_name(const struct device *dev);
const char *dbf_netdev_name(const struct net_device *dev);

/* print_hex_dump(), into a log. An @ip of 0 stands for the caller. */
void dbf_debug_hex_dump(dbf_id_t *id, struct module *owner, unsigned long ip,
			const char *prefix, int prefix_type, int row_size,
			int group_size, const void *buf, size_t length,
			bool ascii);

/* Like DBF_SITE_MARK, but for debug calls alone, whose number `dbf list` gives. */
#define DBF_DEBUG_MARK 0xdbf517e6

static __always_inline void dbf_mark_debug_site(void)
{
	asm_inline volatile(
		".pushsection .rodata.dbf_sites, \"a\"\n"
		".long " __stringify(DBF_DEBUG_MARK) "\n.popsection");
}

#define dbf_if_enabled(call)                                    \
	({                                                      \
		if (*(const volatile int *)dbf_dev_dbg.level >= \
		    DBF_DBG_LEVEL) {                            \
			call;                                   \
			dbf_mark_site();                        \
			dbf_mark_debug_site();                  \
		}                                               \
	})

#define dbf_dbg(...)                                                      \
	dbf_if_enabled(DBF_MESSAGE(dbf_dev_dbg.log,                       \
				   DBF_TAG(&__this_module, DBF_DBG_LEVEL, \
					   DBF_TAG_DEBUG),                \
				   __VA_ARGS__))

/* @name is not NULL, and best what dbf_dev_name() or dbf_netdev_name() returns. */
#define dbf_named_dbg(name, ...)                                             \
	dbf_if_enabled(DBF_NAMED_MESSAGE(                                    \
		dbf_dev_dbg.log,                                             \
		DBF_TAG(&__this_module, DBF_DBG_LEVEL, DBF_TAG_DEBUG), name, \
		__VA_ARGS__))

#endif /* _DBF_DEV_DBG_H */
