/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One slot of an entry page, and its check. */
#ifndef DBF_DUMP_SLOT_H
#define DBF_DUMP_SLOT_H

#include "lib/dump/page.h"

#define DUMP_LAPS (UINT32_C(1) << (32 - DBF_SLOT_LAP_SHIFT))
#define DUMP_SLOT_FLAGS ((1U << DBF_SLOT_LAP_SHIFT) - 1)

/* In the host's byte order. The pid and the check are 0 if it has none. */
struct dump_slot {
	const struct dump_page *page;
	size_t index; /* in that page */
	uint32_t state, source, pid, check;
	uint64_t stamp;
	const unsigned char *data;
	size_t size; /* of data */
};

static inline struct dump_slot dump_slot_at(const struct dump_page *page,
					    size_t index, size_t slot_size)
{
	bool is_checked = dump_page_is_checked(page);
	const unsigned char *p =
		page->data + DUMP_HEADER_SIZE + index * slot_size;
	const unsigned char *end =
		p + slot_size - is_checked * sizeof(uint32_t);
	bool big = page->big_endian;

	return (struct dump_slot){
		.page = page,
		.index = index,
		.state = (uint32_t)DBF_GET(p, struct dbf_slot, state, big),
		.source = (uint32_t)DBF_GET(p, struct dbf_slot, source, big),
		.pid = page->header.layout & DBF_LAYOUT_PID ?
			       dbf_get32(end - sizeof(uint32_t), big) :
			       0,
		.check = is_checked ? dbf_get32(end, big) : 0,
		.stamp = DBF_GET(p, struct dbf_slot, time_high, big) << 32 |
			 DBF_GET(p, struct dbf_slot, time_low, big),
		.data = p + sizeof(struct dbf_slot),
		.size = DBF_LAYOUT_BUF_SIZE(page->header.layout),
	};
}

/* The top flag is unused. */
static inline bool dump_slot_is_committed(const struct dump_slot *slot)
{
	return (slot->state & (DBF_SLOT_BUSY | DBF_SLOT_COMMITTED | 0x80)) ==
	       DBF_SLOT_COMMITTED;
}

/*
 * Whether a committed slot is what was written to @position. If so, the size of a
 * message becomes that which the check covers.
 */
bool dbf_dump_slot_prove(struct dump_slot *slot, uint64_t position);

#endif /* DBF_DUMP_SLOT_H */
