/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Judging one record by a query. */
#ifndef DBF_FILTER_H
#define DBF_FILTER_H

#include "lib/query/feed.h"

/* Starts as all zeros. */
struct dbf_filter {
	const struct dbf_query *query;
	struct dbf_bound since, until;
	regex_t grep;
	struct dbf_buf searched;
};

/*
 * The bounds in time may go by the last entry of the @feeds. Fails if none of those
 * can answer the query, which would look like an empty result.
 */
int dbf_filter_init(struct dbf_filter *filter, const struct dbf_feeds *feeds);
void dbf_filter_free(struct dbf_filter *filter);

/* By its header: time, level, CPU, area, context, pid and caller. */
bool dbf_filter_admits(const struct dbf_filter *filter,
		       const struct dbf_log *log,
		       const struct dbf_entry *entry);

/* By its text, and its fields in @decoder. */
bool dbf_filter_matches(struct dbf_filter *filter,
			const struct dbf_record *record,
			const struct dbf_decoder *decoder);

#endif /* DBF_FILTER_H */
