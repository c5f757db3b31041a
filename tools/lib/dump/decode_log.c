// SPDX-License-Identifier: GPL-2.0-or-later
/* Putting a log together from those of its pages that have survived. */
#include "lib/dump/decode_log.h"

#include <inttypes.h>
#include <stdlib.h>

#include "lib/model/merge.h"

#define GENERATIONS 256
/* The kernel counts a ring's slots, of 20 bytes or more, in 32 bits. */
#define RING_BYTES_MAX (UINT64_C(1) << 37)

/* The pages of one owner. */
struct remains {
	/* NULL if it is lost. */
	const struct dump_page *log;
	struct dump_span tables, entries;
};

static const char *plural(uint64_t count)
{
	return count == 1 ? "" : "s";
}

static struct remains sort_out(struct dump_span pages)
{
	struct dump_span logs =
		dbf_dump_span_where(pages, DUMP_BY_KIND, DBF_PAGE_LOG);

	return (struct remains){
		.log = logs.count && dbf_dump_log_is_sound(logs.items[0]) ?
			       logs.items[0] :
			       NULL,
		.tables = dbf_dump_span_where(pages, DUMP_BY_KIND,
					      DBF_PAGE_TABLE),
		.entries = dbf_dump_span_where(pages, DUMP_BY_KIND,
					       DBF_PAGE_ENTRIES),
	};
}

/* Without the log's own page, its entry pages vote on their layout. */
static void guess_geometry(struct dump_log *log, const struct remains *remains)
{
	size_t lead = 0;

	for (size_t i = 0; i < remains->entries.count; i++) {
		uint32_t layout = remains->entries.items[i]->header.layout;
		unsigned int size = DBF_LAYOUT_BUF_SIZE(layout);

		if (!size || size > DBF_MAX_BUF_SIZE)
			continue;
		if (!lead)
			log->buf_size = size;
		lead += size == log->buf_size ? 1 : -1;
		log->nr_areas = (unsigned int)dump_max(
			log->nr_areas, DBF_LAYOUT_AREA(layout) + 1);
	}
	for (size_t i = 0; i < remains->tables.count; i++) {
		uint64_t areas =
			TABLE_FIELD(remains->tables.items[i], nr_areas);

		if (areas > log->nr_areas && areas <= DBF_MAX_AREAS)
			log->nr_areas = (unsigned int)areas;
	}
}

static size_t count_pages(const struct remains *remains, unsigned int number)
{
	number %= GENERATIONS;
	return dbf_dump_span_where(remains->tables, DUMP_BY_GENERATION, number)
		       .count +
	       dbf_dump_span_where(remains->entries, DUMP_BY_GENERATION, number)
		       .count;
}

static bool table_is_sound(const struct dump_log *log,
			   const struct dump_page *table)
{
	return dbf_dump_table_is_intact(table) &&
	       TABLE_FIELD(table, nr_areas) == log->nr_areas &&
	       dump_table_rings(table) - 1 < DBF_MAX_RINGS &&
	       TABLE_FIELD(table, pages_per_area) <=
		       RING_BYTES_MAX / log->page_size;
}

static bool has_pids(const struct dump_page *page)
{
	return page->header.layout & DBF_LAYOUT_PID;
}

static bool most(struct dump_span pages, bool (*test)(const struct dump_page *))
{
	size_t count = 0;

	for (size_t i = 0; i < pages.count; i++)
		count += test(pages.items[i]);
	return count > pages.count / 2;
}

static void add_generation(struct dump_log *log, const struct remains *remains,
			   unsigned int number)
{
	struct dump_generation *new = &log->generations[log->nr_generations++];

	number %= GENERATIONS;
	new->tables = dbf_dump_span_where(
		dbf_dump_span_where(remains->tables, DUMP_BY_GENERATION,
				    number),
		DUMP_BY_RING, 0);
	new->entries = dbf_dump_span_where(remains->entries, DUMP_BY_GENERATION,
					   number);
	new->has_pid = most(new->entries, has_pids);
	new->is_checked = most(new->entries.count ? new->entries : new->tables,
			       dump_page_is_checked);
	for (size_t i = 0; i < new->tables.count; i++) {
		if (table_is_sound(log, new->tables.items[i])) {
			new->table = new->tables.items[i];
			new->pages_per_ring =
				TABLE_FIELD(new->table, pages_per_area);
			new->nr_rings =
				(unsigned int)dump_table_rings(new->table);
			return;
		}
	}
	new->nr_rings = 1;
	for (size_t i = 0; i < new->entries.count; i++) {
		const struct dbf_page_header *header =
			&new->entries.items[i]->header;
		uint64_t index = header->index;

		new->nr_rings = (unsigned int)dump_max(
			new->nr_rings, DBF_LAYOUT_RING(header->layout) + 1);
		if (index < RING_BYTES_MAX / log->page_size &&
		    index >= new->pages_per_ring)
			new->pages_per_ring = index + 1;
	}
}

