// SPDX-License-Identifier: GPL-2.0
/* The pages of a log's areas. */

#include <linux/mm.h>
#include <linux/overflow.h>
#include <linux/sched.h>
#include <linux/slab.h>

#include "base/alloc.h"
#include "log/storage.h"

/* How often a large allocation looks at what memory is left, in pages. */
#define CHECK_INTERVAL 1024

bool dbf_storage_is_too_large(unsigned int pages_per_area,
			      unsigned int nr_areas)
{
	/* A ring counts its slots in 32 bits. */
	return (u64)pages_per_area * nr_areas > dbf_alloc_total() / 4 ||
	       pages_per_area > U32_MAX / (PAGE_SIZE / DBF_SLOT_SIZE(1));
}

void dbf_storage_destroy(struct dbf_storage *storage)
{
	unsigned long i;

	dbf_table_destroy(&storage->table);
	for (i = 0; i < storage->nr_pages; i++) {
		dbf_page_free(storage->pages[i]);
		cond_resched();
	}
	kvfree(storage->pages);
	kvfree(storage);
}

static int add_areas(struct dbf_storage *storage, unsigned int pages_per_area,
		     unsigned int nr_areas, unsigned int buf_size)
{
	unsigned long i;

	for (i = 0; i < nr_areas; i++) {
		struct dbf_storage_area *area = &storage->areas[i];
		struct dbf_area *positions =
			dbf_table_append(&storage->table, sizeof(*positions));

		if (!positions)
			return -ENOMEM;
		dbf_ring_init(&area->ring, positions,
			      storage->pages + i * pages_per_area,
			      pages_per_area, PAGE_SIZE, buf_size);
		area->next = &storage->areas[(i + 1) % nr_areas];
		area->number = i;
	}
	return 0;
}

static int alloc_entry_pages(struct dbf_storage *storage,
			     unsigned int pages_per_area, unsigned long total,
			     unsigned int buf_size)
{
	unsigned long i;

	for (i = 0; i < total; i++) {
		if (i % CHECK_INTERVAL == 0 && !dbf_alloc_can_spare(total - i))
			return -ENOMEM;
		storage->pages[i] = dbf_table_append_page(
			&storage->table, DBF_PAGE_ENTRIES, i % pages_per_area,
			DBF_LAYOUT(buf_size, i / pages_per_area));
		if (!storage->pages[i])
			return -ENOMEM;
		storage->nr_pages++;
		cond_resched();
	}
	return 0;
}

/* Returns NULL if memory, or a log's share of it, is not enough. */
struct dbf_storage *dbf_storage_create(u32 owner, u8 generation,
				       unsigned int pages_per_area,
				       unsigned int nr_areas,
				       unsigned int buf_size)
{
	unsigned long total = (unsigned long)pages_per_area * nr_areas;
	struct dbf_storage *storage;

	if (dbf_storage_is_too_large(pages_per_area, nr_areas))
		return NULL;
	storage = dbf_alloc(struct_size(storage, areas, nr_areas));
	if (!storage)
		return NULL;
	storage->pages = dbf_alloc(total * sizeof(*storage->pages));
	if (!storage->pages ||
	    dbf_table_init(&storage->table, owner, generation, pages_per_area,
			   nr_areas) ||
	    add_areas(storage, pages_per_area, nr_areas, buf_size) ||
	    alloc_entry_pages(storage, pages_per_area, total, buf_size)) {
		dbf_storage_destroy(storage);
		return NULL;
	}
	return storage;
}
