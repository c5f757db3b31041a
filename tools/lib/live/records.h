/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The binary stream in dbf/LOG/records. */
#ifndef DBF_LIVE_RECORDS_H
#define DBF_LIVE_RECORDS_H

#include "lib/model/source.h"

#define DBF_RING_KEY(area, ring) ((uint64_t)(area) << 16 | (ring))

/* An open file. All but @fd starts as zeros. */
struct dbf_records {
	int fd;
	struct dbf_buf bytes; /* what has come of the next record */
	/* For a follower: the next slot of each ring, as @count; see DBF_RING_KEY(). */
	struct dbf_names cursors;
	bool resumed; /* the file was opened anew, so it starts before or after them */
	bool had_pass;
	bool failing; /* the last attempt failed, and that has been said */
};

/*
 * Append one pass to @log, and mark it closed if the pass says so. Returns whether
 * there may be further passes.
 */
bool dbf_read_records(struct dbf_log *log, struct dbf_records *records,
		      const char *path);

/* Report @errnum. Returns true if it may pass, and a follower will try again. */
bool dbf_records_failed(struct dbf_log *log, struct dbf_records *records,
			const char *path, int errnum);

/* Sets @fd to -1, and keeps the cursors. */
void dbf_records_close(struct dbf_records *records);

#endif /* DBF_LIVE_RECORDS_H */
