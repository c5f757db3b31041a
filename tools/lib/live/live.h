/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The running system: dbf.ko, s390's own debug feature, or both. */
#ifndef DBF_LIVE_H
#define DBF_LIVE_H

#include "lib/model/source.h"

/* Whether @path is debugfs with dbf.ko loaded, or one of the module's in it. */
bool dbf_is_live(const char *path);

/* @path is such a directory, or NULL to find debugfs. */
struct dbf_source *dbf_open_live(const char *path,
				 const struct dbf_options *options,
				 struct dbf_error *err);

/* The path of the last boot's logs, until the next call on the live source. */
const char *dbf_live_previous(struct dbf_source *now);

/* The directory with a live log's switches; NULL for one of s390's own feature. */
const char *dbf_live_switches(const struct dbf_log *log);

/* In mounts.c. Put into @path where a file system of @type is mounted, or else "". */
void dbf_find_mount(struct dbf_path *path, const char *type);

/* Put into @path where debugfs is mounted, or $DBF_DEBUGFS if that is set. */
int dbf_find_debugfs(struct dbf_path *path, struct dbf_error *err);

/* Whether @path lies in debugfs itself, and not in a copy of it. */
bool dbf_is_in_debugfs(const char *path);

/* In position.c: how far a follower has come, as a text that the caller frees. */
char *dbf_position_get(const struct dbf_source *source);
int dbf_position_check(const char *text, struct dbf_error *err);
/* Set the cursors of a follower that has not read yet, from a checked @text. */
int dbf_position_set(struct dbf_source *source, const char *text);

#endif /* DBF_LIVE_H */
