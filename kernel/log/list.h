/* SPDX-License-Identifier: GPL-2.0 */
/* The list of all logs, and their names. */
#ifndef _DBF_LIST_H
#define _DBF_LIST_H

#include "log/log.h"

/*
 * The oldest log; debug_info.next leads to the others. Code that runs like a
 * writer may follow these without a lock.
 */
extern debug_info_t *debug_area_first;

static inline struct dbf_live_log *dbf_list_follow(debug_info_t *const *link)
{
	debug_info_t *id = READ_ONCE(*link);

	return id ? dbf_log_of(id) : NULL;
}

/* For code that runs like a writer. */
#define dbf_list_for_each_log(log)                          \
	for (log = dbf_list_follow(&debug_area_first); log; \
	     log = dbf_list_follow(&log->info.next))

#define dbf_list_for_each_driver_log(log)                    \
	dbf_list_for_each_log(log)                           \
		if (dbf_log_has_flag(log, DBF_LOG_KERNEL)) { \
		} else

void dbf_list_clean_name(char *name, const char *wanted);
void dbf_list_take_name(struct dbf_live_log *log, const char *name);
void dbf_list_add(struct dbf_live_log *log);
void dbf_list_free_name(struct dbf_live_log *log);
void dbf_list_remove(struct dbf_live_log *log);
void dbf_list_for_each(void (*call)(struct dbf_live_log *log, void *arg),
		       void *arg);

#endif /* _DBF_LIST_H */
