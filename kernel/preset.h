/* SPDX-License-Identifier: GPL-2.0 */
/* The parameter logs=. */
#ifndef _DBF_PRESET_H
#define _DBF_PRESET_H

#include "log/log.h"

/* What the operator wants of a log, whatever its driver asks for. */
struct dbf_preset {
	bool has_level;
	bool has_pages;
	int level;
	int pages;
	u32 flags; /* DBF_LOG_* */
};

struct dbf_preset dbf_preset_find(const char *name);
void dbf_preset_hold_level(struct dbf_live_log *log,
			   const struct dbf_preset *preset);

#endif /* _DBF_PRESET_H */
