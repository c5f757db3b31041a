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

/* The first log from @link on that has none of the flags @skipped. */
static inline struct dbf_live_log *dbf_list_follow(debug_info_t *const *link,
						   u32 skipped)
{
	debug_info_t *id = READ_ONCE(*link);

	while (id && dbf_log_has_flag(dbf_log_of(id), skipped))
		id = READ_ONCE(id->next);
	return id ? dbf_log_of(id) : NULL;
}

/* For code that runs like a writer. The second passes over dbf's own logs. */
#define dbf_list_for_each_log(log)                             \
	for (log = dbf_list_follow(&debug_area_first, 0); log; \
	     log = dbf_list_follow(&log->info.next, 0))

#define dbf_list_for_each_driver_log(log)                                   \
	for (log = dbf_list_follow(&debug_area_first, DBF_LOG_KERNEL); log; \
	     log = dbf_list_follow(&log->info.next, DBF_LOG_KERNEL))

void dbf_list_clean_name(char *name, const char *wanted);
void dbf_list_take_name(struct dbf_live_log *log, const char *name);
void dbf_list_add(struct dbf_live_log *log);
void dbf_list_free_name(struct dbf_live_log *log);
void dbf_list_remove(struct dbf_live_log *log);
void dbf_list_for_each(void (*call)(struct dbf_live_log *log, void *arg),
		       void *arg);

#endif /* _DBF_LIST_H */
