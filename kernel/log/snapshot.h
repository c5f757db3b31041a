/* SPDX-License-Identifier: GPL-2.0 */
/* A log's entries as of one moment, handed to a reader one by one. */
#ifndef _DBF_SNAPSHOT_H
#define _DBF_SNAPSHOT_H

#include "base/cursor.h"
#include "log/log.h"

/* What a snapshot covers of one ring. Slots that are in no entry are lost. */
struct dbf_part {
	u64 floor, first, end; /* when it was taken */

	/* private: */
	u16 area, ring;
	struct dbf_copy *copy;
	struct dbf_ring_cursor cursor; /* at the next entry, if it has slots */
	u64 time; /* of that entry, but only in a merge */
	u64 covered; /* the first slot in no entry or gap that was handed out */
};

/* Slots of one ring that are lost. */
struct dbf_ring_gap {
	unsigned int area, ring;
	u64 sequence, slots;
	bool is_overwritten;
};

enum dbf_snapshot_kind {
	/* Area by area, each from its oldest entry. */
	DBF_SNAPSHOT_IN_ORDER,
	/* The same, but it waits a little for entries that are under way. */
	DBF_SNAPSHOT_FOLLOWER,
	DBF_SNAPSHOT_NEWEST_FIRST,
};

struct dbf_snapshot {
	struct dbf_shape shape;
	/* There was no copy, and writers got to some entries first. */
	bool was_overtaken;

	/* private: */
	enum dbf_snapshot_kind kind;
	struct dbf_storage *storage;
	long copied; /* its share of the storage's */
	unsigned long deadline;
	struct dbf_ring_entry *entry;
	size_t room;
	unsigned int parts_done;

	/* public: */
	struct dbf_part parts[]; /* area by area */
};

/*
 * A follower's first unread slots are in cursors[ring * nr_areas + area]. Without
 * @cursors, they are the floors. Returns NULL if memory is short.
 */
struct dbf_snapshot *dbf_snapshot_take(struct dbf_live_log *log,
				       enum dbf_snapshot_kind kind,
				       const u64 *cursors);
void dbf_snapshot_free(struct dbf_snapshot *snapshot);

/*
 * Returns an entry that is valid until the next call, or an error pointer, after
 * which the call may be repeated. Or it returns NULL: at the end, or for a gap
 * that it has put in @gap. At the end that has no slots. @gap may be NULL.
 */
const struct dbf_ring_entry *dbf_snapshot_next(struct dbf_snapshot *snapshot,
					       struct dbf_ring_gap *gap);

#endif /* _DBF_SNAPSHOT_H */
