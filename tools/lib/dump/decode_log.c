// SPDX-License-Identifier: GPL-2.0-or-later
/* Putting a log together from those of its pages that have survived. */
#include "lib/dump/decode_log.h"

#include <inttypes.h>

#include "lib/model/merge.h"

#define GENERATIONS 256

/* The pages of one owner. */
struct remains {
	/* NULL if it is lost. */
	const struct dump_page *page;
	/* The pages of all generations, and what all those agree in. */
	struct dump_generation all;
	/* The second has rings only as the target of a resize that was under way. */
	struct dump_generation generations[2];
};

/* Without the log's own page, its entry pages vote on their layout. */
static void guess_geometry(struct dump_generation *all)
{
	size_t lead = 0;

	for (size_t i = 0; i < all->entries.count; i++) {
		uint32_t layout = all->entries.items[i]->header.layout;
		unsigned int size = DBF_LAYOUT_BUF_SIZE(layout);

		if (!size || size > DBF_MAX_BUF_SIZE)
			continue;
		if (!lead)
			all->buf_size = size;
		lead += size == all->buf_size ? 1 : -1;
		all->nr_areas =
			dbf_max(all->nr_areas, DBF_LAYOUT_AREA(layout) + 1);
	}
	for (size_t i = 0; i < all->tables.count; i++) {
		uint32_t areas = all->tables.items[i]->table->nr_areas;

		if (areas > all->nr_areas && areas <= DBF_MAX_AREAS)
			all->nr_areas = areas;
	}
}

static struct dump_span of_generation(struct dump_span pages, uint8_t number)
{
	return dbf_dump_span_where(pages, DUMP_BY_GENERATION, number);
}

static size_t count_pages(const struct dump_generation *all, uint8_t number)
{
	return of_generation(all->tables, number).count +
	       of_generation(all->entries, number).count;
}

static struct dump_generation generation(const struct dump_generation *all,
					 uint8_t number)
{
	struct dump_generation new = *all;
	size_t with_pids = 0, checked = 0;
	struct dump_span voters;

	new.tables = dbf_dump_span_where(of_generation(all->tables, number),
					 DUMP_BY_RING, 0);
	new.entries = of_generation(all->entries, number);
	voters = new.entries.count ? new.entries : new.tables;
	for (size_t i = 0; i < voters.count; i++) {
		with_pids +=
			!!(voters.items[i]->header.layout & DBF_LAYOUT_PID);
		checked += dump_page_is_checked(voters.items[i]);
	}
	new.has_pid = new.entries.count &&with_pids > voters.count / 2;
	new.is_checked = checked > voters.count / 2;
	for (size_t i = 0; i < new.tables.count; i++) {
		if (dump_table_fits(all, new.tables.items[i])) {
			new.table = new.tables.items[i];
			new.pages_per_ring = new.table->table->pages_per_area;
			new.nr_rings = new.table->table->nr_rings;
			return new;
		}
	}
	new.nr_rings = 1;
	for (size_t i = 0; i < new.entries.count; i++) {
		const struct dbf_page_header *header =
			&new.entries.items[i]->header;

		if (DBF_LAYOUT_RING(header->layout) >= new.nr_rings)
			new.nr_rings = DBF_LAYOUT_RING(header->layout) + 1;
		if (header->index >= new.pages_per_ring &&
		    header->index < DUMP_RING_BYTES_MAX / new.page_size)
			new.pages_per_ring = header->index + 1;
	}
	return new;
}

/* The generation of the table at @link, or -1. */
static int generation_at(const struct dump_generation *all, uint64_t link)
{
	for (size_t i = 0; link && i < all->tables.count; i++)
		if (all->tables.items[i]->header.self == link)
			return all->tables.items[i]->header.generation;
	return -1;
}

static void find_generations(struct remains *remains)
{
	const struct dump_generation *all = &remains->all;
	const struct dbf_log_page *log = remains->page ? remains->page->log :
							 NULL;
	int current = log ? generation_at(all, log->table) : -1, target = -1;
	bool resizing;

	if (current >= 0) {
		resizing = log->next_table && log->next_table != log->table;
		target = generation_at(all, log->next_table);
	} else {
		/* Two generations side by side are taken for a resize. */
		current = 0;
		for (int i = 1; i < GENERATIONS; i++)
			if (count_pages(all, i) > count_pages(all, current))
				current = i;
		if (count_pages(all, current - 1))
			current--;
		resizing = count_pages(all, current + 1);
	}
	remains->generations[0] = generation(all, current);
	if (target < 0 || target == current)
		target = current + 1;
	if (resizing)
		remains->generations[1] = generation(all, target);
	remains->generations[1].resizing = true;
}

