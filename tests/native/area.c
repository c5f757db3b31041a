// SPDX-License-Identifier: GPL-2.0
/* The memory of a ring, in user space. */

#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "area.h"

void *allocate(size_t size)
{
	void *memory;

	if (posix_memalign(&memory, LINE_PAIR, size + -size % LINE_PAIR))
		errx(1, "out of memory");
	return memset(memory, 0, size);
}

struct dbf_ring *area_create(u32 pages, u32 slots_per_page, u32 buf_size)
{
	u32 page_size = sizeof(struct dbf_page_header) +
			slots_per_page * DBF_SLOT_SIZE(buf_size);
	struct dbf_ring *ring = allocate(sizeof(*ring));
	struct dbf_ring_page *table = allocate(pages * sizeof(*table));

	for (u32 i = 0; i < pages; i++)
		dbf_ring_set_page(&table[i], allocate(page_size));
	dbf_ring_init(ring, allocate(sizeof(struct dbf_ring_counters)), table,
		      pages, page_size, buf_size, false, 0);
	return ring;
}

void area_destroy(struct dbf_ring *ring)
{
	for (u32 i = 0; i < ring->nr_pages; i++)
		free(dbf_ring_page_address(&ring->pages[i]));
	free(ring->pages);
	free(ring->counters);
	free(ring);
}
