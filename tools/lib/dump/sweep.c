// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Finding pages in a file that holds memory as it is, in one pass.
 *
 * A page is genuine if it lies at the address that it names. Where the file
 * gives no address (raw memory, an ELF file whose headers are overwritten), the
 * page's "shift", its address less its offset, must be that of a usual layout.
 * As a last resort, a shift that most pages share is believed; the copies in a
 * page cache are scattered and share none.
 */
#include "lib/dump/sweep.h"

#include <stdlib.h>

#define CHUNK ((size_t)1 << 20)
/* Of the segments in an ELF file. */
#define FILE_ALIGN 4
/* No instance has fewer pages: an anchor, a log, its table and its entries. */
#define QUORUM 4

struct stray {
	struct dump_page page;
	uint64_t shift;
};

struct sweep {
	struct dump_memory *memory;
	const struct dump_extents *addresses;
	struct dump_pages *pages;
	/* Pages without an address, whose shift fits no usual layout. */
	struct stray *strays;
	size_t nr_strays, strays_room;
	uint64_t stray_bytes;
	/* Where the last genuine page ends. */
	uint64_t taken_to;
	uint64_t shift;
	bool found_raw;
};

static int add_stray(struct sweep *sweep, const struct dump_page *page,
		     uint64_t offset, struct dbf_error *err)
{
	struct stray stray = { *page, page->header.self - offset };

	/* Headers packed into each other must not multiply the file's size. */
	if (sweep->stray_bytes > offset)
		return 0;
	stray.page.data = malloc(page->size);
	if (!stray.page.data || !dbf_append(sweep->strays, sweep->nr_strays,
					    sweep->strays_room, stray)) {
		free(stray.page.data);
		return dbf_fail_memory(err);
	}
	memcpy(stray.page.data, page->data, page->size);
	sweep->stray_bytes += page->size;
	return 0;
}

static int consider(struct sweep *sweep, unsigned char *bytes, size_t size,
		    uint64_t offset, struct dbf_error *err)
{
	struct dump_page page;
	uint64_t address;

	if (offset < sweep->taken_to || !dbf_dump_page_decode(&page, bytes))
		return 0;
	page.data = bytes;
	page.size = dump_min(size, dump_page_extent(&page));

	if (dbf_dump_extents_map(sweep->addresses, offset, &address)) {
		if (address != page.header.self)
			return 0;
	} else if (dump_fits_raw(page.header.self, offset)) {
		sweep->found_raw = true;
		sweep->shift = page.header.self - offset;
	} else {
		return add_stray(sweep, &page, offset, err);
	}
	sweep->taken_to = offset + page.size;
	return dbf_dump_pages_add(sweep->pages, &page, err);
}

/* Returns the offset of the first magic from @at on, or at least @end. */
static size_t find_magic(const unsigned char *bytes, size_t at, size_t end)
{
	const uint32_t magic = DBF_PAGE_MAGIC;
	uint32_t little = dbf_get32((const unsigned char *)&magic, false);
	uint32_t big = dbf_get32((const unsigned char *)&magic, true);

	/* Whole blocks without a branch, which compilers vectorise. */
	while (at + 256 <= end) {
		uint32_t words[64], hits = 0;

		memcpy(words, bytes + at, sizeof(words));
		for (size_t i = 0; i < ARRAY_SIZE(words); i++)
			hits |= (words[i] == little) | (words[i] == big);
		if (hits)
			break;
		at += sizeof(words);
	}
	while (at < end && !dump_has_magic(bytes + at))
		at += FILE_ALIGN;
	return at;
}

/* Looks at the pages that start in the first @starts of @size @bytes. */
static int sweep_bytes(struct sweep *sweep, unsigned char *bytes, size_t starts,
		       size_t size, uint64_t offset, struct dbf_error *err)
{
	size_t end, at = 0;

	if (size < DUMP_HEADER_SIZE)
		return 0;
	end = dump_min(starts, size - DUMP_HEADER_SIZE + 1);
	for (; (at = find_magic(bytes, at, end)) < end; at += FILE_ALIGN)
		if (consider(sweep, bytes + at, size - at, offset + at, err))
			return -1;
	return 0;
}

