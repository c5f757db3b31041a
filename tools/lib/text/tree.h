/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The s390dbf tree, or a copy of it: a directory for each log. */
#ifndef DBF_TEXT_TREE_H
#define DBF_TEXT_TREE_H

#include "lib/model/source.h"

#define DBF_TREE_NAME "s390dbf"

/* A directory is a log's if the signs of its files add up to DBF_LOG_SIGNS. */
#define DBF_LOG_SIGNS 2
unsigned int dbf_tree_signs(const char *path);

/*
 * @name, or with "~2" and so on if it has come before in @source, or in the merged
 * one that has it; then a note names @place. The result lasts as long as @source.
 */
const char *dbf_unique_name(struct dbf_source *source, const char *name,
			    const char *place);

/* The log of the directory @dir, which is added the first time; or NULL. */
struct dbf_log *dbf_tree_log(struct dbf_source *source, const char *dir);

/* Take in a file of the log's directory, and @text if it has been read. */
void dbf_tree_add_file(struct dbf_log *log, const char *path,
		       struct dbf_buf *text);

/* A link in somebody else's tree may point at any file. */
void dbf_tree_skip_link(struct dbf_source *source, const char *path);

/* Add the logs at any depth below @path; @others, if any, gets the other files. */
void dbf_tree_scan(struct dbf_source *source, const char *path,
		   struct dbf_names *others);

/*
 * In views.c. The entries of one view, or its lines if it lacks the default
 * header. The caller frees them. An unreadable file is damage, not a failure.
 */
struct dbf_store dbf_parse_view(struct dbf_view *view);

/* A load() that gives each entry once, from the best view that shows it. */
void dbf_load_views(struct dbf_source *source, struct dbf_log *log);

#endif /* DBF_TEXT_TREE_H */
