/* SPDX-License-Identifier: GPL-2.0 */
/* A log: its areas, level, switches, resize and flush. */
#ifndef _DBF_LOG_H
#define _DBF_LOG_H

#include <linux/dbf.h>
#include <linux/mutex.h>
#include <linux/semaphore.h>
#include <linux/workqueue.h>

#include "base/vmlinux.h"
#include "log/storage.h"

struct dbf_call;

#define DBF_NR_RATELIMITS 16

/* Of one call site of dbf_sprintf_ratelimited(), in one log. */
struct dbf_ratelimit {
	const void *site;
	unsigned long start;
	atomic_t calls;
};

/* A registered view. Its place is free while view is NULL. */
struct dbf_view_file {
	struct dbf_live_log *log;
	struct debug_view *view;
	bool sized;
	struct dentry *file;
	/* Of the view and its callbacks: what must not be unloaded under it. */
	unsigned long addresses[5];
};

struct dbf_live_log {
	/* First, so that the name of a static log can be an alias. */
	debug_info_t info;
	/* Where writers go; NULL without pages, and once the log is closed. */
	struct dbf_area *active;
	/* buf_size, or -1 if every entry has to take the slow path. */
	int fast_size;
	/* In a struct dbf_static_log, which begins like this structure. */
	bool is_static;
	/* Not registered: entries go to early.c, and only info may be used. */
	bool is_early;
	struct dbf_log_page *page;
	struct kref refs;
	umode_t mode;
	int nr_sites; /* without a mark, which the dictionary expects for it */
	bool level_is_preset;
	bool takes_payload; /* the rule +payload applies to it now */

	/*
	 * Held to move the writers: by a resize, a flush and the close. Its
	 * holder may wait for other CPUs, so no reader takes it. A resize hands
	 * it to a work item, which lets its caller be killed.
	 */
	struct semaphore mover;
	struct work_struct switch_work;
	struct dbf_storage *next_storage;
	bool next_keeps_entries;

	/*
	 * Held briefly to look at the storage or take a reference, and to change
	 * it, its floors, or the page's views and flags. Code that runs like a
	 * writer, and the mover, may use the storage without it.
	 */
	struct mutex lock;
	struct dbf_storage *storage;

	/* Protects views. Held while a view's file is removed; outside lock. */
	struct mutex views_lock;
	struct dbf_view_file views[DBF_MAX_LOG_VIEWS];
	/* Held around any view's input_proc. */
	struct mutex input_lock;
	struct dentry *views_dir;
	struct dentry *streams_dir;

	struct dbf_ratelimit limits[DBF_NR_RATELIMITS];
	/* Optional: fetches a log's entries from elsewhere, for a reader. */
	void (*catch_up)(void);
	/* Optional: is called by the writer of each exception. */
	void (*at_exception)(struct dbf_live_log *log,
			     const struct dbf_area *area);
	/* Incidents, by their numbers. */
	struct {
		u32 last; /* that has moved the log, */
		u32 area; /* from this area */
		u32 kept; /* for which the kept area is kept */
		u32 failed; /* the last in which it had an exception */
		u64 written; /* its slots at the last of all */
	} incident;

	/* These belong to list.c. */
	struct list_head in_order;
	u64 ordinal;
	struct hlist_node by_name;
	/* These belong to register.c and linger.c. */
	struct device *device; /* only while it is registered */
	bool keeps_evidence; /* it was made by dbf_create() */
	bool has_failure; /* an exception or unsaved incident, at its close */
	struct list_head in_lingering;
	/* This belongs to the excerpt. */
	struct {
		/* The second is where writers are during a resize. */
		const struct dbf_storage *storage[2];
		unsigned int entries;
		u64 slots, of_slots;
	} chosen;
};

/* In slots, over all rings. */
struct dbf_log_totals {
	u64 written;
	u64 flushed;
	u64 overwritten;
};

int dbf_log_init(struct dbf_live_log *log, unsigned int pages,
		 unsigned int nr_areas, unsigned int buf_size, u32 flags);
void dbf_log_end_early(struct dbf_live_log *log);
struct dbf_live_log *dbf_log_create(unsigned int pages, unsigned int nr_areas,
				    unsigned int buf_size, u32 flags);
void dbf_log_put(struct dbf_live_log *log);
void dbf_log_close(struct dbf_live_log *log);
void dbf_log_set_level(struct dbf_live_log *log, int level);
int dbf_log_set_flag(struct dbf_live_log *log, u32 flag, bool on);
int dbf_log_resize(struct dbf_live_log *log, unsigned int pages, bool keep);
int dbf_log_flush(struct dbf_live_log *log, int area);
void dbf_log_reclaim(struct dbf_live_log *log);
void dbf_log_leave_area(struct dbf_live_log *log, struct dbf_area *area);
void dbf_log_preserve(struct dbf_live_log *log, u32 incident);
void dbf_log_release(struct dbf_live_log *log, u32 saved);
struct dbf_log_totals dbf_log_totals(const struct dbf_live_log *log);

/*
 * The ways into event.c for dbf's own code, in any context. Drivers have
 * dbf_call.h. The last two need preemption off.
 */
debug_entry_t *dbf_log_call(struct dbf_live_log *log,
			    const struct dbf_call *call, va_list *args);
bool dbf_log_say(struct dbf_live_log *log, int level, u32 flags,
		 unsigned long ip, const char *text, size_t length);
u32 dbf_log_caller(struct dbf_live_log *log, unsigned long ip);
bool dbf_log_write(struct dbf_live_log *log, u32 source, u64 stamp, u32 flags,
		   const void *data, size_t length);

static __always_inline struct dbf_live_log *dbf_log_of(debug_info_t *id)
{
	return container_of(id, struct dbf_live_log, info);
}

static __always_inline bool dbf_log_is_early(const struct dbf_live_log *log)
{
	/* Pairs with the release in dbf_log_end_early(). */
	return DBF_BUILT_IN && unlikely(smp_load_acquire(&log->is_early));
}

static inline void dbf_log_get(struct dbf_live_log *log)
{
	kref_get(&log->refs);
}

static inline u32 dbf_log_id(const struct dbf_live_log *log)
{
	return log->page->header.owner;
}

static inline bool dbf_log_has_flag(const struct dbf_live_log *log, u32 flag)
{
	return READ_ONCE(log->page->flags) & flag;
}

static inline bool dbf_log_is_closed(const struct dbf_live_log *log)
{
	return dbf_log_has_flag(log, DBF_LOG_CLOSED);
}

/* One of the counters in a log's page. */
static inline atomic64_t *dbf_log_counter(u64 *counter)
{
	return (atomic64_t *)counter;
}

#endif /* _DBF_LOG_H */
