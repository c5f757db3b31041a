// SPDX-License-Identifier: GPL-2.0-or-later
/* The pages of dbf.ko that were found in a dump. */
#include "lib/dump/page.h"

#include <stdlib.h>

#include "codec/codec.h"

/* How many writers may have been stopped between a count and its seal. */
#define UNSEALED_MAX 256

#define HEADER(member) \
	DBF_GET(bytes, struct dbf_page_header, member, big_endian)
#define ANCHOR(member) offsetof(struct dbf_anchor_page, member)
#define LOG(member) offsetof(struct dbf_log_page, member)
#define TABLE(member) offsetof(struct dbf_table_page, member)

/* Where each structure has numbers, and of what size. */
static const struct numbers {
	enum dbf_page_kind kind;
	size_t start, end, size;
} numbers[] = {
	{ DBF_PAGE_ANCHOR, ANCHOR(load_time), ANCHOR(stop_reason), 8 },
	{ DBF_PAGE_ANCHOR, ANCHOR(stop_reason), ANCHOR(release), 4 },
	{ DBF_PAGE_ANCHOR, ANCHOR(alive_time), ANCHOR(shortages), 8 },
	{ DBF_PAGE_ANCHOR, ANCHOR(shortages), ANCHOR(witness), 4 },
	{ DBF_PAGE_ANCHOR, ANCHOR(witness), ANCHOR(stop.reason), 8 },
	{ DBF_PAGE_ANCHOR, ANCHOR(stop.reason), ANCHOR(stop.task), 4 },
	{ DBF_PAGE_ANCHOR, ANCHOR(end), ANCHOR(end.reason), 8 },
	{ DBF_PAGE_ANCHOR, ANCHOR(end.reason), ANCHOR(end.task), 4 },
	{ DBF_PAGE_ANCHOR, ANCHOR(steps), sizeof(struct dbf_anchor_page), 8 },
	{ DBF_PAGE_LOG, LOG(next), LOG(level), 8 },
	{ DBF_PAGE_LOG, LOG(level), LOG(name), 4 },
	{ DBF_PAGE_LOG, LOG(kept_area), sizeof(struct dbf_log_page), 4 },
	{ DBF_PAGE_TABLE, TABLE(next), TABLE(pages_per_area), 8 },
	{ DBF_PAGE_TABLE, TABLE(pages_per_area), TABLE(cells), 4 },
	{ DBF_PAGE_TABLE, TABLE(cells), DUMP_PAGE_MAX, 8 },
};

bool dbf_dump_page_decode(struct dump_page *page, unsigned char *bytes,
			  size_t size)
{
	bool big_endian;

	if (size < DUMP_HEADER_SIZE || !dump_has_magic(bytes))
		return false;
	big_endian = dbf_get32(bytes, true) == DBF_PAGE_MAGIC;
	*page = (struct dump_page){ .data = bytes, .big_endian = big_endian };
	memcpy(&page->header, bytes, DUMP_HEADER_SIZE);
	page->header.self = HEADER(self);
	page->header.load = HEADER(load);
	page->header.owner = HEADER(owner);
	page->header.index = HEADER(index);
	page->header.layout = HEADER(layout);
	if (UINT64_C(1) << dump_page_shift(page) < DUMP_PAGE_MIN ||
	    UINT64_C(1) << dump_page_shift(page) > DUMP_PAGE_MAX)
		return false;
	page->size = dbf_min(size, dump_page_extent(page));
	return page->header.version &&
	       page->header.self % dump_page_extent(page) == 0 &&
	       page->header.self < DUMP_NUMBER_MAX;
}

bool dbf_dump_page_has(const struct dump_page *page, const void *field,
		       size_t size)
{
	size_t offset = (size_t)((const unsigned char *)field - page->data);

	for (size_t line = offset / DBF_LINE_SIZE;
	     line * DBF_LINE_SIZE < offset + size; line++)
		if (page->lost_lines >> line & 1)
			return false;
	return true;
}

const char *dbf_dump_page_string(const struct dump_page *page,
				 const char *field, size_t size)
{
	if (!*field || !memchr(field, 0, size) ||
	    !dbf_dump_page_has(page, field, strlen(field) + 1))
		return NULL;
	return field;
}

static size_t structure_size(const struct dump_page *page)
{
	switch (page->header.kind) {
	case DBF_PAGE_ANCHOR:
		return sizeof(struct dbf_anchor_page);
	case DBF_PAGE_LOG:
		return sizeof(struct dbf_log_page);
	case DBF_PAGE_TABLE:
		return sizeof(struct dbf_table_page);
	default:
		return DUMP_HEADER_SIZE;
	}
}

