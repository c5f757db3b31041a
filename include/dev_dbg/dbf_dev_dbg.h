/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What DBF_DEV_DBG turns a driver's debug messages into.
 *
 * dbf.mk puts this directory first on the include path. Each header under
 * linux/ includes the kernel's own of that name, then redefines its debug
 * macros. So the driver's pr_fmt() still comes first, and it does not matter
 * whether the kernel has dynamic debug.
 *
 * This file is read along with <linux/printk.h>, long before <linux/dbf.h> can
 * be, and must not take a name that the driver may use. What it repeats from
 * there, kernel/dev_dbg.c has the compiler compare.
 */
#ifndef _DBF_DEV_DBG_H
#define _DBF_DEV_DBG_H

#include <linux/compiler.h>
#include <linux/stringify.h>
#include <linux/types.h>

struct __debug_entry;
struct device;
struct kernel_param_ops;
struct module;
struct net_device;

#if defined(CONFIG_ARM) || defined(CONFIG_ARM64)
typedef struct dbf_debug_info dbf_dbg_log_t;
#else
typedef struct debug_info dbf_dbg_log_t;
#endif

#define DBF_DBG_LEVEL 3
#define DBF_SITE_MARK 0xdbf517e5

__printf(4, 5) struct __debug_entry *dbf_sprintf_event(dbf_dbg_log_t *id,
						       int level,
						       struct module *owner,
						       const char *fmt, ...);

/* One for each module. dbf fills it in before any of the module's code runs. */
struct dbf_dev_dbg {
	dbf_dbg_log_t *log;
	const int *level;
	struct module *owner;
	bool is_live;
};

extern struct dbf_dev_dbg dbf_dev_dbg;
extern const struct kernel_param_ops dbf_dev_dbg_ops;

/* Room for the longest line of hex_dump_to_buffer(), behind an address. */
#define DBF_HEX_LINE_SIZE 152

/* Starts with the arguments of print_hex_dump(), in their order. */
struct dbf_hex_dump {
	int prefix_type, row_size, group_size;
	const void *buf;
	size_t length;
	bool ascii;
	size_t done;
	char line[DBF_HEX_LINE_SIZE];
};

const char *dbf_dev_name(const struct device *dev);
const char *dbf_netdev_name(const struct net_device *dev);
bool dbf_hex_dump_next(struct dbf_hex_dump *dump);

static __always_inline bool dbf_dbg_enabled(void)
{
	return *(const volatile int *)dbf_dev_dbg.level >= DBF_DBG_LEVEL;
}

/* As dbf_return(): counts the site, and keeps the call from becoming a jump. */
static __always_inline void dbf_dbg_mark_site(void)
{
	asm_inline volatile(
		".pushsection .rodata.dbf_sites, \"a\"\n"
		".balign 4\n"
		".long " __stringify(DBF_SITE_MARK) "\n.popsection");
}

#define dbf_dbg(...)                                                       \
	do {                                                               \
		if (dbf_dbg_enabled()) {                                   \
			dbf_sprintf_event(dbf_dev_dbg.log, DBF_DBG_LEVEL,  \
					  dbf_dev_dbg.owner, __VA_ARGS__); \
			dbf_dbg_mark_site();                               \
		}                                                          \
	} while (0)

#endif /* _DBF_DEV_DBG_H */
