/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The binary stream in dbf/LOG/records. */
#ifndef DBF_SOURCE_RECORDS_H
#define DBF_SOURCE_RECORDS_H

#include "lib/source.h"

/*
 * Append one pass to @log, and mark it closed if the pass says so. In the
 * @first pass, a gap that starts an area is what has been overwritten. Returns
 * 1 if there may be further passes, 0 if not, and -1 on failure.
 */
int dbf_read_records(struct dbf_log *log, int fd, const char *path, bool first,
		     struct dbf_error *err);

#endif /* DBF_SOURCE_RECORDS_H */
