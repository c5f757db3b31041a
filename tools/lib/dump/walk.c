// SPDX-License-Identifier: GPL-2.0-or-later
/* Following the links from an anchor. No page is visited twice. */
#include "lib/dump/instance.h"

struct walker {
	struct dump_memory *memory;
	struct dump_pages *pages;
	const struct dump_page *anchor;
	struct dbf_dump_walk *walk;
	struct dbf_error *err;
	bool failed;
};

static struct dump_page *page_at(struct walker *w, uint64_t link)
{
	if (!link || link >= DUMP_NUMBER_MAX ||
	    link % dump_page_size(w->anchor) || w->failed)
		return NULL;
	if (!dbf_dump_pages_find(w->pages, link) &&
	    dbf_dump_memory_fetch(w->memory, link, dump_page_size(w->anchor),
				  w->pages, w->err))
		w->failed = true;
	return dbf_dump_pages_find(w->pages, link);
}

/* Logs have owners of their own: give DBF_OWNER_NONE for those. */
static struct dump_page *follow(struct walker *w, uint64_t link,
				enum dbf_page_kind kind, uint32_t owner)
{
	struct dump_page *page = page_at(w, link);

	if (!page || page->linked || page->header.kind != kind ||
	    dbf_dump_compare_instances(page, w->anchor) ||
	    (owner != DBF_OWNER_NONE && page->header.owner != owner)) {
		w->walk->broken = true;
		return NULL;
	}
	if (page->size < dump_page_size(page))
		w->walk->broken = true;
	page->linked = true;
	return page;
}

static uint64_t cell(const struct dump_page *table, size_t index)
{
	size_t at = sizeof(struct dbf_table_page) + index * sizeof(uint64_t);

	if (at + sizeof(uint64_t) > table->size)
		return 0;
	return dbf_get64(table->data + at, table->big_endian);
}

static void walk_dictionary(struct walker *w, uint64_t link,
			    enum dbf_page_kind kind, uint32_t owner)
{
	const struct dump_page *table;

	while ((table = follow(w, link, DBF_PAGE_TABLE, owner))) {
		/* It is never empty. */
		for (size_t i = 0; i < dump_table_cells(table); i++)
			if (cell(table, i) || (!i && !table->header.index))
				follow(w, cell(table, i), kind, owner);
		link = TABLE_FIELD(table, next);
		if (!link)
			break;
	}
}

/* For a page whose header is overwritten: its slots are checked by their laps. */
static void adopt_headless(struct walker *w, uint64_t link,
			   const struct dump_page *table, uint32_t layout,
			   uint32_t index)
{
	struct dump_page page = *table;

	if (!link || link >= DUMP_NUMBER_MAX || link % dump_page_size(table) ||
	    dbf_dump_pages_find(w->pages, link))
		return;
	page.data = w->memory->buffer;
	page.size = w->memory->ops->read(w->memory, link, page.data,
					 dump_page_size(table));
	if (page.size <= DUMP_HEADER_SIZE || dump_has_magic(page.data) ||
	    !memcmp(page.data + DUMP_HEADER_SIZE,
		    page.data + DUMP_HEADER_SIZE + 1,
		    page.size - DUMP_HEADER_SIZE - 1))
		return;
	page.header.kind = DBF_PAGE_ENTRIES;
	page.header.self = link;
	page.header.index = index;
	page.header.layout = layout;
	if (dbf_dump_pages_add(w->pages, &page, w->err))
		w->failed = true;
}

static void walk_entry_page(struct walker *w, const struct dump_page *log,
			    const struct dump_page *table, uint64_t link,
			    uint64_t number)
{
	uint64_t per_ring = TABLE_FIELD(table, pages_per_area);
	uint64_t rings = dump_table_rings(table), ring, layout;

	if (follow(w, link, DBF_PAGE_ENTRIES, log->header.owner) ||
	    !w->memory->scanned || !per_ring)
		return;
	ring = number / per_ring;
	layout = DBF_LAYOUT(LOG_FIELD(log, buf_size), ring / rings) |
		 DBF_LAYOUT_IN_RING(ring % rings);
	if (LOG_FIELD(log, flags) & DBF_LOG_PID)
		layout |= DBF_LAYOUT_PID;
	adopt_headless(w, link, table, (uint32_t)layout,
		       (uint32_t)(number % per_ring));
}

static void walk_table(struct walker *w, const struct dump_page *log,
		       uint64_t link)
{
	uint64_t areas = LOG_FIELD(log, nr_areas), done = 0, total = 1;

	while (done < total) {
		const struct dump_page *table =
			follow(w, link, DBF_PAGE_TABLE, log->header.owner);
		uint64_t rings, first_link;

		if (!table)
			return;
		rings = dump_table_rings(table);
		if (TABLE_FIELD(table, nr_areas) != areas ||
		    rings - 1 >= DBF_MAX_RINGS ||
		    !dbf_dump_table_is_intact(table)) {
			w->walk->broken = true;
			return;
		}
		first_link = areas * rings * dump_counters_size(table) /
			     sizeof(uint64_t);
		total = first_link +
			areas * rings * TABLE_FIELD(table, pages_per_area);
		for (size_t i = 0; i < dump_table_cells(table) && done < total;
		     i++, done++)
			if (done >= first_link)
				walk_entry_page(w, log, table, cell(table, i),
						done - first_link);
		link = TABLE_FIELD(table, next);
	}
}

static void walk_logs(struct walker *w, uint64_t link)
{
	while (link) {
		const struct dump_page *log =
			follow(w, link, DBF_PAGE_LOG, DBF_OWNER_NONE);
		uint64_t table, next_table;

		if (!log || !dbf_dump_log_is_sound(log) ||
		    !DUMP_HAS(log, struct dbf_log_page, next)) {
			w->walk->broken = w->walk->list_broken = true;
			return;
		}
		table = LOG_FIELD(log, table);
		next_table = LOG_FIELD(log, next_table);
		link = LOG_FIELD(log, next);
		if (w->memory->source->info.previous &&
		    !dump_log_is_persistent(log) && !page_at(w, table))
			continue;
		walk_table(w, log, table);
		if (next_table && next_table != table)
			walk_table(w, log, next_table);
	}
}

int dbf_dump_walk(struct dump_memory *memory, struct dump_pages *pages,
		  const struct dump_page *anchor, struct dbf_dump_walk *walk,
		  struct dbf_error *err)
{
	struct walker w = { memory, pages, anchor, walk, err, false };

	*walk = (struct dbf_dump_walk){ 0 };
	for (size_t i = 0; i < pages->count; i++)
		pages->items[i]->linked = false;

	walk_dictionary(&w, ANCHOR_FIELD(anchor, texts), DBF_PAGE_TEXTS,
			DBF_OWNER_TEXTS);
	walk_dictionary(&w, ANCHOR_FIELD(anchor, callers), DBF_PAGE_CALLERS,
			DBF_OWNER_CALLERS);
	walk->dictionary_broken = walk->broken;
	walk_logs(&w, ANCHOR_FIELD(anchor, first_log));
	return w.failed ? -1 : 0;
}
