/* SPDX-License-Identifier: GPL-2.0 */
/* The entries of a static log that is not registered yet. */
#ifndef _DBF_EARLY_H
#define _DBF_EARLY_H

#include "log/log.h"

struct dbf_early_entry {
	u64 stamp;
	unsigned long ip;
	u16 room; /* for data; the next entry follows it */
	u16 length;
	u32 source; /* without its caller */
	u32 flags; /* as for dbf_ring_write() */
	u8 data[] __aligned(8);
};

enum dbf_early_result {
	DBF_EARLY_WRITTEN,
	DBF_EARLY_REFUSED,
	DBF_EARLY_OVER, /* the log has its areas: write there */
};

/* For writers that find the log early, in any context, with preemption off. */
enum dbf_early_result dbf_early_write(struct dbf_live_log *log, u32 source,
				      u32 flags, unsigned long ip,
				      const void *data, int length);
__printf(5, 0) enum dbf_early_result
	dbf_early_write_message(struct dbf_live_log *log, u32 source, u32 flags,
				unsigned long ip, const char *fmt,
				va_list *args);

/* One of these must have been called before init memory is freed. */
void dbf_early_hand_over(struct dbf_live_log *log);
void dbf_early_give_up(struct dbf_live_log *log);

/* In event.c. */
void dbf_log_write_late(struct dbf_live_log *log,
			const struct dbf_early_entry *entry);

#endif /* _DBF_EARLY_H */