static struct remains sort_out(struct dump_span pages)
{
	const struct dump_page *page =
		dump_span_find(pages, DUMP_BY_KIND, DBF_PAGE_LOG);
	struct remains remains = {
		.all.tables = dbf_dump_span_where(pages, DUMP_BY_KIND,
						  DBF_PAGE_TABLE),
		.all.entries = dbf_dump_span_where(pages, DUMP_BY_KIND,
						   DBF_PAGE_ENTRIES),
		.all.page_size = dump_page_size(pages.items[0]),
	};

	if (page && page->is_sound) {
		remains.page = page;
		remains.all.nr_areas = page->log->nr_areas;
		remains.all.buf_size = page->log->buf_size;
	} else {
		guess_geometry(&remains.all);
	}
	find_generations(&remains);
	return remains;
}

static int64_t counter(uint64_t value)
{
	return value <= INT64_MAX ? (int64_t)value : DBF_UNKNOWN;
}

static void describe(struct dbf_log *added, const struct dump_page *page,
		     const struct dump_dictionary *dictionary)
{
	struct dbf_source *source = dictionary->source;
	const struct dbf_log_page *log = page->log;

	added->level = log->level;
	dbf_log_set_flags(added, log->flags);
	if (DUMP_HAS(page, log->dropped))
		added->dropped = counter(log->dropped);
	added->cut = counter(log->cut);
	added->kept_area = -1;
	if (DUMP_HAS(page, log->kept_area) &&
	    (uint32_t)log->kept_area < log->nr_areas)
		added->kept_area = log->kept_area;
	for (size_t i = 0; i < DBF_MAX_LOG_VIEWS; i++)
		if (log->view_kinds[i] != DBF_VIEW_NONE &&
		    log->view_kinds[i] <= DBF_VIEW_FIELDS &&
		    DUMP_STRING(page, log->views[i]))
			dbf_log_add_view(added, log->views[i], NULL);
	for (size_t i = 0, size; i < dbf_min(log->nr_fields, DBF_MAX_FIELDS);
	     i++) {
		const char *record = dbf_dump_dictionary_bytes(
			dictionary, log->fields[i], &size);

		if (record && log->nr_fields <= DBF_MAX_FIELDS)
			dbf_log_add_field(added, record, size);
		else
			dbf_log_lose_fields(added);
	}
	if (page->lost_lines)
		dbf_damage(
			source,
			"log %s: its page has decayed, so views and fields may be missing",
			added->name);
}

static void report_pages(struct dbf_source *source,
			 const struct remains *remains, const char *name)
{
	uint64_t wanted = 0, found = 0;

	for (size_t i = 0; i < ARRAY_SIZE(remains->generations); i++) {
		const struct dump_generation *shape = &remains->generations[i];

		wanted += shape->pages_per_ring * shape->nr_rings *
			  shape->nr_areas;
		found += shape->entries.count;
	}
	if (found < wanted)
		dbf_damage(source,
			   "log %s: %" PRIu64 " of its %" PRIu64
			   " pages of entries missing",
			   name, wanted - found, wanted);
	if (remains->generations[1].nr_rings)
		dbf_note(source, "log %s: a resize was under way", name);
}

void dbf_dump_log_add(const struct dump_dictionary *dictionary,
		      struct dump_span pages)
{
	struct dbf_source *source = dictionary->source;
	struct remains remains = sort_out(pages);
	const struct dump_generation *shape = &remains.generations[0];
	const struct dump_page *page = remains.page;
	char name[DBF_NAME_LEN];
	struct dbf_log *added;

