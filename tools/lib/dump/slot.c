// SPDX-License-Identifier: GPL-2.0-or-later
/* The check of a slot. */
#include "lib/dump/slot.h"

bool dbf_dump_slot_prove(struct dump_slot *slot, uint64_t position)
{
	const struct dump_page *page = slot->page;
	uint32_t flags = slot->state & DUMP_SLOT_FLAGS & ~DBF_SLOT_COMMITTED;
	uint32_t layout = page->header.layout;
	uint64_t seed = dbf_check_ring_seed(&page->header,
					    DBF_LAYOUT_AREA(layout),
					    DBF_LAYOUT_RING(layout));
	uint64_t last = slot->stamp + dbf_check_writer(slot->source, slot->pid);
	uint64_t sum = dbf_check_slot(seed, position, flags);
	size_t size = 0;

	while ((uint32_t)dbf_check_step(sum, last) != slot->check) {
		if (size >= slot->size)
			return false;
		sum = dbf_check_step(sum, dbf_get64(slot->data + size,
						    page->big_endian));
		size += sizeof(uint64_t);
	}
	if (flags & DBF_SLOT_MESSAGE)
		slot->size = dbf_min(slot->size, size);
	while (size < slot->size)
		if (slot->data[size++])
			return false;
	return true;
}
