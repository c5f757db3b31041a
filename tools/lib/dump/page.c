// SPDX-License-Identifier: GPL-2.0-or-later
/* The pages of dbf.ko that were found in a dump. */
#include "lib/dump/page.h"

#include <stdlib.h>

#include "util/buf.h"

/* How many writers may have been stopped between a count and its seal. */
#define UNSEALED_MAX 256

#define HEADER_FIELD(member) \
	DBF_GET(bytes, struct dbf_page_header, member, big_endian)

bool dbf_dump_page_decode(struct dump_page *page, const unsigned char *bytes)
{
	bool big_endian = dbf_get32(bytes, true) == DBF_PAGE_MAGIC;
	uint64_t size;

	if (!dump_has_magic(bytes))
		return false;
	*page = (struct dump_page){ .big_endian = big_endian };
	page->header = (struct dbf_page_header){
		.magic = DBF_PAGE_MAGIC,
		.version = HEADER_FIELD(version),
		.kind = HEADER_FIELD(kind),
		.machine = HEADER_FIELD(machine),
		.generation = HEADER_FIELD(generation),
		.self = HEADER_FIELD(self),
		.load = HEADER_FIELD(load),
		.owner = HEADER_FIELD(owner),
		.index = HEADER_FIELD(index),
		.layout = HEADER_FIELD(layout),
	};
	size = UINT64_C(1) << dump_page_shift(page);
	return page->header.version && size >= DUMP_PAGE_MIN &&
	       size <= DUMP_PAGE_MAX &&
	       page->header.self % dump_page_extent(page) == 0 &&
	       page->header.self < DUMP_NUMBER_MAX;
}

bool dbf_dump_page_has(const struct dump_page *page, size_t offset, size_t size)
{
	for (size_t at = offset - offset % DBF_LINE_SIZE; at < offset + size;
	     at += DBF_LINE_SIZE)
		if (page->lost_lines >> at / DBF_LINE_SIZE & 1)
			return false;
	return true;
}

const char *dbf_dump_page_string(const struct dump_page *page, size_t offset,
				 size_t size)
{
	const char *start = (const char *)page->data + offset;

	if (offset + size > page->size || !memchr(start, 0, size) ||
	    !dbf_dump_page_has(page, offset, strlen(start) + 1))
		return NULL;
	return start;
}

bool dbf_dump_table_is_intact(const struct dump_page *table)
{
	return table->header.version < 3 ||
	       TABLE_FIELD(table, check) ==
		       dbf_check_table(&table->header,
				       (uint32_t)TABLE_FIELD(table,
							     pages_per_area),
				       (uint32_t)TABLE_FIELD(table, nr_areas),
				       (uint32_t)TABLE_FIELD(table, nr_rings));
}

bool dbf_dump_log_is_sound(const struct dump_page *page)
{
	const char *name = dbf_dump_page_string(
		page, offsetof(struct dbf_log_page, name), DBF_NAME_LEN);
	int32_t level = (int32_t)LOG_FIELD(page, level);
	size_t size = page->header.version == 1 ?
			      offsetof(struct dbf_log_page, kept_area) :
			      sizeof(struct dbf_log_page);

	return page->size >= size && name && *name && level >= -1 &&
	       level <= 6 && LOG_FIELD(page, nr_areas) - 1 < DBF_MAX_AREAS &&
	       LOG_FIELD(page, buf_size) - 1 < DBF_MAX_BUF_SIZE;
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

	for (size_t at = offsetof(struct dbf_log_page, dropped);
	     at <= offsetof(struct dbf_log_page, unknown_callers);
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
	size_t size = page->header.kind == DBF_PAGE_LOG ?
			      sizeof(struct dbf_log_page) :
			      sizeof(struct dbf_anchor_page);

	for (uint32_t line = 0;
	     line * DBF_LINE_SIZE < dump_min(size, page->size); line++) {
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
		       dump_min(DBF_LINE_SIZE, page->size - start));
	}
}

static struct dump_page *copy_page(const struct dump_page *page)
{
	struct dump_page *copy = malloc(sizeof(*copy));

	if (!copy)
		return NULL;
	*copy = *page;
	copy->data = malloc(page->size);
	if (!copy->data) {
		free(copy);
		return NULL;
	}
	memcpy(copy->data, page->data, page->size);
	return copy;
}

int dbf_dump_pages_add(struct dump_pages *pages, const struct dump_page *page,
		       struct dbf_error *err)
{
	struct dump_page *copy;
	long index;

	if (page->header.version > DUMP_NEWEST_VERSION) {
		pages->other_version = page->header.version;
		return 0;
	}
	if (pages->only_checked && page->header.version >= 3 &&
	    !dump_page_is_checked(page) &&
	    page->header.kind != DBF_PAGE_WITNESS)
		return 0;
	index = dbf_names_add(&pages->by_address, page->header.self, "", 0);
	if (index < 0)
		return dbf_fail_memory(err);
	if (pages->by_address.items[index].value)
		return 0;
	copy = copy_page(page);
	if (!copy ||
	    !dbf_append(pages->items, pages->count, pages->room, copy)) {
		free(copy ? copy->data : NULL);
		free(copy);
		return dbf_fail_memory(err);
	}
	if (pages->checks_lines && dump_page_is_checked(copy) &&
	    DBF_PAGE_HAS_LINES(copy->header.kind))
		check_lines(copy);
	pages->by_address.items[index].value = copy;
	return 0;
}

struct dump_page *dbf_dump_pages_find(const struct dump_pages *pages,
				      uint64_t address)
{
	long index = dbf_names_find(&pages->by_address, address, "", 0);

	return index < 0 ? NULL : pages->by_address.items[index].value;
}

static uint64_t key_of(const struct dump_page *page, enum dump_key key)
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

static int compare_up_to(const struct dump_page *a, const struct dump_page *b,
			 enum dump_key last)
{
	int order = 0;

	for (unsigned int key = 0; key <= last && !order; key++)
		order = dump_order(key_of(a, key), key_of(b, key));
	return order;
}

int dbf_dump_compare_instances(const struct dump_page *a,
			       const struct dump_page *b)
{
	return compare_up_to(a, b, DUMP_BY_INSTANCE);
}

/* Of two pages that claim one place, the linked one comes first. */
static int compare_pages(const void *left, const void *right)
{
	const struct dump_page *a = *(struct dump_page *const *)left;
	const struct dump_page *b = *(struct dump_page *const *)right;
	int order = compare_up_to(a, b, DUMP_BY_INDEX);

	if (!order)
		order = b->linked - a->linked;
	return order ? order : dump_order(a->header.self, b->header.self);
}

void dbf_dump_pages_sort(struct dump_pages *pages)
{
	if (pages->count)
		qsort(pages->items, pages->count, sizeof(struct dump_page *),
		      compare_pages);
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

bool dbf_dump_span_next(struct dump_span *rest, enum dump_key key,
			struct dump_span *part)
{
	size_t count = 1;

	if (!rest->count)
		return false;
	while (count < rest->count &&
	       !compare_up_to(rest->items[0], rest->items[count], key))
		count++;
	*part = (struct dump_span){ rest->items, count };
	rest->items += count;
	rest->count -= count;
	return true;
}

static size_t count_below(struct dump_span span, enum dump_key key,
			  uint64_t value)
{
	size_t low = 0, high = span.count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (key_of(span.items[middle], key) < value)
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
