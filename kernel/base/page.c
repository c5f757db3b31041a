// SPDX-License-Identifier: GPL-2.0
/* Pages that describe themselves to the reader of a dump, and tables of them. */

#include <linux/mm.h>
#include <linux/percpu.h>
#include <linux/random.h>

#include "base/alloc.h"
#include "base/anchor.h"
#include "base/page.h"
#include "base/region.h"

static u32 load_id;

/*
 * A boot clears the per-CPU areas before it hands out any memory, and puts them
 * where the last boot had them. Aligned, so that it lies within one page.
 */
static DEFINE_PER_CPU(struct dbf_page_header, witness) __aligned(32);
#define WITNESS per_cpu_ptr(&witness, cpumask_first(cpu_possible_mask))

/* The reserved region and the witness may be mapped outside the linear map. */
phys_addr_t dbf_page_address(void *page)
{
	if (dbf_region_contains(page))
		return dbf_region.own.address + (page - dbf_region.own.start);
	if (virt_addr_valid(page))
		return virt_to_phys(page);
	return PFN_PHYS(vmalloc_to_pfn(page)) + offset_in_page(page);
}

static void *page_at(phys_addr_t address)
{
	if (address - dbf_region.own.address < dbf_region.own.size)
		return dbf_region.own.start +
		       (address - dbf_region.own.address);
	return phys_to_virt(address);
}

static void *stamp(void *page, const struct dbf_page_header *identity)
{
	struct dbf_page_header *header = page;

	if (identity->kind != DBF_PAGE_WITNESS)
		clear_page(header);
	*header = *identity;
	header->version = DBF_FORMAT_VERSION;
	header->machine = PAGE_SHIFT |
			  (IS_ENABLED(CONFIG_64BIT) ? DBF_MACHINE_64BIT : 0) |
			  (dbf_region_contains(page) ? DBF_MACHINE_REGION : 0);
	header->self = dbf_page_address(header);
	header->load = load_id;
	/* A dump must not see the magic above what the page held before. */
	smp_wmb();
	header->magic = DBF_PAGE_MAGIC;
	dbf_seal_page(header);
	return header;
}

static void *alloc_ordinary(bool is_small)
{
	struct page *page = dbf_alloc_page(DBF_GFP, is_small);

	/* No link can point to address 0. */
	if (page && !page_to_pfn(page)) {
		struct page *first = page;

		page = dbf_alloc_page(DBF_GFP, true);
		__free_page(first);
	}
	return page ? page_address(page) : NULL;
}

static void *alloc_in(enum dbf_place place,
		      const struct dbf_page_header *identity)
{
	void *page = NULL;

	if (place != DBF_OUTSIDE_REGION)
		page = dbf_region_alloc(place == DBF_ANYWHERE);
	if (!page && place != DBF_IN_REGION) {
		page = alloc_ordinary(dbf_alloc_is_small(identity->index));
		if (page && dbf_region.own.start)
			dbf_anchor_report_shortage(DBF_SHORT_OF_REGION);
	}
	return page ? stamp(page, identity) : NULL;
}

/* A zeroed page with a header, that is in no table. */
void *dbf_page_alloc(enum dbf_page_kind kind, u32 owner)
{
	return alloc_in(DBF_ANYWHERE, &(struct dbf_page_header){
					      .kind = kind, .owner = owner });
}

static void *__init alloc_aligned(void)
{
	unsigned int order = get_order(DBF_ANCHOR_ALIGN), i;
	struct page *page = alloc_pages(DBF_GFP, order);

	if (!page) {
		pr_info("no aligned page; finding logs in a dump will take a scan\n");
		return alloc_ordinary(true);
	}
	split_page(page, order);
	for (i = 1; i < 1U << order; i++)
		__free_page(page + i);
	return page_address(page);
}

