/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Merging the runs of stores by time. Of equal times, the earlier run wins. */
#ifndef DBF_MERGE_H
#define DBF_MERGE_H

#include "lib/model/store.h"

/* A record, and the number that its store was added with. */
struct dbf_pick {
	const struct dbf_entry *entry;
	uint32_t owner;
	uint8_t fate, after_skip; /* for the user; they start as 0 */
};

/* Starts as all zeros. */
struct dbf_merge {
	struct dbf_cursor *heap;
	size_t count;
	bool is_heap;
};

/* Add every store before the first dbf_merge_next(), then leave them alone. */
void dbf_merge_add(struct dbf_merge *merge, const struct dbf_store *store,
		   size_t owner, struct dbf_error *err);
bool dbf_merge_next(struct dbf_merge *merge, struct dbf_pick *pick);
void dbf_merge_free(struct dbf_merge *merge);

#endif /* DBF_MERGE_H */
