/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The views of a log. */
#ifndef DBF_VIEW_H
#define DBF_VIEW_H

#include "lib/libdbf.h"
#include "util/input.h"

#define DBF_HEX_ASCII "hex_ascii"
#define DBF_SPRINTF "sprintf"
#define DBF_FIELDS "fields"

/* A view, and its text where the source has that in a file or in memory. */
struct dbf_view {
	struct dbf_log *log;
	const char *name;
	const char *path; /* only for messages if @text has data */
	struct dbf_buf text;
	bool noted; /* its problems have been reported */
};

static inline bool dbf_view_is_builtin(const char *name)
{
	return !strcmp(name, DBF_HEX_ASCII) || !strcmp(name, DBF_SPRINTF);
}

static inline bool dbf_view_is_standard(const char *name)
{
	return dbf_view_is_builtin(name) || !strcmp(name, DBF_FIELDS);
}

/* Each may return NULL. The last adds the view if it is new; @path may be NULL. */
struct dbf_view *dbf_view_at(const struct dbf_log *log, size_t index);
struct dbf_view *dbf_log_view(const struct dbf_log *log, const char *name);
struct dbf_view *dbf_log_add_view(struct dbf_log *log, const char *name,
				  const char *path);

/* Fail with the reason why @log cannot be seen through @view. */
int dbf_fail_view(const struct dbf_log *log, const char *view);

/* Whether the records of @log, once loaded, give that view of the module's. */
bool dbf_view_is_rendered(const struct dbf_log *log, const char *name);

/*
 * The view of that name, if its text is the way to see it. For a log of
 * records the built-in views are rendered instead.
 */
struct dbf_view *dbf_text_view(const struct dbf_log *log, const char *name);

/* Needs a view with a path. */
struct dbf_input *dbf_view_open(const struct dbf_view *view,
				struct dbf_error *err);

#endif /* DBF_VIEW_H */
