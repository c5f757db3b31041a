// SPDX-License-Identifier: GPL-2.0
/* Walking the entries of a ring, from either end. */

#include "base/cursor.h"

/*
 * Takes the next entry off the range, which must not be empty. If no whole entry
 * lies at that end, takes one slot off and returns false.
 */
bool dbf_cursor_step(struct dbf_ring_cursor *cursor)
{
	struct dbf_range *range = &cursor->range;
	u64 missing;

	if (cursor->backwards) {
		cursor->slots = dbf_ring_entry_before(cursor->ring,
						      range->start, range->end);
		range->end -= cursor->slots ?: 1;
		cursor->sequence = range->end;
	} else {
		cursor->slots = dbf_ring_entry_from(cursor->ring, range->start,
						    range->end, &missing);
		cursor->sequence = range->start;
		range->start += cursor->slots ?: 1;
	}
	return cursor->slots;
}

/* Finds the next whole entry, and gives all of it but its data in @head. */
bool dbf_cursor_next(struct dbf_ring_cursor *cursor,
		     struct dbf_ring_entry *head)
{
	while (cursor->range.start < cursor->range.end)
		if (dbf_cursor_step(cursor) && dbf_cursor_read(cursor, head, 0))
			return true;
	cursor->slots = 0;
	return false;
}
