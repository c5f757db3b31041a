// SPDX-License-Identifier: GPL-2.0
/* The logs that dbf keeps for itself. They hold text, and no stop affects them. */

#include <linux/sizes.h>

#include "base/root.h"
#include "crash/own_log.h"
#include "debugfs/debugfs.h"
#include "log/list.h"

#define BUF_SIZE 48

/* With @kb for each area, and a records file unless @file_name is NULL. */
struct dbf_live_log *dbf_own_log_create(const char *name, const char *file_name,
					unsigned int kb, unsigned int nr_areas,
					u32 flags)
{
	struct dbf_live_log *log =
		dbf_log_create((kb - 1) / (PAGE_SIZE / SZ_1K) + 1, nr_areas,
			       BUF_SIZE, flags | DBF_LOG_KERNEL);

	if (!log)
		return NULL;
	/* It has no directory, so a driver is free to use this name too. */
	strscpy(log->info.name, name, DBF_NAME_LEN);
	strscpy(log->page->name, name, DBF_NAME_LEN);
	log->mode = 0400;
	dbf_list_add(log);
	if (file_name)
		log->streams_dir =
			dbf_records_create(log, file_name, dbf_root_streams);
	if (!dbf_root_error(log->streams_dir))
		return log;
	dbf_own_log_remove(log);
	return NULL;
}

void dbf_own_log_remove(struct dbf_live_log *log)
{
	if (!log)
		return;
	debugfs_remove(log->streams_dir);
	dbf_list_remove(log);
	dbf_log_close(log);
	dbf_log_put(log);
}

/* For a writer. Overwrites the long that lies before @text. */
void dbf_own_log_write(struct dbf_live_log *log, u32 source, u64 stamp,
		       char *text, size_t length)
{
	unsigned long word = DBF_STRING_COPY | length;

	memcpy(text - sizeof(word), &word, sizeof(word));
	dbf_log_write(log, source, stamp, DBF_SLOT_MESSAGE, text - sizeof(word),
		      sizeof(word) + length);
}
