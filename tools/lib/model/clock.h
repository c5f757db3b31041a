/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The clocks of an entry: wall time, monotonic time and printk's. */
#ifndef DBF_CLOCK_H
#define DBF_CLOCK_H

#include "lib/model/store.h"

/* What to add to dbf_entry.time to get the time of each clock. */
struct dbf_offsets {
	uint64_t wall, monotonic, printk;
	uint32_t has_monotonic, has_printk;
};

/*
 * Set the time of @entry from a wall time and, where they are not 0, the other
 * two. With @monotonic, the order is that of @monotonic plus the source's
 * epoch: the wall time by the clock's last setting. So a step of the clock
 * changes no order, and logs that have wall times alone still merge in. The
 * epoch comes from info.alive_time and info.alive_monotonic, so set those first.
 */
void dbf_log_stamp(struct dbf_log *log, struct dbf_entry *entry, int64_t wall,
		   int64_t monotonic, int64_t printk);

/* The wall time of @time, which is comparable with that of @entry. */
int64_t dbf_wall_time(const struct dbf_log *log, const struct dbf_entry *entry,
		      int64_t time);

/* Set the times of @record from those of @entry. */
void dbf_unpack_times(const struct dbf_log *log, const struct dbf_entry *entry,
		      struct dbf_record *record);

/* Note that the wall clock stepped, unless by little. */
void dbf_note_step(const struct dbf_log *log, int64_t from, int64_t to);

/* The last entry that had a monotonic time. Starts as all zeros. */
struct dbf_watch {
	int64_t time;
	uint64_t epoch, offset;
};

/* Note the steps that such times show, given the entries of all logs in order. */
void dbf_watch_merged(struct dbf_watch *watch, const struct dbf_log *log,
		      const struct dbf_entry *entry);

#endif /* DBF_CLOCK_H */
