// SPDX-License-Identifier: GPL-2.0
/* The pages of a log's areas. */

#include <linux/overflow.h>
#include <linux/sched/signal.h>

#include "base/alloc.h"
#include "base/region.h"
#include "log/storage.h"

/* How often a large allocation looks at what memory is left, in pages. */
#define CHECK_INTERVAL 1024

/* Beyond either of these, CPUs share rings. */
#define MAX_RINGS 64
#define MAX_PER_CPU_PAGES (SZ_64M >> PAGE_SHIFT)

static_assert(MAX_RINGS <= DBF_MAX_RINGS);

static u64 count_pages(const struct dbf_shape *shape)
{
	return (u64)shape->pages * dbf_count_rings(shape);
}

bool dbf_storage_is_too_large(const struct dbf_shape *shape)
{
	/* A ring counts its slots in 32 bits. */
	return count_pages(shape) > dbf_alloc_total() / 4 ||
	       shape->pages > U32_MAX / (PAGE_SIZE / DBF_SLOT_SIZE(1));
}

/* How many rings each area gets if its writers are to have one per CPU. */
unsigned int dbf_storage_rings_for_cpus(const struct dbf_shape *shape,
					unsigned int nr_cpus)
{
	u64 pages = (u64)max(shape->pages, 1U) * shape->nr_areas;
	unsigned int rings = MAX_RINGS;

	while (rings > 2 && min(rings, nr_cpus) * pages > MAX_PER_CPU_PAGES)
		rings /= 2;
	return min(rings, nr_cpus);
}

void dbf_storage_spread_writers(struct dbf_storage *storage, bool per_cpu)
{
	/* A count that is no power of two is that of the CPUs. */
	unsigned int mask = roundup_pow_of_two(storage->shape.nr_rings) - 1, i;

	for (i = 0; i < storage->shape.nr_areas; i++)
		WRITE_ONCE(storage->areas[i].cpu_mask, per_cpu ? mask : 0);
}

static void visit_pages(struct dbf_storage *storage, void (*call)(void *page))
{
	unsigned long i;

	dbf_table_for_each(&storage->table, call);
	for (i = 0; i < storage->nr_pages; i++) {
		call(dbf_ring_page_address(&storage->pages[i]));
		cond_resched();
	}
}

static void release(struct kref *refs)
{
	struct dbf_storage *storage =
		container_of(refs, struct dbf_storage, refs);

	visit_pages(storage, dbf_page_free);
	kvfree(storage->rings);
	kvfree(storage->pages);
	kvfree(storage);
}

void dbf_storage_put(struct dbf_storage *storage)
{
	kref_put(&storage->refs, release);
}

/* The log lets go of it. Readers may hold on, but a dump must not see it. */
void dbf_storage_retire(struct dbf_storage *storage)
{
	if (kref_read(&storage->refs) > 1)
		visit_pages(storage, dbf_page_hide);
	dbf_storage_put(storage);
}

static int add_rings(struct dbf_storage *storage)
{
	const struct dbf_shape *shape = &storage->shape;
	const struct dbf_page_header *owner = &storage->table.first->header;
	bool is_checked = storage->table.place == DBF_IN_REGION;
	size_t stride = shape->nr_rings > 1 || is_checked ?
				DBF_COUNTERS_STRIDE :
				sizeof(struct dbf_ring_counters);
	unsigned long i;

	for (i = 0; i < dbf_count_rings(shape); i++) {
		void *counters = dbf_table_append(&storage->table, stride);
		u64 seed = dbf_check_ring_seed(owner, i / shape->nr_rings,
					       i % shape->nr_rings);

		if (!counters)
			return -ENOMEM;
		dbf_ring_init(&storage->rings[i], counters,
			      storage->pages + i * shape->pages, shape->pages,
			      PAGE_SIZE, shape->buf_size, shape->has_pid,
			      is_checked ? seed : 0);
	}
	for (i = 0; i < shape->nr_areas; i++)
		storage->areas[i] = (struct dbf_area){
			.rings = storage->rings + i * shape->nr_rings,
			.number = i,
			.next = &storage->areas[(i + 1) % shape->nr_areas],
		};
	return 0;
}

static int add_entry_pages(struct dbf_storage *storage)
{
	const struct dbf_shape *shape = &storage->shape;
	unsigned long total = count_pages(shape), i;

	for (i = 0; i < total; i++) {
		u32 ring = i / shape->pages;
		void *page;
		u32 layout =
			DBF_LAYOUT(shape->buf_size, ring / shape->nr_rings) |
			DBF_LAYOUT_IN_RING(ring % shape->nr_rings) |
			(shape->has_pid ? DBF_LAYOUT_PID : 0);

		if (i % CHECK_INTERVAL == 0 &&
		    (!dbf_alloc_can_spare(total - i) ||
		     (i && fatal_signal_pending(current))))
			return -ENOMEM;
		page = dbf_table_append_page(&storage->table, DBF_PAGE_ENTRIES,
					     i % shape->pages, layout);
		if (!page)
			return -ENOMEM;
		dbf_ring_set_page(&storage->pages[i], page);
		storage->nr_pages++;
		cond_resched();
	}
	return 0;
}

static struct dbf_storage *create_in(enum dbf_place place, u32 owner,
				     u8 generation,
				     const struct dbf_shape *shape)
{
	const struct dbf_table_page table = {
		.header.owner = owner,
		.header.generation = generation,
		.pages_per_area = shape->pages,
		.nr_areas = shape->nr_areas,
		.nr_rings = shape->nr_rings,
	};
	struct dbf_storage *storage;

	storage = dbf_alloc(struct_size(storage, areas, shape->nr_areas),
			    DBF_GFP);
	if (!storage)
		return NULL;
	storage->shape = *shape;
	kref_init(&storage->refs);
	storage->pages = dbf_alloc(count_pages(shape) * sizeof(*storage->pages),
				   DBF_GFP);
	/* kmalloc() aligns a power of two to its size. */
	storage->rings = dbf_alloc(roundup_pow_of_two(dbf_count_rings(shape) *
						      sizeof(struct dbf_ring)),
				   DBF_GFP);
	if (!storage->pages || !storage->rings ||
	    dbf_table_init(&storage->table, &table, place) ||
	    add_rings(storage) || add_entry_pages(storage)) {
		dbf_storage_put(storage);
		return NULL;
	}
	return storage;
}

/*
 * Returns NULL if memory, or a log's share of it, is not enough. All of it lies
 * in the reserved region, or none: a large log leaves the room to smaller ones.
 */
struct dbf_storage *dbf_storage_create(u32 owner, u8 generation,
				       const struct dbf_shape *shape)
{
	struct dbf_storage *storage = NULL;

	if (dbf_storage_is_too_large(shape))
		return NULL;
	if (count_pages(shape) < dbf_region_room())
		storage = create_in(DBF_IN_REGION, owner, generation, shape);
	return storage ?:
			 create_in(DBF_OUTSIDE_REGION, owner, generation, shape);
}
