/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Narrowing the records that pass the filters: --tail, --exceptions, -A and -B. */
#ifndef DBF_WINDOW_H
#define DBF_WINDOW_H

#include "lib/model/merge.h"
#include "lib/query/feed.h"

/* What becomes of a pick. The filters give the first or the last. */
enum dbf_fate {
	DBF_SKIPPED,
	DBF_CARRIED, /* it may lead up to a match in a follower's next pass */
	DBF_SHOWN,
	DBF_MATCHED,
};

struct dbf_window {
	const struct dbf_query *query;
	struct dbf_feeds *feeds; /* the owners of the picks */
	int64_t tail; /* the query's, until the first pass has ended */
	struct dbf_pick *picks;
	size_t count, next;
	/* For the entries around matches, from one pass to the next: */
	int64_t owed; /* how many more the last match asks for */
	bool shown, skipped;
};

static inline bool dbf_wants_neighbours(const struct dbf_query *query)
{
	return query->before != DBF_UNSET || query->after != DBF_UNSET;
}

/* Whether the records of a pass must be listed in @picks before any is given. */
bool dbf_window_looks_ahead(const struct dbf_window *window);

/* Leave those that are to be given, from @next up to @count. */
void dbf_window_narrow(struct dbf_window *window);

#endif /* DBF_WINDOW_H */
