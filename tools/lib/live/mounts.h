/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finding debugfs. */
#ifndef DBF_LIVE_MOUNTS_H
#define DBF_LIVE_MOUNTS_H

#include "util/text.h"

/* Put into @path where a file system of @type is mounted, or else "". */
void dbf_find_mount(struct dbf_path *path, const char *type);

/* Put into @path where debugfs is mounted, or $DBF_DEBUGFS if that is set. */
int dbf_find_debugfs(struct dbf_path *path, struct dbf_error *err);

/* Whether @path lies in debugfs itself, and not in a copy of it. */
bool dbf_is_in_debugfs(const char *path);

#endif /* DBF_LIVE_MOUNTS_H */
