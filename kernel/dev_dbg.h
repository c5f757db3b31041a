/* SPDX-License-Identifier: GPL-2.0 */
/* Logs of debug messages, for DBF_DEV_DBG and for dbf_record.ko. */
#ifndef _DBF_KERNEL_DEV_DBG_H
#define _DBF_KERNEL_DEV_DBG_H

#include <linux/dbf.h>
#include <dev_dbg/dbf_dev_dbg.h>

struct _ddebug;

int dbf_dev_dbg_init(void);
void dbf_dev_dbg_exit(void);

/* These may sleep. @nr_sites counts the call sites that have no mark. */
debug_info_t *dbf_debug_open(const char *name, unsigned int nr_sites);
void dbf_debug_close(debug_info_t *id, bool failed_to_load);
/* Whether logs= has +payload for a log of that name, be there one or not. */
bool dbf_debug_has_payload(const char *name);

/*
 * A message from a site of dynamic debug, in any context. The caller has tested
 * the level. @owner is NULL for built-in code, and @name if there is no device.
 */
void dbf_debug_vmessage(debug_info_t *id, const struct _ddebug *site,
			struct module *owner, const char *name, const char *fmt,
			va_list *args);

/* dbf_dev_printk(), for a call at @ip. */
void dbf_debug_complain(debug_info_t *id, unsigned long tag, unsigned long ip,
			const char *printk_level, const struct device *dev,
			struct va_format *message);

#endif /* _DBF_KERNEL_DEV_DBG_H */