/* Subtracts 1 from the 64-bit number at @p. */
static void count_down(unsigned char *p, bool big_endian)
{
	for (int i = 0; i < 8 && !p[big_endian ? 7 - i : i]--; i++)
		;
}

/*
 * Writers raise a log's counters first and seal them next, and a crash may stop
 * some in between. Then the line is put back as it was when it was last sealed.
 */
static bool undo_counts(struct dump_page *page, uint32_t line, uint32_t check)
{
	unsigned char *bytes = page->data + (size_t)line * DBF_LINE_SIZE,
		      copy[DBF_LINE_SIZE];

	for (size_t at = LOG(dropped); at < LOG(level);
	     at += sizeof(uint64_t)) {
		if (page->header.kind != DBF_PAGE_LOG ||
		    at / DBF_LINE_SIZE != line)
			continue;
		memcpy(copy, bytes, sizeof(copy));
		for (int i = 0; i < UNSEALED_MAX; i++) {
			count_down(copy + at % DBF_LINE_SIZE, page->big_endian);
			if (dbf_check_line(&page->header, line, copy) ==
			    check) {
				memcpy(bytes, copy, sizeof(copy));
				return true;
			}
		}
	}
	return false;
}

static void check_lines(struct dump_page *page)
{
	for (uint32_t line = 0; line * DBF_LINE_SIZE < structure_size(page);
	     line++) {
		size_t start = (size_t)line * DBF_LINE_SIZE,
		       at = DBF_LINE_CHECKS_AT + line * sizeof(uint32_t);

		if (at + sizeof(uint32_t) <= page->size) {
			uint32_t check =
				dbf_get32(page->data + at, page->big_endian);

			if (dbf_check_line(&page->header, line,
					   page->data + start) == check ||
			    undo_counts(page, line, check))
				continue;
		}
		page->lost_lines |= UINT64_C(1) << line;
		memset(page->data + start, 0,
		       dbf_min(DBF_LINE_SIZE, page->size - start));
	}
}

static void swap_bytes(struct dump_page *page, const struct numbers *run)
{
	for (size_t at = run->start;
	     at + run->size <= dbf_min(run->end, page->size); at += run->size)
		dbf_codec_store(page->data + at, run->size,
				dbf_get(page->data + at, run->size, true));
}

static bool is_uts_name(const char *name)
{
	if (!name)
		return false;
	while (*name >= ' ' && *name <= '~')
		name++;
	return !*name;
}

static bool accept_anchor(struct dump_page *page)
{
	struct dbf_anchor_page *anchor = page->anchor;

	if (page->header.version < 3)
		anchor->witness = 0;
	if (!dbf_dump_page_has(page, anchor, ANCHOR(stop)) ||
	    !is_uts_name(DUMP_STRING(page, anchor->release)) ||
	    !is_uts_name(DUMP_STRING(page, anchor->arch)) ||
	    !anchor->load_time || anchor->load_time > INT64_MAX)
		return false;
	if (page->header.version == 1) {
		anchor->alive_time = anchor->load_time;
		return !anchor->loads;
	}
	return anchor->nr_steps && !anchor->reserved &&
	       anchor->alive_time <= INT64_MAX &&
	       anchor->alive_monotonic <= DBF_STAMP_TIME(UINT64_MAX);
}

static bool accept_log(struct dump_page *page)
{
	struct dbf_log_page *log = page->log;

	if (page->header.version == 1) {
		log->kept_area = -1;
		log->nr_fields = 0;
	}
	return DUMP_STRING(page, log->name) && log->level >= -1 &&
	       log->level <= 6 && log->nr_areas - 1 < DBF_MAX_AREAS &&
	       log->buf_size - 1 < DBF_MAX_BUF_SIZE;
}

/* As that of a log; the dictionary's have no sizes. */
static bool accept_table(struct dump_page *page)
{
	struct dbf_table_page *table = page->table;

	if (page->header.version == 1)
		table->nr_rings = 1;
	return table->nr_rings - 1 < DBF_MAX_RINGS &&
	       table->pages_per_area <=
		       DUMP_RING_BYTES_MAX / dump_page_size(page) &&
	       (page->header.version < 3 ||
		table->check ==
			dbf_check_table(&page->header, table->pages_per_area,
					table->nr_areas, table->nr_rings));
}

