/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A directory with the saved logs of the last few boots that ended badly. */
#ifndef DBF_CRASHES_H
#define DBF_CRASHES_H

#include "dbf/cli.h"
#include "util/buf.h"

bool crashes_ended_badly(const struct dbf_info *info);

/* Puts the file for that boot in @path. Returns 1 if it exists, else 0 or -1. */
int crashes_choose_path(struct dbf_buf *path, const char *dir,
			const struct dbf_info *info, struct dbf_error *err);

/* Removes all but the newest @keep, once those are on the disk. */
int crashes_trim(const char *dir, uint64_t keep, struct dbf_error *err);

#endif /* DBF_CRASHES_H */
