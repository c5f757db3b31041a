/* SPDX-License-Identifier: GPL-2.0 */
/* What is recorded: modules, and built-in code by its module name. */
#ifndef _DBF_RECORD_TARGET_H
#define _DBF_RECORD_TARGET_H

#include <linux/dbf.h>

/* A target and its log stay until dbf_record.ko goes, to be read after a stop. */
struct dbf_target {
	struct list_head list;
	debug_info_t *log;
	/* NULL if it is built in or not loaded. Valid while preemption is off. */
	struct module *mod;
	bool is_on;
	bool is_loading;
	char name[MODULE_NAME_LEN];
};

int dbf_target_init(void);
void dbf_target_exit(void);

/* These may sleep. The caller keeps them from running side by side. */
int dbf_target_start(const char *name, unsigned int nr_sites);
void dbf_target_stop(const char *name);
unsigned int dbf_target_count(void);
int dbf_target_names(char *page);

/* In any context, with preemption off. They return one that is on, or NULL. */
struct dbf_target *dbf_target_at(const void *address);
struct dbf_target *dbf_target_of(const struct _ddebug *site);

#endif /* _DBF_RECORD_TARGET_H */
