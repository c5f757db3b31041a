/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _DBF_LOG_H
#define _DBF_LOG_H

#include <linux/dbf.h>
#include <linux/kref.h>
#include <linux/mutex.h>

#include "log/storage.h"

/* A registered view. The slot is free while view is NULL. */
struct dbf_view {
	struct dbf_log *log;
	struct debug_view *view;
	bool sized;
	struct dentry *file;
	/* Of the view and its callbacks: what must not be unloaded under it. */
	unsigned long addresses[5];
};

struct dbf_log {
	/* Where writers go; NULL without pages, and once the log is closed. */
	struct dbf_storage_area *active;
	debug_info_t info;
	struct dbf_log_page *page;
	struct kref refs;
	umode_t mode;
	bool level_is_preset;

	/*
	 * Held to read or change the storage, and the page's views and flags.
	 * No callback runs and no file is removed under it. Code that runs like
	 * a writer may use the storage without it.
	 */
	struct mutex lock;
	struct dbf_storage *storage;

	/* Protects views. Held while a view's file is removed; outside lock. */
	struct mutex views_lock;
	struct dbf_view views[DBF_MAX_LOG_VIEWS];
	struct dentry *views_dir;
	struct dentry *streams_dir;

	/* The roster's. */
	struct list_head in_order;
	struct hlist_node by_name;
	/* In the list of closed logs that linger. */
	struct list_head in_lingering;
};

/* In slots, over all areas. */
struct dbf_log_totals {
	u64 written;
	u64 flushed;
	u64 overwritten;
};

struct dbf_log *dbf_log_create(unsigned int pages, unsigned int nr_areas,
			       unsigned int buf_size);
void dbf_log_put(struct dbf_log *log);
void dbf_log_close(struct dbf_log *log);
void dbf_log_set_level(struct dbf_log *log, int level);
int dbf_log_resize(struct dbf_log *log, unsigned int pages, bool keep);
void dbf_log_flush(struct dbf_log *log, int area);
void dbf_log_reclaim(struct dbf_log *log);
void dbf_log_leave_area(struct dbf_log *log, struct dbf_storage_area *area);
struct dbf_log_totals dbf_log_totals(const struct dbf_log *log);

static __always_inline struct dbf_log *dbf_log_of(debug_info_t *id)
{
	return container_of(id, struct dbf_log, info);
}

static inline void dbf_log_get(struct dbf_log *log)
{
	kref_get(&log->refs);
}

static inline u32 dbf_log_id(const struct dbf_log *log)
{
	return log->page->header.owner;
}

static inline bool dbf_log_is_closed(const struct dbf_log *log)
{
	return READ_ONCE(log->page->flags) & DBF_LOG_CLOSED;
}

static inline const struct dbf_ring *dbf_log_ring(const struct dbf_log *log,
						  unsigned int area)
{
	return &READ_ONCE(log->storage)->areas[area].ring;
}

/* One of the counters in a log's page. */
static inline atomic64_t *dbf_log_counter(u64 *counter)
{
	return (atomic64_t *)counter;
}

#endif /* _DBF_LOG_H */
