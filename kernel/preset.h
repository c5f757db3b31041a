/* SPDX-License-Identifier: GPL-2.0 */
/* The parameter logs=. */
#ifndef _DBF_PRESET_H
#define _DBF_PRESET_H

#include <linux/types.h>

/* What the operator wants a log to start with, whatever its driver asks for. */
struct dbf_preset {
	bool has_level;
	bool has_pages;
	int level;
	int pages;
};

struct dbf_preset dbf_preset_find(const char *name);

#endif /* _DBF_PRESET_H */
