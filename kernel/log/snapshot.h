/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _DBF_SNAPSHOT_H
#define _DBF_SNAPSHOT_H

#include "log/log.h"

/* The whole entries of a log, area by area, each area from its oldest. */
struct dbf_snapshot {
	void *buffer;
	const struct dbf_entry *first;
	const struct dbf_entry *end;
	/* The slots that were looked at. Those not in an entry are lost. */
	struct dbf_range ranges[];
};

struct dbf_snapshot *dbf_snapshot_take(struct dbf_log *log, const u64 *cursors);
void dbf_snapshot_free(struct dbf_snapshot *snapshot);

static inline size_t dbf_snapshot_entry_size(size_t data_size)
{
	return ALIGN(sizeof(struct dbf_entry) + data_size, sizeof(u64));
}

static inline const struct dbf_entry *
dbf_snapshot_next(const struct dbf_entry *entry)
{
	return (const void *)entry + dbf_snapshot_entry_size(entry->size);
}

#endif /* _DBF_SNAPSHOT_H */