/* The generation of the table at @link, or -1. */
static int generation_at(const struct remains *remains, uint64_t link)
{
	for (size_t i = 0; i < remains->tables.count; i++)
		if (remains->tables.items[i]->header.self == link)
			return remains->tables.items[i]->header.generation;
	return -1;
}

/* Two generations side by side are taken for a resize that was under way. */
static void guess_generations(struct dump_log *log,
			      const struct remains *remains)
{
	unsigned int best = 0;

	for (unsigned int i = 1; i < GENERATIONS; i++)
		if (count_pages(remains, i) > count_pages(remains, best))
			best = i;
	if (count_pages(remains, best + GENERATIONS - 1))
		best += GENERATIONS - 1;
	add_generation(log, remains, best);
	if (count_pages(remains, best + 1))
		add_generation(log, remains, best + 1);
}

static void find_generations(struct dump_log *log,
			     const struct remains *remains)
{
	uint64_t table = remains->log ? LOG_FIELD(remains->log, table) : 0;
	uint64_t next = remains->log ? LOG_FIELD(remains->log, next_table) : 0;
	int current = table ? generation_at(remains, table) : -1;

	if (current < 0) {
		guess_generations(log, remains);
		return;
	}
	add_generation(log, remains, (unsigned int)current);
	if (next && next != table) {
		int target = generation_at(remains, next);

		add_generation(log, remains,
			       (unsigned int)(target < 0 || target == current ?
						      current + 1 :
						      target));
	}
}

static int64_t counter(uint64_t value)
{
	return value <= INT64_MAX ? (int64_t)value : DBF_UNKNOWN;
}

static int add_fields(struct dbf_log *added, const struct dump_page *page,
		      const struct dump_dictionary *dictionary,
		      struct dbf_error *err)
{
	const unsigned char *ids =
		page->data + offsetof(struct dbf_log_page, fields);
	uint64_t count = LOG_FIELD(page, nr_fields);
	const char *records[DBF_MAX_FIELDS];
	size_t sizes[DBF_MAX_FIELDS], found = 0;

	while (found < dump_min(count, DBF_MAX_FIELDS) &&
	       (records[found] = dbf_dump_dictionary_bytes(
			dictionary,
			dbf_get32(ids + 4 * found, page->big_endian),
			&sizes[found])))
		found++;
	/* Without one of its cases, a description would give wrong values. */
	if (found < count) {
		dbf_log_lose_fields(added);
		return 0;
	}
	for (size_t i = 0; i < count; i++)
		if (dbf_log_add_field(added, records[i], sizes[i], err))
			return -1;
	return 0;
}

static int describe(struct dbf_log *added, const struct dump_page *page,
		    const struct dump_dictionary *dictionary,
		    struct dbf_error *err)
{
	const unsigned char *kinds =
		page->data + offsetof(struct dbf_log_page, view_kinds);

	added->level = (int32_t)LOG_FIELD(page, level);
	dbf_log_set_flags(added, (uint32_t)LOG_FIELD(page, flags));
	if (DUMP_HAS(page, struct dbf_log_page, dropped))
		added->dropped = counter(LOG_FIELD(page, dropped));
	added->cut = counter(LOG_FIELD(page, cut));
	for (size_t i = 0; i < DBF_MAX_LOG_VIEWS; i++) {
		const char *view = dbf_dump_page_string(
			page,
			offsetof(struct dbf_log_page, views) + i * DBF_NAME_LEN,
			DBF_NAME_LEN);

		if (kinds[i] != DBF_VIEW_NONE && kinds[i] <= DBF_VIEW_FIELDS &&
		    view && *view && dbf_log_add_view(added, view, err))
			return -1;
	}
	added->kept_area = -1;
	if (page->header.version == 1)
		return 0;
	if (DUMP_HAS(page, struct dbf_log_page, kept_area) &&
	    LOG_FIELD(page, kept_area) < LOG_FIELD(page, nr_areas))
		added->kept_area = (int)LOG_FIELD(page, kept_area);
	return add_fields(added, page, dictionary, err);
}

static void report_pages(struct dbf_source *source, const struct dump_log *log,
			 const char *name)
{
	uint64_t wanted = 0, found = 0;

	for (unsigned int i = 0; i < log->nr_generations; i++) {
		wanted += (uint64_t)log->nr_areas *
			  log->generations[i].nr_rings *
			  log->generations[i].pages_per_ring;
		found += log->generations[i].entries.count;
	}
	if (found < wanted)
		dbf_damage(source,
			   "log %s: %" PRIu64 " of its %" PRIu64
			   " pages of entries missing",
			   name, wanted - found, wanted);
	if (log->nr_generations > 1)
		dbf_note(source, "log %s: a resize was under way", name);
}

