/* SPDX-License-Identifier: GPL-2.0 */
/* The logs that dbf keeps for itself. */
#ifndef _DBF_OWN_LOG_H
#define _DBF_OWN_LOG_H

#include "log/log.h"

struct dbf_live_log *dbf_own_log_create(const char *name, const char *file_name,
					unsigned int kb, unsigned int nr_areas,
					u32 flags);
void dbf_own_log_remove(struct dbf_live_log *log);
void dbf_own_log_write(struct dbf_live_log *log, u32 source, u64 stamp,
		       char *text, size_t length);

#endif /* _DBF_OWN_LOG_H */
