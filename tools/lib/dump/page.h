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
#define DUMP_HEADER_SIZE sizeof(struct dbf_page_header)

struct dump_page {
	/* In the host's byte order. */
	struct dbf_page_header header;
	/* The page as it is in the dump; @size is less if the dump ends in it. */
	unsigned char *data;
	size_t size;
	/* A bit for each line that has failed its check, and now holds zeros. */
	uint64_t lost_lines;
	bool big_endian;
	/* A walk from the anchor has come by. */
	bool linked;
};

/* Starts as all zeros. */
struct dump_pages {
	struct dump_page **items;
	size_t count, room;
	struct dbf_names by_address;
	/* Of any page that was left out for its format version. */
	unsigned int other_version;
	/* The lines of an anchor or a log are checked as its page is added. */
	bool checks_lines;
	/* Pages that have no checks, though their version has, are left out. */
	bool only_checked;
};

/* A member of the page's structure; 0 beyond what the dump has of the page. */
#define DUMP_FIELD(page, type, member)                                     \
	(offsetof(type, member) + sizeof(((type *)0)->member) <=           \
			 (page)->size ?                                    \
		 DBF_GET((page)->data, type, member, (page)->big_endian) : \
		 0)
#define ANCHOR_FIELD(page, member) \
	DUMP_FIELD(page, struct dbf_anchor_page, member)
#define LOG_FIELD(page, member) DUMP_FIELD(page, struct dbf_log_page, member)
#define TABLE_FIELD(page, member) \
	DUMP_FIELD(page, struct dbf_table_page, member)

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

static inline unsigned int dump_word_size(const struct dump_page *page)
{
	return page->header.machine & DBF_MACHINE_64BIT ? 8 : 4;
}

static inline size_t dump_table_cells(const struct dump_page *table)
{
	return (dump_page_size(table) - sizeof(struct dbf_table_page)) /
	       sizeof(uint64_t);
}

/* Of a log's table. Version 1 has no count, and one ring per area. */
static inline uint64_t dump_table_rings(const struct dump_page *table)
{
	return table->header.version == 1 ? 1 : TABLE_FIELD(table, nr_rings);
}

/* Whether it lay in a reserved region, and has checks for that reason. */
static inline bool dump_page_is_checked(const struct dump_page *page)
{
	return page->header.version >= 3 &&
	       page->header.machine & DBF_MACHINE_REGION;
}

/* Whether none of @size bytes, which is not 0, lies in a lost line. */
bool dbf_dump_page_has(const struct dump_page *page, size_t offset,
		       size_t size);
#define DUMP_HAS(page, type, member)                    \
	dbf_dump_page_has(page, offsetof(type, member), \
			  sizeof(((type *)0)->member))

/* Whether the sizes in a table's page are those that the kernel wrote. */
bool dbf_dump_table_is_intact(const struct dump_page *table);

/* The bytes that a log's table has for the counters of each ring. */
static inline size_t dump_counters_size(const struct dump_page *table)
{
	return dump_table_rings(table) > 1 || dump_page_is_checked(table) ?
		       DBF_COUNTERS_STRIDE :
		       sizeof(struct dbf_ring_counters);
}

static inline bool dump_has_magic(const unsigned char *bytes)
{
	return dbf_get32(bytes, false) == DBF_PAGE_MAGIC ||
	       dbf_get32(bytes, true) == DBF_PAGE_MAGIC;
}

/* Fills @page, but for its data, if DUMP_HEADER_SIZE @bytes are a header. */
bool dbf_dump_page_decode(struct dump_page *page, const unsigned char *bytes);

/* Orders pages by instance, and gives 0 for two of the same. */
int dbf_dump_compare_instances(const struct dump_page *a,
			       const struct dump_page *b);

/* The string in a field of @size bytes, or NULL unless it has an end. */
const char *dbf_dump_page_string(const struct dump_page *page, size_t offset,
				 size_t size);

/* Whether the page's fields could be those that the kernel wrote. */
bool dbf_dump_log_is_sound(const struct dump_page *page);

/* Of a log's page. A reset may be expected to take the entries of any other. */
static inline bool dump_log_is_persistent(const struct dump_page *page)
{
	return LOG_FIELD(page, flags) & DBF_LOG_PERSISTENT;
}

/* Copies @page and its data, unless a page of that address is there. */
int dbf_dump_pages_add(struct dump_pages *pages, const struct dump_page *page,
		       struct dbf_error *err);
struct dump_page *dbf_dump_pages_find(const struct dump_pages *pages,
				      uint64_t address);

/* By instance, owner, kind, generation, ring and index. */
void dbf_dump_pages_sort(struct dump_pages *pages);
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

/* Moves the pages that agree with the first, up to @key, from @rest to @part. */
bool dbf_dump_span_next(struct dump_span *rest, enum dump_key key,
			struct dump_span *part);

/* The pages whose @key is @value. All of @span agree in the keys before it. */
struct dump_span dbf_dump_span_where(struct dump_span span, enum dump_key key,
				     uint64_t value);

#endif /* DBF_DUMP_PAGE_H */