static struct dbf_log *add_named(struct dbf_source *source,
				 const struct remains *remains, uint32_t id,
				 const struct dump_dictionary *dictionary,
				 struct dbf_error *err)
{
	char name[DBF_NAME_LEN];
	struct dbf_log *added;

	if (remains->log) {
		added = dbf_log_add(source,
				    dbf_dump_page_string(
					    remains->log,
					    offsetof(struct dbf_log_page, name),
					    DBF_NAME_LEN),
				    err);
		return added && !describe(added, remains->log, dictionary,
					  err) ?
			       added :
			       NULL;
	}
	snprintf(name, sizeof(name), "unnamed-%" PRIu32, id);
	dbf_damage(source, "log %s: its name, level and views are missing",
		   name);
	return dbf_log_add(source, name, err);
}

int dbf_dump_log_add(struct dbf_source *source, struct dump_log *log,
		     struct dump_span pages,
		     const struct dump_dictionary *dictionary,
		     struct dbf_error *err)
{
	struct remains remains = sort_out(pages);
	struct dbf_log *added;

	*log = (struct dump_log){ .page_size = dump_page_size(pages.items[0]) };
	if (remains.log) {
		log->nr_areas = (unsigned int)LOG_FIELD(remains.log, nr_areas);
		log->buf_size = (unsigned int)LOG_FIELD(remains.log, buf_size);
	} else {
		guess_geometry(log, &remains);
	}
	if (!log->buf_size)
		return 0;
	find_generations(log, &remains);

	added = add_named(source, &remains, pages.items[0]->header.owner,
			  dictionary, err);
	if (!added)
		return -1;
	*dbf_log_private(added) = log;
	if (remains.log && remains.log->lost_lines)
		dbf_damage(
			source,
			"log %s: its page has decayed, so views and fields may be missing",
			added->name);
	added->areas = (int)log->nr_areas;
	added->buf_size = (int)log->buf_size;
	added->word_size = (int)dump_word_size(pages.items[0]);
	added->rings = (int)log->generations[0].nr_rings;
	added->has_pid |= log->generations[0].has_pid;
	if (log->generations[0].table)
		added->pages = (int)log->generations[0].pages_per_ring;
	dbf_log_set_bytes(added, (int64_t)pages.items[0]->size);
	if (source->info.previous && remains.log &&
	    !dump_log_is_persistent(remains.log) && !remains.tables.count &&
	    !remains.entries.count) {
		dbf_note(
			source,
			"log %s: it did not fit the reserved region, so its entries are lost",
			added->name);
		*dbf_log_private(added) = NULL;
		return 0;
	}
	report_pages(source, log, added->name);
	return 0;
}

static void read_counters(const struct dump_log *log,
			  const struct dump_generation *generation,
			  unsigned int number, struct dump_ring *ring)
{
	size_t room = log->page_size - sizeof(struct dbf_table_page), at, size;
	const struct dump_page *table;
	struct dump_span found;
	const unsigned char *p;

	if (!generation->table)
		return;
	size = dump_counters_size(generation->table);
	at = (ring->area * generation->nr_rings + number) * size;
	found = dbf_dump_span_where(generation->tables, DUMP_BY_INDEX,
				    at / room);
	table = found.count ? found.items[0] : NULL;
	at = sizeof(struct dbf_table_page) + at % room;
	if (!table || !table_is_sound(log, table) || at + size > table->size)
		return;
	p = table->data + at;
	ring->counters = (struct dbf_ring_counters){
		.head = DBF_GET(p, struct dbf_ring_counters, head,
				table->big_endian),
		.origin = DBF_GET(p, struct dbf_ring_counters, origin,
				  table->big_endian),
		.floor = DBF_GET(p, struct dbf_ring_counters, floor,
				 table->big_endian),
		.base = DBF_GET(p, struct dbf_ring_counters, base,
				table->big_endian),
	};
	ring->has_counters =
		!dump_page_is_checked(generation->table) || ring->resizing ||
		dbf_get64(p + sizeof(ring->counters), table->big_endian) ==
			dbf_check_counters(dbf_check_ring_seed(&table->header,
							       ring->area,
							       number),
					   &ring->counters);
}

static int load_generation(struct dump_decoder *decoder,
			   const struct dump_log *log, unsigned int generation,
			   unsigned int area, unsigned int number,
			   struct dbf_error *err)
{
	const struct dump_generation *from = &log->generations[generation];
	struct dump_ring ring = {
		.pages = dbf_dump_span_where(from->entries, DUMP_BY_RING,
					     DUMP_RING(area, number)),
		.nr_pages = from->pages_per_ring,
		.page_size = log->page_size,
		.area = area,
		.buf_size = log->buf_size,
		.has_pid = from->has_pid,
		.is_checked = from->is_checked,
		.resizing = generation > 0,
	};

