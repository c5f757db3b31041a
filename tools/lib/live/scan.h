/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finding the logs of the running system, as they come and go. */
#ifndef DBF_LIVE_SCAN_H
#define DBF_LIVE_SCAN_H

#include "lib/live/records.h"
#include "lib/text/tree.h"

/* The private part of a live source. */
struct live {
	struct dbf_path debugfs;
	struct dbf_path module_dir; /* dbf/ */
	struct dbf_path views_dir; /* of the module's logs; empty without it */
	struct dbf_path native_dir; /* s390dbf/ */
	struct dbf_path sysctls;
	int64_t load_time;
	int64_t page_size, kmsg_written;
	int word_size;
	bool other_version; /* of dbf.ko, whose records may differ */
	struct dbf_names
		known; /* the directories that need no look in this scan */
	struct dbf_names by_id; /* the logs, until a scan forgets some */
	bool scan_failed;
	struct dbf_buf keys;
	struct dbf_path path; /* for whoever needs one */
	bool told_fallback;
};

/* The private part of one of the module's logs. */
struct live_log {
	const char *dir; /* under dbf/ */
	/* Unique within the loading of @load_time. A hidden log's is its file. */
	const char *id;
	int64_t load_time;
	struct dbf_records records; /* a follower keeps a driver's open */
	unsigned int scans_missed;
	bool finished;
	bool missed; /* it has gone with entries that nobody saw */
};

static inline struct live_log *own_part(const struct dbf_log *log)
{
	return dbf_log_state(log)->private;
}

/* Whether @errnum says that a file is no log's, or has just gone, or its module is going. */
static inline bool dbf_is_gone(int errnum)
{
	return errnum == ENOENT || errnum == ENOTDIR || errnum == EIO ||
	       errnum == ENXIO;
}

/* Take in the status, and add the logs that are new. */
void dbf_live_scan(struct dbf_source *source);

/* In status.c. Fill source->info from the @keys of dbf/.status. */
void dbf_take_status(struct dbf_source *source, const struct dbf_buf *keys);
/* The same for s390's own debug feature, whose switches are in @sysctls. */
void dbf_take_native_status(struct dbf_source *source, const char *sysctls);

/* Both are for a log of this loading of the module, and may return NULL. */
struct dbf_log *dbf_live_find_log(const struct live *live, const char *id);
struct dbf_log *dbf_live_add_log(struct dbf_source *source, const char *name,
				 const char *id);
void dbf_live_free_part(struct dbf_log *log);

#endif /* DBF_LIVE_SCAN_H */
