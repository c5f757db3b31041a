/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What an anchor page says of its machine, its clock and its end. */
#ifndef DBF_DUMP_ANCHOR_H
#define DBF_DUMP_ANCHOR_H

#include "lib/dump/page.h"
#include "lib/model/source.h"

/* The steps that were kept, oldest first. If any is lost, none counts and the first is zeros. */
struct dump_clock {
	struct dbf_clock_step steps[DBF_MAX_CLOCK_STEPS];
	unsigned int count;
};

/* Fills source->info and @clock from the @page of a sound anchor. */
void dbf_dump_anchor_read(const struct dump_page *page,
			  struct dbf_source *source, struct dump_clock *clock);

/* For a kernel that started kdump at @seconds, whether or not dbf.ko heard of it. */
void dbf_dump_anchor_add_crash(struct dbf_source *source, int64_t seconds);

/* Gives @entry of @log the times that belong to the monotonic time @time. */
void dbf_dump_clock_stamp(const struct dump_clock *clock, struct dbf_log *log,
			  struct dbf_entry *entry, uint64_t time);

#endif /* DBF_DUMP_ANCHOR_H */
