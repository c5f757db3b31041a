/* SPDX-License-Identifier: GPL-2.0 */
/* The files of dbf in debugfs. Those of a log go when its directories do. */
#ifndef _DBF_DEBUGFS_H
#define _DBF_DEBUGFS_H

#include "log/log.h"

int dbf_controls_create(struct dbf_live_log *log);
bool dbf_controls_has_name(const char *name);
int dbf_controls_parse_number(const char *text, int max);
int dbf_controls_parse_level(const char *text, int *level);

int dbf_view_init(void);
void dbf_view_exit(void);
void dbf_view_remove_all(struct dbf_live_log *log);

struct dentry *dbf_records_create(struct dbf_live_log *log, const char *name,
				  struct dentry *dir);

/* For .status. crash/ keeps them. */
struct dbf_incidents {
	u32 count;
	u32 saved; /* those up to this number are released */
};

extern struct dbf_incidents dbf_incidents;

int dbf_stats_create_dir(struct dbf_live_log *log, const char *name);
int dbf_stats_init(void);
void dbf_stats_exit(void);

int dbf_previous_init(void);
void dbf_previous_exit(void);

int dbf_mark_init(debug_info_t *(*get_default_log)(void));
void dbf_mark_exit(void);
int dbf_mark_create(struct dbf_live_log *log);

#endif /* _DBF_DEBUGFS_H */
