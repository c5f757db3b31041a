/* SPDX-License-Identifier: GPL-2.0 */
/* Walking the entries of a ring, from either end. */
#ifndef _DBF_CURSOR_H
#define _DBF_CURSOR_H

#include "base/ring.h"

/* Works in any context, beside writers, and never sleeps. */
struct dbf_ring_cursor {
	const struct dbf_ring *ring;
	struct dbf_range range; /* not yet looked at */
	bool backwards;

	/* The entry that was found last, if slots is not 0. */
	u64 sequence;
	u32 slots;
};

bool dbf_cursor_step(struct dbf_ring_cursor *cursor);
bool dbf_cursor_next(struct dbf_ring_cursor *cursor,
		     struct dbf_ring_entry *head);

/* Returns false if the entry has been overwritten since it was found. */
static inline bool dbf_cursor_read(const struct dbf_ring_cursor *cursor,
				   struct dbf_ring_entry *entry, size_t room)
{
	return dbf_ring_read(cursor->ring, cursor->sequence, cursor->slots,
			     entry, room);
}

#endif /* _DBF_CURSOR_H */
