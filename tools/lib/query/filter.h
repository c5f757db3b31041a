/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Judging one record by a query. */
#ifndef DBF_FILTER_H
#define DBF_FILTER_H

#include "lib/query/feed.h"

struct dbf_filter {
	const struct dbf_query *query;
	struct dbf_bound since, until;
	struct dbf_buf searched; /* for the user to free */
	bool takes_all; /* there is no need to ask */
};

void dbf_filter_init(struct dbf_filter *filter, const struct dbf_query *query);

/* Work out the bounds in time, which may go by the last entry of the first @feeds. */
void dbf_filter_settle(struct dbf_filter *filter,
		       const struct dbf_source *source,
		       const struct dbf_feeds *feeds);

/* A filter that none of the @feeds can answer would look like an empty result. */
int dbf_filter_check(const struct dbf_query *query,
		     const struct dbf_source *source,
		     const struct dbf_feeds *feeds, struct dbf_error *err);

/* By its header: time, level, CPU, area, context, pid and caller. */
bool dbf_filter_admits(const struct dbf_filter *filter,
		       const struct dbf_log *log,
		       const struct dbf_entry *entry);

/* By its text, and its fields in @decoder. Returns 1, 0, or -1 on failure. */
int dbf_filter_matches(struct dbf_filter *filter,
		       const struct dbf_record *record,
		       const struct dbf_decoder *decoder,
		       struct dbf_error *err);

#endif /* DBF_FILTER_H */
