/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The s390dbf tree, or a copy of it: a directory for each log. */
#ifndef DBF_SOURCE_TREE_H
#define DBF_SOURCE_TREE_H

#include "lib/log.h"

#define DBF_TREE_NAME "s390dbf"

/* The logs found so far. Starts as all zeros. */
struct dbf_tree {
	struct dbf_names dirs, names;
};

/* Whether a file at @path shows that its directory is a log's. */
bool dbf_tree_marks_log(const char *path);

/* The log of the directory @dir, which is added the first time. */
struct dbf_log *dbf_tree_log(struct dbf_source *source, struct dbf_tree *tree,
			     const char *dir, struct dbf_error *err);

/* Take in a file of the log's directory, and @text if it has been read. */
int dbf_tree_add_file(struct dbf_log *log, const char *path,
		      struct dbf_buf *text, struct dbf_error *err);

/* Add the logs at any depth below the directory @path. */
int dbf_tree_scan(struct dbf_source *source, struct dbf_tree *tree,
		  const char *path, struct dbf_error *err);

void dbf_tree_free(struct dbf_tree *tree);

struct dbf_source *dbf_open_tree(const char *path,
				 const struct dbf_options *options,
				 struct dbf_error *err);

#endif /* DBF_SOURCE_TREE_H */