/* Sweeps from @offset to @end, or as far as the file can be read. */
static int sweep_range(struct sweep *sweep, unsigned char *bytes,
		       uint64_t *offset, uint64_t end, struct dbf_error *err)
{
	struct dump_file *file = sweep->memory->file;
	size_t size = 0;

	for (;;) {
		uint64_t from = *offset + size;

		dbf_progress(file->source, DUMP_SCANNING, from,
			     file->stream ? 0 : file->size);
		size += dbf_dump_file_read(
			file, from, bytes + size,
			dump_min(CHUNK + DUMP_PAGE_MAX - size, end - from));
		if (size < CHUNK + DUMP_PAGE_MAX)
			break;
		if (sweep_bytes(sweep, bytes, CHUNK, size, *offset, err))
			return -1;
		memcpy(bytes, bytes + CHUNK, DUMP_PAGE_MAX);
		size = DUMP_PAGE_MAX;
		*offset += CHUNK;
	}
	*offset += size;
	return sweep_bytes(sweep, bytes, size, size, *offset - size, err);
}

static uint64_t aligned(uint64_t offset)
{
	return (offset + FILE_ALIGN - 1) / FILE_ALIGN * FILE_ALIGN;
}

/* Goes on behind what cannot be read, such as a bad block. */
static int sweep_past_errors(struct sweep *sweep, unsigned char *bytes,
			     uint64_t offset, uint64_t end,
			     struct dbf_error *err)
{
	for (offset = aligned(offset); offset < end;
	     offset = (offset / DUMP_PAGE_MIN + 1) * DUMP_PAGE_MIN)
		if (sweep_range(sweep, bytes, &offset, end, err))
			return -1;
	return 0;
}

/* The holes of a flattened file can be of any size, so long ones are left out. */
static int sweep_parts(struct sweep *sweep, unsigned char *bytes,
		       const struct dump_extents *parts, struct dbf_error *err)
{
	for (size_t i = 0; i < parts->count;) {
		uint64_t start = parts->items[i].start, end = start;

		for (; i < parts->count && parts->items[i].start <= end; i++)
			end = parts->items[i].start + parts->items[i].size +
			      DUMP_PAGE_MIN;
		end = dump_min(end, sweep->memory->file->size);
		if (sweep_past_errors(sweep, bytes, start, end, err))
			return -1;
	}
	return 0;
}

static int sweep_file(struct sweep *sweep, unsigned char *bytes,
		      struct dbf_error *err)
{
	struct dump_file *file = sweep->memory->file;
	uint64_t offset = aligned(file->size);

	if (file->stream)
		return sweep_range(sweep, bytes, &offset, UINT64_MAX, err);
	if (file->flattened)
		return sweep_parts(sweep, bytes, &file->parts, err);
	return sweep_past_errors(sweep, bytes, 0, file->size, err);
}

static int compare_shifts(const void *a, const void *b)
{
	return dump_order(((const struct stray *)a)->shift,
			  ((const struct stray *)b)->shift);
}

/* RAM comes in a few pieces, so up to four shifts can win. */
static int adopt_strays(struct sweep *sweep, struct dbf_error *err)
{
	struct stray *strays = sweep->strays;
	size_t count = sweep->nr_strays, end;
	bool adopted = false;

	if (sweep->found_raw || count < QUORUM)
		return 0;
	qsort(strays, count, sizeof(*strays), compare_shifts);
	for (size_t i = 0; i < count; i = end) {
		for (end = i + 1; end < count; end++)
			if (strays[end].shift != strays[i].shift)
				break;
		if (end - i < QUORUM || end - i < count / 4)
			continue;
		sweep->shift = strays[i].shift;
		for (adopted = true; i < end; i++)
			if (dbf_dump_pages_add(sweep->pages, &strays[i].page,
					       err))
				return -1;
	}
	if (adopted)
		dbf_damage(
			sweep->memory->source,
			"the dump's headers are missing or unknown, so its addresses were guessed from the logs' pages");
	return 0;
}

int dbf_dump_sweep(struct dump_memory *memory,
		   const struct dump_extents *addresses, uint64_t *shift,
		   struct dump_pages *pages, struct dbf_error *err)
{
	struct sweep sweep = {
		.memory = memory,
		.addresses = addresses,
		.pages = pages,
		.shift = *shift,
	};
	unsigned char *bytes = malloc(CHUNK + DUMP_PAGE_MAX);
	int ret = bytes ? sweep_file(&sweep, bytes, err) : dbf_fail_memory(err);

	dbf_progress(memory->source, NULL, 0, 0);
	if (!ret)
		ret = adopt_strays(&sweep, err);
	for (size_t i = 0; i < sweep.nr_strays; i++)
		free(sweep.strays[i].page.data);
	free(sweep.strays);
	free(bytes);
	*shift = sweep.shift;
	return ret;
}
