/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What an anchor page says of its machine, its clock and its end. */
#ifndef DBF_DUMP_ANCHOR_H
#define DBF_DUMP_ANCHOR_H

#include "lib/dump/page.h"
#include "lib/model/source.h"

/* The steps that were kept, oldest first; none if the anchor is lost. */
struct dump_clock {
	struct dbf_clock_step steps[DBF_MAX_CLOCK_STEPS];
	unsigned int count;
};

/* Whether the page's fields could be those that the kernel wrote. */
bool dbf_dump_anchor_is_sound(const struct dump_page *page);

/* The rest is for sound anchors only. */
const char *dbf_dump_anchor_release(const struct dump_page *anchor);

/* The last wall time at which its instance is known to have run. */
uint64_t dbf_dump_anchor_alive(const struct dump_page *anchor);

/* Fills source->info and @clock. */
int dbf_dump_anchor_read(const struct dump_page *anchor,
			 struct dbf_source *source, struct dump_clock *clock,
			 struct dbf_error *err);

/* For a kernel that started kdump at @seconds, whether or not dbf.ko heard of it. */
int dbf_dump_anchor_add_crash(struct dbf_source *source, int64_t seconds,
			      struct dbf_error *err);

/* Gives @entry of @log the times that belong to the monotonic time @time. */
int dbf_dump_clock_stamp(const struct dump_clock *clock, struct dbf_log *log,
			 struct dbf_entry *entry, uint64_t time,
			 struct dbf_error *err);

#endif /* DBF_DUMP_ANCHOR_H */
