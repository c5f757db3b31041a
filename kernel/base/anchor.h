/* SPDX-License-Identifier: GPL-2.0 */
/* The page from which the reader of a dump finds all others. */
#ifndef _DBF_ANCHOR_H
#define _DBF_ANCHOR_H

#include "base/page.h"

extern struct dbf_anchor_page *dbf_anchor;

int dbf_anchor_init(void);
void dbf_anchor_exit(void);

/* Any context. */
void dbf_anchor_refresh(void);
void dbf_anchor_write_back(void);
void dbf_anchor_report_shortage(u32 shortage);
const struct dbf_clock_step *dbf_anchor_step_at(u64 monotonic);

/* For the clock alone, under the timekeeper's lock. */
void dbf_anchor_note_offset(u64 monotonic, s64 wall);

static inline u64 dbf_wall_time(u64 monotonic)
{
	return monotonic + dbf_anchor_step_at(monotonic)->wall;
}

#endif /* _DBF_ANCHOR_H */
