/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The records that one log gives a reader in one pass. */
#ifndef DBF_FEED_H
#define DBF_FEED_H

#include "lib/log.h"
#include "lib/render.h"

struct dbf_feed {
	const struct dbf_log *log;
	enum dbf_rendering rendering;
	/* Used in place of the log's own records if @has_store. */
	struct dbf_store store;
	bool has_store;
	/* A follower's entries from earlier passes that it has not shown. */
	struct dbf_store context;
	/* How many more entries the nearest exception asks for. */
	int64_t wanted;
};

/* Fill @feed from @log, seen through @view if that is not NULL. */
int dbf_feed_fill(struct dbf_feed *feed, const struct dbf_log *log,
		  const char *view, struct dbf_error *err);
const struct dbf_store *dbf_feed_store(const struct dbf_feed *feed);
void dbf_feed_free(struct dbf_feed *feed);

/* Fail with the reason why @log cannot be seen through @view. */
int dbf_fail_view(const struct dbf_log *log, const char *view,
		  struct dbf_error *err);

/*
 * The view of that name, if its text is the way to see it. For a log of
 * records the built-in views are rendered instead.
 */
struct dbf_view *dbf_text_view(const struct dbf_log *log, const char *name);

#endif /* DBF_FEED_H */