	read_counters(log, from, number, &ring);
	if (dbf_dump_ring_decode(decoder, &ring, err))
		return -1;
	for (size_t i = 0; i < ring.pages.count; i++) {
		free(ring.pages.items[i]->data);
		ring.pages.items[i]->data = NULL;
		ring.pages.items[i]->size = DUMP_HEADER_SIZE;
	}
	return 0;
}

static int load_ring(struct dump_decoder *decoder, const struct dump_log *log,
		     unsigned int area, unsigned int number,
		     struct dbf_error *err)
{
	for (unsigned int i = 0; i < log->nr_generations; i++)
		if (number < log->generations[i].nr_rings &&
		    load_generation(decoder, log, i, area, number, err))
			return -1;
	return 0;
}

static int append_merged(struct dbf_log *log, struct dbf_merge *merge,
			 struct dbf_error *err)
{
	struct dbf_pick pick;

	while (dbf_merge_next(merge, &pick)) {
		struct dbf_entry entry = *pick.entry;

		if (entry.kind == DBF_RECORD_GAP ?
			    dbf_log_gap(log, entry.area,
					dbf_entry_gap(pick.entry).lost,
					entry.loss, err) :
			    dbf_log_store(log, &entry,
					  dbf_entry_data(pick.entry),
					  entry.size, err))
			return -1;
	}
	return 0;
}

static int load_area(struct dump_decoder *decoder, const struct dump_log *log,
		     unsigned int area, struct dbf_error *err)
{
	size_t rings = dump_max(log->generations[0].nr_rings,
				log->generations[1].nr_rings);
	struct dbf_merge merge = { 0 };
	struct dbf_store *stores;
	int ret = 0;

	if (rings == 1)
		return load_ring(decoder, log, area, 0, err);
	stores = calloc(rings, sizeof(*stores));
	if (!stores)
		return dbf_fail_memory(err);
	for (unsigned int i = 0; i < rings && !ret; i++) {
		decoder->store = &stores[i];
		ret = load_ring(decoder, log, area, i, err);
		if (!ret)
			ret = dbf_merge_add(&merge, &stores[i], i, err);
	}
	decoder->store = NULL;
	if (!ret)
		ret = append_merged(decoder->log, &merge, err);
	dbf_merge_free(&merge);
	for (size_t i = 0; i < rings; i++)
		dbf_store_free(&stores[i]);
	free(stores);
	return ret;
}

static void report_tally(struct dbf_source *source, const char *name,
			 const struct dump_tally *tally)
{
	if (tally->unfinished)
		dbf_note(source,
			 "log %s: %" PRIu64
			 " slot%s half written at the crash, and not shown",
			 name, tally->unfinished, plural(tally->unfinished));
	if (tally->lost_counters)
		dbf_damage(
			source,
			"log %s: the counters of %" PRIu64
			" ring%s are missing, so the loss is unknown and flushed entries may show",
			name, tally->lost_counters,
			plural(tally->lost_counters));
	if (tally->lost_heads)
		dbf_damage(
			source,
			"log %s: the head of %" PRIu64
			" ring%s is stale or has decayed, so the newest entries may be missing",
			name, tally->lost_heads, plural(tally->lost_heads));
	if (tally->damaged)
		dbf_damage(source,
			   "log %s: %" PRIu64 " slot%s missing or damaged",
			   name, tally->damaged, plural(tally->damaged));
	if (tally->lost_texts)
		dbf_damage(source,
			   "log %s: the format or a string of %" PRIu64
			   " message%s is missing; raw values stand in",
			   name, tally->lost_texts, plural(tally->lost_texts));
	if (tally->lost_callers)
		dbf_damage(source,
			   "log %s: the caller of %" PRIu64
			   " entr%s is missing",
			   name, tally->lost_callers,
			   tally->lost_callers == 1 ? "y" : "ies");
}

int dbf_dump_log_load(struct dbf_source *source, struct dump_decoder *decoder,
		      struct dbf_error *err)
{
	struct dbf_log *added = decoder->log;
	const struct dump_log *log = *dbf_log_private(added);
	const struct dump_tally *tally = &decoder->tally;

	decoder->tally = (struct dump_tally){ 0 };
	for (unsigned int area = 0; area < log->nr_areas; area++)
		if (load_area(decoder, log, area, err))
			return -1;
	if (!tally->lost_counters && !tally->lost_heads) {
		added->written = counter(tally->written);
		added->overwritten = counter(tally->overwritten);
	}
	report_tally(source, added->name, tally);
	return 0;
}