/* The first page of an instance, with its witness. */
struct dbf_anchor_page *__init dbf_page_make_anchor(void)
{
	struct dbf_anchor_page *anchor =
		dbf_region.own.start ? dbf_region_alloc(true) : alloc_aligned();

	if (!anchor)
		return NULL;
	load_id = get_random_u32();
	stamp(anchor, &(struct dbf_page_header){ .kind = DBF_PAGE_ANCHOR });
	stamp(WITNESS, &(struct dbf_page_header){ .kind = DBF_PAGE_WITNESS });
	dbf_page_link(&anchor->witness, WITNESS);
	return anchor;
}

void dbf_page_free_anchor(struct dbf_anchor_page *anchor)
{
	dbf_page_free(anchor);
	dbf_page_hide(WITNESS);
}

/* From now on, a dump's reader takes the page for none of dbf's. */
void dbf_page_hide(void *page)
{
	WRITE_ONCE(((struct dbf_page_header *)page)->magic, 0);
}

void dbf_page_free(void *page)
{
	if (!page)
		return;
	dbf_page_hide(page);
	clear_page(page);
	if (dbf_region_contains(page))
		dbf_region_free(page);
	else
		free_page((unsigned long)page);
}

#define CELLS_PER_PAGE \
	((PAGE_SIZE - sizeof(struct dbf_table_page)) / sizeof(u64))

static_assert(CELLS_PER_PAGE * sizeof(u64) % DBF_COUNTERS_STRIDE == 0,
	      "counters must not lie across two pages");

static int extend(struct dbf_table *table, const struct dbf_table_page *like)
{
	const struct dbf_page_header identity = {
		.kind = DBF_PAGE_TABLE,
		.generation = like->header.generation,
		.owner = like->header.owner,
		.index = table->last ? table->last->header.index + 1 : 0,
	};
	struct dbf_table_page *page = alloc_in(table->place, &identity);

	if (!page)
		return -ENOMEM;
	page->pages_per_area = like->pages_per_area;
	page->nr_areas = like->nr_areas;
	page->nr_rings = like->nr_rings;
	page->check = dbf_check_table(&page->header, page->pages_per_area,
				      page->nr_areas, page->nr_rings);
	if (table->last)
		dbf_page_link(&table->last->next, page);
	else
		table->first = page;
	table->last = page;
	table->used = 0;
	return 0;
}

/* @like gives the owner, the generation and, for a log, the three sizes. */
int dbf_table_init(struct dbf_table *table, const struct dbf_table_page *like,
		   enum dbf_place place)
{
	*table = (struct dbf_table){ .place = place };
	return extend(table, like);
}

/* For the table's own pages, not those that it links to. @call may free them. */
void dbf_table_for_each(struct dbf_table *table, void (*call)(void *page))
{
	struct dbf_table_page *page, *next;

	for (page = table->first; page; page = next) {
		next = page->next ? page_at(page->next) : NULL;
		call(page);
	}
}

/* Returns @size zeroed bytes at the end of the table, or NULL. */
void *dbf_table_append(struct dbf_table *table, size_t size)
{
	void *cells;

	if (table->used == CELLS_PER_PAGE && extend(table, table->last))
		return NULL;
	cells = &table->last->cells[table->used];
	table->used += size / sizeof(u64);
	return cells;
}

/* Returns a new page of the table's owner, linked in the next cell, or NULL. */
void *dbf_table_append_page(struct dbf_table *table, enum dbf_page_kind kind,
			    u32 index, u32 layout)
{
	const struct dbf_page_header identity = {
		.kind = kind,
		.generation = table->first->header.generation,
		.owner = table->first->header.owner,
		.index = index,
		.layout = layout,
	};
	void *page = alloc_in(table->place, &identity);
	u64 *link;

	if (!page)
		return NULL;
	link = dbf_table_append(table, sizeof(*link));
	if (!link) {
		dbf_page_free(page);
		return NULL;
	}
	dbf_page_link(link, page);
	return page;
}