/* Brings its structure up to date, and returns whether that is sound. */
static bool accept(struct dump_page *page)
{
	for (size_t i = 0; i < ARRAY_SIZE(numbers); i++)
		if (numbers[i].kind == page->header.kind &&
		    page->big_endian != DBF_HOST_IS_BIG)
			swap_bytes(page, &numbers[i]);
	if (page->header.kind == DBF_PAGE_ANCHOR)
		return accept_anchor(page);
	if (page->header.kind == DBF_PAGE_LOG)
		return accept_log(page);
	return page->header.kind == DBF_PAGE_TABLE && accept_table(page);
}

struct dump_page *dbf_dump_pages_add(struct dump_pages *pages,
				     const struct dump_page *page)
{
	struct dump_page *copy = dbf_dump_pages_find(pages, page->header.self);
	struct dbf_name *known;
	unsigned char *data;

	if (page->header.version > DUMP_NEWEST_VERSION) {
		pages->other_version = page->header.version;
		return NULL;
	}
	if (copy || page->size < structure_size(page) ||
	    (pages->only_checked && page->header.version >= 3 &&
	     !dump_page_is_checked(page) &&
	     page->header.kind != DBF_PAGE_WITNESS))
		return copy;
	known = dbf_names_add(&pages->by_address, page->header.self, "", 0);
	copy = malloc(sizeof(*copy));
	data = malloc(page->size);
	if (!known || !copy || !data ||
	    !dbf_append(pages->items, pages->count, copy)) {
		free(data);
		free(copy);
		pages->failed = true;
		return NULL;
	}
	*copy = *page;
	copy->data = memcpy(data, page->data, page->size);
	if (pages->checks_lines && dump_page_is_checked(copy) &&
	    DBF_PAGE_HAS_LINES(copy->header.kind))
		check_lines(copy);
	copy->is_sound = accept(copy);
	known->value = copy;
	return copy;
}

struct dump_page *dbf_dump_pages_find(const struct dump_pages *pages,
				      uint64_t address)
{
	const struct dbf_name *known =
		dbf_names_find(&pages->by_address, address, "", 0);

	return known ? known->value : NULL;
}

uint64_t dbf_dump_page_key(const struct dump_page *page, enum dump_key key)
{
	const struct dbf_page_header *header = &page->header;

	switch (key) {
	case DUMP_BY_INSTANCE:
		/* Thus the pages of one instance agree on these three too. */
		return (uint64_t)header->load << 24 | header->version << 16 |
		       (header->machine & ~DBF_MACHINE_REGION) << 8 |
		       page->big_endian;
	case DUMP_BY_OWNER:
		return header->owner;
	case DUMP_BY_KIND:
		return header->kind;
	case DUMP_BY_GENERATION:
		return header->generation;
	case DUMP_BY_RING:
		return DUMP_RING(DBF_LAYOUT_AREA(header->layout),
				 DBF_LAYOUT_RING(header->layout));
	default:
		return header->index;
	}
}

/* Of two pages that claim one place, the linked one comes first. */
static int compare_pages(const void *left, const void *right)
{
	const struct dump_page *a = *(struct dump_page *const *)left;
	const struct dump_page *b = *(struct dump_page *const *)right;
	int order = 0;

	for (unsigned int key = 0; key <= DUMP_BY_INDEX && !order; key++)
		order = DBF_COMPARE(dbf_dump_page_key(a, key),
				    dbf_dump_page_key(b, key));
	if (!order)
		order = b->linked - a->linked;
	return order ? order : DBF_COMPARE(a->header.self, b->header.self);
}

struct dump_span dbf_dump_pages_sort(struct dump_pages *pages)
{
	dbf_sort(pages->items, pages->count, sizeof(struct dump_page *),
		 compare_pages);
	return (struct dump_span){ pages->items, pages->count };
}

void dbf_dump_pages_free(struct dump_pages *pages)
{
	for (size_t i = 0; i < pages->count; i++) {
		free(pages->items[i]->data);
		free(pages->items[i]);
	}
	free(pages->items);
	dbf_names_free(&pages->by_address);
}

static size_t count_below(struct dump_span span, enum dump_key key,
			  uint64_t value)
{
	size_t low = 0, high = span.count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (dbf_dump_page_key(span.items[middle], key) < value)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

struct dump_span dbf_dump_span_where(struct dump_span span, enum dump_key key,
				     uint64_t value)
{
	size_t first = count_below(span, key, value);
	size_t count = count_below(span, key, value + 1) - first;

	return (struct dump_span){ count ? span.items + first : NULL, count };
}

bool dbf_dump_span_next(struct dump_span *rest, enum dump_key key,
			struct dump_span *part)
{
	if (!rest->count)
		return false;
	*part = dbf_dump_span_where(*rest, key,
				    dbf_dump_page_key(rest->items[0], key));
	rest->items += part->count;
	rest->count -= part->count;
	return true;
}
