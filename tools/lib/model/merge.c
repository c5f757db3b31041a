// SPDX-License-Identifier: GPL-2.0-or-later
/* Merging the runs of stores by time, with a heap. */
#include "lib/model/merge.h"

#include <stdlib.h>

struct dbf_cursor {
	int64_t time; /* of the record at @next */
	const struct dbf_store *store;
	const struct dbf_entry *next;
	uint32_t order, owner;
};

static bool comes_before(const struct dbf_cursor *a, const struct dbf_cursor *b)
{
	return a->time < b->time || (a->time == b->time && a->order < b->order);
}

static void sift_down(struct dbf_merge *merge, size_t at,
		      struct dbf_cursor cursor)
{
	struct dbf_cursor *heap = merge->heap;

	for (size_t child = 2 * at + 1; child < merge->count;
	     child = 2 * at + 1) {
		if (child + 1 < merge->count &&
		    comes_before(&heap[child + 1], &heap[child]))
			child++;
		if (!comes_before(&heap[child], &cursor))
			break;
		heap[at] = heap[child];
		at = child;
	}
	heap[at] = cursor;
}

void dbf_merge_add(struct dbf_merge *merge, const struct dbf_store *store,
		   size_t owner, struct dbf_error *err)
{
	dbf_for_each_entry(entry, store) {
		struct dbf_cursor cursor = { entry->time, store, entry,
					     (uint32_t)merge->count,
					     (uint32_t)owner };

		if (entry->starts_run &&
		    !dbf_append(merge->heap, merge->count, cursor))
			dbf_fail_memory(err);
	}
}

bool dbf_merge_next(struct dbf_merge *merge, struct dbf_pick *pick)
{
	struct dbf_cursor cursor;

	if (!merge->count)
		return false;
	for (size_t i = merge->count / 2; !merge->is_heap && i--;)
		sift_down(merge, i, merge->heap[i]);
	merge->is_heap = true;
	cursor = merge->heap[0];
	*pick = (struct dbf_pick){ .entry = cursor.next,
				   .owner = cursor.owner };
	cursor.next = dbf_store_next(cursor.store, cursor.next);
	if (cursor.next && !cursor.next->starts_run)
		cursor.time = cursor.next->time;
	else
		cursor = merge->heap[--merge->count];
	sift_down(merge, 0, cursor);
	return true;
}

void dbf_merge_free(struct dbf_merge *merge)
{
	free(merge->heap);
	*merge = (struct dbf_merge){ 0 };
}
