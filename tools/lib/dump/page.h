/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The pages of dbf.ko that were found in a dump. */
#ifndef DBF_DUMP_PAGE_H
#define DBF_DUMP_PAGE_H

#include <uapi/dbf_format.h>

#include "lib/dump/extents.h"
#include "util/byteorder.h"
#include "util/names.h"

/* The newest memory format that can be read; so can all before it. */
#define DUMP_NEWEST_VERSION 3

#define DUMP_PAGE_MIN 4096
#define DUMP_PAGE_MAX 262144
/* The kernel counts a ring's slots, of 20 bytes or more, in 32 bits. */
#define DUMP_RING_BYTES_MAX (UINT64_C(1) << 37)
#define DUMP_HEADER_SIZE sizeof(struct dbf_page_header)

struct dump_page {
	/* In the host's byte order. */
	struct dbf_page_header header;
	/*
	 * Once it has been added, an anchor, a log or a table has all of its
	 * structure, in the host's byte order and as the newest version has it.
	 * Any other page stays as it is in the dump.
	 */
	union {
		unsigned char *data;
		struct dbf_anchor_page *anchor;
		struct dbf_log_page *log;
		struct dbf_table_page *table;
	};
	/* Less than a page if the dump ends in it. */
	size_t size;
	/* A bit for each line that has failed its check, and now holds zeros. */
	uint64_t lost_lines;
	bool big_endian;
	/* The fields of its structure could be those that the kernel wrote. */
	bool is_sound;
	/* A walk from the anchor has come by. */
	bool linked;
};

/* Starts as all zeros. */
struct dump_pages {
	struct dump_page **items;
	size_t count;
	struct dbf_names by_address;
	/* Of any page that was left out for its format version. */
	unsigned int other_version;
	/* The lines of an anchor or a log are checked as its page is added. */
	bool checks_lines;
	/* Pages that have no checks, though their version has, are left out. */
	bool only_checked;
	/* Memory has run out. */
	bool failed;
};

static inline unsigned int dump_page_shift(const struct dump_page *page)
{
	return DBF_MACHINE_PAGE_SHIFT(page->header.machine);
}

static inline size_t dump_page_size(const struct dump_page *page)
{
	return (size_t)1 << dump_page_shift(page);
}

/* How many bytes belong to the header. */
static inline size_t dump_page_extent(const struct dump_page *page)
{
	return page->header.kind == DBF_PAGE_WITNESS ? DUMP_HEADER_SIZE :
						       dump_page_size(page);
}

/* Of those that the dump has. */
static inline size_t dump_table_cells(const struct dump_page *table)
{
	return (table->size - sizeof(struct dbf_table_page)) / sizeof(uint64_t);
}

/* Whether it lay in a reserved region, and has checks for that reason. */
static inline bool dump_page_is_checked(const struct dump_page *page)
{
	return page->header.version >= 3 &&
	       page->header.machine & DBF_MACHINE_REGION;
}

/* Whether none of the @size bytes of a @field, at least 1, lies in a lost line. */
bool dbf_dump_page_has(const struct dump_page *page, const void *field,
		       size_t size);
#define DUMP_HAS(page, field) dbf_dump_page_has(page, &(field), sizeof(field))

/* The string in a @field of @size bytes, or NULL if it is empty or has no end. */
const char *dbf_dump_page_string(const struct dump_page *page,
				 const char *field, size_t size);
#define DUMP_STRING(page, field) \
	dbf_dump_page_string(page, field, sizeof(field))

/* The cells that a log's table has for the counters of each ring. */
static inline size_t dump_counter_cells(const struct dump_page *table)
{
	return table->table->nr_rings > 1 || dump_page_is_checked(table) ?
		       DBF_COUNTERS_STRIDE / sizeof(uint64_t) :
		       sizeof(struct dbf_ring_counters) / sizeof(uint64_t);
}

static inline bool dump_has_magic(const unsigned char *bytes)
{
	return dbf_get32(bytes, false) == DBF_PAGE_MAGIC ||
	       dbf_get32(bytes, true) == DBF_PAGE_MAGIC;
}

/* Fills @page, with @bytes for its data, if those start with a header. */
bool dbf_dump_page_decode(struct dump_page *page, unsigned char *bytes,
			  size_t size);

/* Returns the copy of @page or an earlier one of its address; NULL if it is left out. */
struct dump_page *dbf_dump_pages_add(struct dump_pages *pages,
				     const struct dump_page *page);
struct dump_page *dbf_dump_pages_find(const struct dump_pages *pages,
				      uint64_t address);
void dbf_dump_pages_free(struct dump_pages *pages);

/* Neighbours among sorted pages. */
struct dump_span {
	struct dump_page **items;
	size_t count;
};

#define DUMP_RING(area, ring) ((area) * DBF_MAX_RINGS + (ring))

enum dump_key {
	DUMP_BY_INSTANCE,
	DUMP_BY_OWNER,
	DUMP_BY_KIND,
	DUMP_BY_GENERATION,
	DUMP_BY_RING, /* as DUMP_RING() */
	DUMP_BY_INDEX,
};

uint64_t dbf_dump_page_key(const struct dump_page *page, enum dump_key key);

/* By all keys in turn. The span lasts until a page is added. */
struct dump_span dbf_dump_pages_sort(struct dump_pages *pages);

/* Moves the pages whose @key is that of the first from @rest to @part. */
bool dbf_dump_span_next(struct dump_span *rest, enum dump_key key,
			struct dump_span *part);

/* The pages whose @key is @value. All of @span agree in the keys before it. */
struct dump_span dbf_dump_span_where(struct dump_span span, enum dump_key key,
				     uint64_t value);

/* The first of those, or NULL. */
static inline struct dump_page *
dump_span_find(struct dump_span span, enum dump_key key, uint64_t value)
{
	span = dbf_dump_span_where(span, key, value);
	return span.count ? span.items[0] : NULL;
}

#endif /* DBF_DUMP_PAGE_H */
