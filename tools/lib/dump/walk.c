// SPDX-License-Identifier: GPL-2.0-or-later
/* Following the links from an anchor. No page is visited twice. */
#include "lib/dump/instance.h"

struct walker {
	struct dump_memory *memory;
	const struct dump_page *anchor;
	struct dbf_dump_walk walk;
};

/* Logs have owners of their own: give DBF_OWNER_NONE for those. */
static struct dump_page *follow(struct walker *w, uint64_t link,
				enum dbf_page_kind kind, uint32_t owner)
{
	struct dump_page *page = dbf_dump_fetch(w->memory, link);

	if (!page || page->linked || page->header.kind != kind ||
	    dbf_dump_page_key(page, DUMP_BY_INSTANCE) !=
		    dbf_dump_page_key(w->anchor, DUMP_BY_INSTANCE) ||
	    (owner != DBF_OWNER_NONE && page->header.owner != owner)) {
		w->walk.broken = true;
		return NULL;
	}
	if (page->size < dump_page_size(page))
		w->walk.broken = true;
	page->linked = true;
	return page;
}

static void walk_dictionary(struct walker *w, uint64_t link,
			    enum dbf_page_kind kind, uint32_t owner)
{
	const struct dump_page *page;

	while ((page = follow(w, link, DBF_PAGE_TABLE, owner))) {
		/* It is never empty. */
		for (size_t i = 0; i < dump_table_cells(page); i++)
			if (page->table->cells[i] ||
			    (!i && !page->header.index))
				follow(w, page->table->cells[i], kind, owner);
		link = page->table->next;
		if (!link)
			break;
	}
}

/*
 * For the page with this @number in the @table of @log, if its header is
 * overwritten: its slots are checked by their laps.
 */
static void adopt_headless(struct dump_memory *memory,
			   const struct dbf_log_page *log,
			   const struct dump_page *table, uint64_t link,
			   uint64_t number)
{
	uint32_t rings = table->table->nr_rings;
	uint32_t ring = (uint32_t)(number / table->table->pages_per_area);
	struct dump_page page = *table;

	if (!link || link >= DUMP_NUMBER_MAX || link % dump_page_size(table))
		return;
	page.data = memory->buffer;
	page.size =
		dbf_dump_read(memory, link, page.data, dump_page_size(table));
	if (page.size <= DUMP_HEADER_SIZE || dump_has_magic(page.data) ||
	    dbf_is_all(page.data + DUMP_HEADER_SIZE,
		       page.size - DUMP_HEADER_SIZE,
		       page.data[DUMP_HEADER_SIZE]))
		return;
	page.header.kind = DBF_PAGE_ENTRIES;
	page.header.self = link;
	page.header.index = (uint32_t)(number % table->table->pages_per_area);
	page.header.layout = DBF_LAYOUT(log->buf_size, ring / rings) |
			     DBF_LAYOUT_IN_RING(ring % rings) |
			     (log->flags & DBF_LOG_PID ? DBF_LAYOUT_PID : 0);
	dbf_dump_pages_add(&memory->pages, &page);
}

static void walk_table(struct walker *w, const struct dump_page *log,
		       uint64_t link)
{
	uint32_t owner = log->header.owner;
	uint64_t done = 0, total = 1;

	while (done < total) {
		const struct dump_page *page =
			follow(w, link, DBF_PAGE_TABLE, owner);
		uint64_t rings, first_link;

		if (!page || !page->is_sound ||
		    page->table->nr_areas != log->log->nr_areas) {
			w->walk.broken = true;
			return;
		}
		rings = (uint64_t)page->table->nr_areas * page->table->nr_rings;
		first_link = rings * dump_counter_cells(page);
		total = first_link + rings * page->table->pages_per_area;
		for (size_t i = 0; i < dump_table_cells(page) && done < total;
		     i++, done++) {
			link = page->table->cells[i];
			if (done >= first_link &&
			    !follow(w, link, DBF_PAGE_ENTRIES, owner) &&
			    w->memory->scanned)
				adopt_headless(w->memory, log->log, page, link,
					       done - first_link);
		}
		link = page->table->next;
	}
}

static void walk_logs(struct walker *w, uint64_t link)
{
	while (link) {
		const struct dump_page *page =
			follow(w, link, DBF_PAGE_LOG, DBF_OWNER_NONE);
		const struct dbf_log_page *log = page ? page->log : NULL;

		if (!page || !page->is_sound || !DUMP_HAS(page, log->next)) {
			w->walk.broken = w->walk.list_broken = true;
			return;
		}
		link = log->next;
		/* A reset may be expected to take the entries of such a log. */
		if (w->memory->source->info.previous &&
		    !(log->flags & DBF_LOG_PERSISTENT) &&
		    !dbf_dump_fetch(w->memory, log->table))
			continue;
		walk_table(w, page, log->table);
		if (log->next_table && log->next_table != log->table)
			walk_table(w, page, log->next_table);
	}
}

struct dbf_dump_walk dbf_dump_walk(struct dump_memory *memory,
				   const struct dump_page *anchor)
{
	struct walker w = { .memory = memory, .anchor = anchor };

	for (size_t i = 0; i < memory->pages.count; i++)
		memory->pages.items[i]->linked = false;

	walk_dictionary(&w, anchor->anchor->texts, DBF_PAGE_TEXTS,
			DBF_OWNER_TEXTS);
	walk_dictionary(&w, anchor->anchor->callers, DBF_PAGE_CALLERS,
			DBF_OWNER_CALLERS);
	w.walk.dictionary_broken = w.walk.broken;
	walk_logs(&w, anchor->anchor->first_log);
	return w.walk;
}