	if (!shape->buf_size)
		return;
	snprintf(name, sizeof(name), "unnamed-%" PRIu32,
		 pages.items[0]->header.owner);
	if (!page)
		dbf_damage(source,
			   "log %s: its name, level and views are missing",
			   name);
	added = dbf_log_add(source, page ? page->log->name : name);
	if (!added)
		return;
	if (page)
		describe(added, page, dictionary);
	added->areas = (int)shape->nr_areas;
	added->buf_size = (int)shape->buf_size;
	added->word_size = (int)dictionary->origin.word_size;
	added->rings = (int)shape->nr_rings;
	added->has_pid |= shape->has_pid;
	if (shape->table)
		added->pages = (int)shape->pages_per_ring;
	dbf_log_set_bytes(added, (int64_t)shape->page_size);
	if (source->info.previous && page && !added->persistent &&
	    !remains.all.tables.count && !remains.all.entries.count) {
		dbf_note(
			source,
			"log %s: it did not fit the reserved region, so its entries are lost",
			added->name);
		return;
	}
	dbf_log_state(added)->private = pages.items[0];
	report_pages(source, &remains, added->name);
}

static void load_ring(struct dump_decoder *decoder,
		      const struct remains *remains, unsigned int area,
		      unsigned int number)
{
	for (size_t i = 0; i < ARRAY_SIZE(remains->generations); i++)
		if (number < remains->generations[i].nr_rings)
			dbf_dump_ring_decode(decoder, &remains->generations[i],
					     area, number);
}

static void merge_rings(struct dump_decoder *decoder,
			const struct remains *remains, unsigned int area,
			unsigned int rings)
{
	struct dbf_store stores[DBF_MAX_RINGS];
	struct dbf_merge merge = { 0 };
	struct dbf_pick pick;

	for (unsigned int i = 0; i < rings; i++) {
		stores[i] = (struct dbf_store){ 0 };
		decoder->store = &stores[i];
		load_ring(decoder, remains, area, i);
		dbf_merge_add(&merge, &stores[i], i,
			      decoder->dictionary.source->error);
	}
	while (dbf_merge_next(&merge, &pick)) {
		struct dbf_entry entry = *pick.entry;

		if (entry.kind == DBF_RECORD_GAP)
			dbf_log_gap(decoder->log, area,
				    dbf_entry_gap(pick.entry).lost, entry.loss);
		else
			dbf_log_store(decoder->log, &entry,
				      dbf_entry_data(pick.entry), entry.size);
	}
	dbf_merge_free(&merge);
	while (rings)
		dbf_store_free(&stores[--rings]);
}

static void report_tally(struct dbf_source *source, const char *name,
			 const struct dump_tally *tally)
{
	const struct {
		uint64_t count;
		const char *before, *one, *many, *after;
	} rows[] = {
		{ tally->unfinished, "", "slot", "slots",
		  "half written at the crash, and not shown" },
		{ tally->lost_counters, "the counters of ", "ring", "rings",
		  "are missing, so the loss is unknown and flushed entries may show" },
		{ tally->lost_heads, "the head of ", "ring", "rings",
		  "is stale or has decayed, so the newest entries may be missing" },
		{ tally->damaged, "", "slot", "slots", "missing or damaged" },
		{ tally->lost_texts, "the format or a string of ", "message",
		  "messages", "is missing; raw values stand in" },
		{ tally->lost_callers, "the caller of ", "entry", "entries",
		  "is missing" },
	};

	/* The first is to be expected of a crash. */
	for (size_t i = 0; i < ARRAY_SIZE(rows); i++)
		if (rows[i].count)
			dbf_report(source, i ? DBF_NOTE_DAMAGE : DBF_NOTE_INFO,
				   "log %s: %s%" PRIu64 " %s %s", name,
				   rows[i].before, rows[i].count,
				   rows[i].count == 1 ? rows[i].one :
							rows[i].many,
				   rows[i].after);
}

void dbf_dump_log_load(struct dump_decoder *decoder, struct dbf_log *log,
		       struct dump_span pages)
{
	const struct dump_tally *tally = &decoder->tally;
	struct remains remains = sort_out(pages);
	unsigned int rings = dbf_max(remains.generations[0].nr_rings,
				     remains.generations[1].nr_rings);

	decoder->tally = (struct dump_tally){ 0 };
	decoder->log = log;
	decoder->store = &dbf_log_state(log)->store;
	for (unsigned int area = 0; area < remains.all.nr_areas; area++) {
		if (rings > 1)
			merge_rings(decoder, &remains, area, rings);
		else
			load_ring(decoder, &remains, area, 0);
	}
	if (!tally->lost_counters && !tally->lost_heads) {
		log->written = counter(tally->written);
		log->overwritten = counter(tally->overwritten);
	}
	report_tally(decoder->dictionary.source, log->name, tally);
}
