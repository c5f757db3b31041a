// SPDX-License-Identifier: GPL-2.0
/* Pages that describe themselves to the reader of a dump, and tables of them. */

#include <linux/mm.h>
#include <linux/random.h>

#include "base/alloc.h"
#include "base/page.h"

static u32 load_id;

static void *stamp(struct page *page, const struct dbf_page_header *identity)
{
	struct dbf_page_header *header = page_address(page);

	clear_page(header);
	*header = *identity;
	header->version = DBF_FORMAT_VERSION;
	header->machine = PAGE_SHIFT |
			  (IS_ENABLED(CONFIG_64BIT) ? DBF_MACHINE_64BIT : 0);
	header->self = virt_to_phys(header);
	header->load = load_id;
	/* A dump must not see the magic above what the page held before. */
	smp_wmb();
	header->magic = DBF_PAGE_MAGIC;
	return header;
}

/*
 * A zeroed page with a header. @identity gives its kind, generation, owner,
 * index and layout.
 */
void *dbf_page_alloc(const struct dbf_page_header *identity)
{
	struct page *page =
		dbf_alloc_page(DBF_GFP, dbf_alloc_is_small(identity->index));

	/* No link can point to address 0. */
	if (page && !page_to_pfn(page)) {
		struct page *first = page;

		page = dbf_alloc_page(DBF_GFP, true);
		__free_page(first);
	}
	return page ? stamp(page, identity) : NULL;
}

/* The same, on a multiple of DBF_ANCHOR_ALIGN if such a page can be had. */
void *__init dbf_page_alloc_aligned(const struct dbf_page_header *identity)
{
	unsigned int order = get_order(DBF_ANCHOR_ALIGN);
	struct page *page = alloc_pages(DBF_GFP, order);
	unsigned int i;

	if (!page) {
		pr_info("no aligned page; finding logs in a dump will take a scan\n");
		return dbf_page_alloc(identity);
	}
	split_page(page, order);
	for (i = 1; i < 1U << order; i++)
		__free_page(page + i);
	return stamp(page, identity);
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
	free_page((unsigned long)page);
}

#define CELLS_PER_PAGE \
	((PAGE_SIZE - sizeof(struct dbf_table_page)) / sizeof(u64))

static_assert(CELLS_PER_PAGE * sizeof(u64) % DBF_AREA_STRIDE == 0,
	      "an area must not lie across two pages");

static int extend(struct dbf_table *table, const struct dbf_table_page *like)
{
	struct dbf_table_page *page = dbf_page_alloc(&(struct dbf_page_header){
		.kind = DBF_PAGE_TABLE,
		.generation = like->header.generation,
		.owner = like->header.owner,
		.index = table->last ? table->last->header.index + 1 : 0,
	});

	if (!page)
		return -ENOMEM;
	page->pages_per_area = like->pages_per_area;
	page->nr_areas = like->nr_areas;
	page->nr_rings = like->nr_rings;
	if (table->last)
		dbf_page_link(&table->last->next, page);
	else
		table->first = page;
	table->last = page;
	table->used = 0;
	return 0;
}

/* @like gives the owner, the generation and, for a log, the three sizes. */
int dbf_table_init(struct dbf_table *table, const struct dbf_table_page *like)
{
	*table = (struct dbf_table){};
	return extend(table, like);
}

/* For the table's own pages, not those that it links to. @call may free them. */
void dbf_table_for_each(struct dbf_table *table, void (*call)(void *page))
{
	struct dbf_table_page *page, *next;

	for (page = table->first; page; page = next) {
		next = page->next ? phys_to_virt(page->next) : NULL;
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
	void *page = dbf_page_alloc(&(struct dbf_page_header){
		.kind = kind,
		.generation = table->first->header.generation,
		.owner = table->first->header.owner,
		.index = index,
		.layout = layout,
	});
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

void __init dbf_page_init(void)
{
	load_id = get_random_u32();
}
