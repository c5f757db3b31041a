/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Choosing logs by a query, and what each of them gives a reader. */
#ifndef DBF_FEED_H
#define DBF_FEED_H

#include "lib/model/render.h"
#include "lib/query/query.h"

/* The records that one log gives a reader in one pass. */
struct dbf_feed {
	const struct dbf_log *log;
	enum dbf_rendering rendering;
	const struct dbf_store *records; /* the log's own, or else @store */
	struct dbf_store store;
	/* What goes before them for a follower: entries not yet shown, and laps. */
	struct dbf_store context;
	/* For the window: how many more entries a match asks for, if it has come. */
	int64_t wanted;
	bool matched;
};

/* Starts as all zeros, but for @source and @query. Failures go to the former. */
struct dbf_feeds {
	struct dbf_source *source;
	const struct dbf_query *query;
	struct dbf_feed *at;
	size_t count;
};

/* Load the chosen logs, for one pass. Free @feeds after a failure too. */
int dbf_feeds_fill(struct dbf_feeds *feeds);
void dbf_feeds_free(struct dbf_feeds *feeds);

#endif /* DBF_FEED_H */
