/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finding the logs of the running system, as they come and go. */
#ifndef DBF_LIVE_SCAN_H
#define DBF_LIVE_SCAN_H

#include "lib/live/records.h"
#include "lib/text/tree.h"

/* The private part of a live source. */
struct live {
	const char *debugfs;
	const char *module_dir; /* dbf/ */
	const char *views_dir; /* of the module's logs; NULL without it */
	const char *native_dir; /* s390dbf/ */
	const char *sysctls;
	int64_t load_time;
	int64_t page_size, kmsg_written;
	int word_size;
	bool other_version; /* of dbf.ko, whose records may differ */
	/* During a scan: the directories that need no look, and the logs by id. */
	struct dbf_names known, by_id;
	bool scan_failed;
	struct dbf_tree native;
	struct dbf_buf keys, path;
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

/* The path lasts until the next call, or the source; NULL without memory. */
const char *dbf_live_join(struct dbf_source *source, const char *dir,
			  const char *name);
const char *dbf_live_keep_path(struct dbf_source *source, const char *dir,
			       const char *name);

/* Take in the status, and add the logs that are new. */
int dbf_live_scan(struct dbf_source *source, struct dbf_error *err);

/* A log of this loading of the module. */
struct dbf_log *dbf_live_add_log(struct dbf_source *source, const char *name,
				 const char *id, struct dbf_error *err);
void dbf_live_free_part(struct dbf_log *log);

#endif /* DBF_LIVE_SCAN_H */
