// SPDX-License-Identifier: GPL-2.0
/* Tables: how a dump finds the pages of a log or of the dictionary. */

#include <linux/errno.h>
#include <linux/mm.h>

#include "base/table.h"

#define CELLS_PER_PAGE \
	((PAGE_SIZE - sizeof(struct dbf_table_page)) / sizeof(u64))

static_assert(CELLS_PER_PAGE * sizeof(u64) % sizeof(struct dbf_area) == 0,
	      "an area must not lie across two pages");

static int extend(struct dbf_table *table, u32 owner, u8 generation,
		  u32 pages_per_area, u32 nr_areas)
{
	struct dbf_table_page *page = dbf_page_alloc(&(struct dbf_page_header){
		.kind = DBF_PAGE_TABLE,
		.generation = generation,
		.owner = owner,
		.index = table->last ? table->last->header.index + 1 : 0,
	});

	if (!page)
		return -ENOMEM;
	page->pages_per_area = pages_per_area;
	page->nr_areas = nr_areas;
	if (table->last)
		dbf_page_link(&table->last->next, page);
	else
		table->first = page;
	table->last = page;
	table->used = 0;
	return 0;
}

int dbf_table_init(struct dbf_table *table, u32 owner, u8 generation,
		   u32 pages_per_area, u32 nr_areas)
{
	*table = (struct dbf_table){};
	return extend(table, owner, generation, pages_per_area, nr_areas);
}

/* Frees the table's own pages, not those that it links to. */
void dbf_table_destroy(struct dbf_table *table)
{
	struct dbf_table_page *page, *next;

	for (page = table->first; page; page = next) {
		next = page->next ? phys_to_virt(page->next) : NULL;
		dbf_page_free(page);
	}
}

/* Returns @size zeroed bytes at the end of the table, or NULL. */
void *dbf_table_append(struct dbf_table *table, size_t size)
{
	const struct dbf_table_page *last = table->last;
	void *cells;

	if (table->used == CELLS_PER_PAGE &&
	    extend(table, last->header.owner, last->header.generation,
		   last->pages_per_area, last->nr_areas))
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
