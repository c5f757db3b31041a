// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Finding pages without a link to them.
 *
 * A page is genuine if it lies at the address that it names. Where the file
 * gives no address (raw memory, an ELF file whose headers are overwritten), the
 * page's shift must be that of a usual layout. As a last resort, a shift that
 * most pages share is believed; the copies in a page cache are scattered and
 * share none.
 */
#include <stdlib.h>

#include "lib/dump/memory.h"

#define CHUNK ((size_t)1 << 20)
/* Of the segments in an ELF file. */
#define FILE_ALIGN 4
/* No instance has fewer pages: an anchor, a log, its table and its entries. */
#define QUORUM 4

struct scan {
	struct dump_memory *memory;
	/* Pages whose shift fits no usual layout, by that; and a count for each. */
	struct dbf_names strays, votes;
	uint64_t stray_bytes;
	/* Where the last genuine page ends. */
	uint64_t taken_to;
	/* For the progress. */
	uint64_t done, total;
	unsigned char *bytes;
};

/* Raw memory has no recorded size, but in a usual layout it has whole pages. */
static void check_size(struct dump_memory *memory)
{
	if (memory->end > memory->file.size ||
	    (memory->raw && memory->has_usual_shift &&
	     memory->file.size % DUMP_PAGE_MIN))
		memory->flaws.truncated = true;
}

/* Whether the @page at @offset lies at the address that it names. */
static bool is_genuine(struct dump_memory *memory, const struct dump_page *page,
		       uint64_t offset)
{
	uint64_t address;

	if (memory->misplaced && memory->scanned)
		return (page->header.self - offset) % DUMP_PAGE_MIN == 0;
	if (dbf_dump_extents_map(&memory->addresses, offset, &address))
		return address == page->header.self;
	if (!dump_fits_raw(page->header.self, offset))
		return false;
	memory->has_usual_shift = true;
	memory->shift = page->header.self - offset;
	return true;
}

static void probe_at(struct dump_memory *memory, uint64_t offset)
{
	size_t size = dbf_dump_file_read(&memory->file, offset, memory->buffer,
					 DUMP_HEADER_SIZE);
	struct dump_page page;

	if (!dbf_dump_page_decode(&page, memory->buffer, size) ||
	    !is_genuine(memory, &page, offset))
		return;
	page.size = dbf_dump_file_read(&memory->file, offset, memory->buffer,
				       dump_page_extent(&page));
	dbf_dump_pages_add(&memory->pages, &page);
}

void dbf_dump_probe(struct dump_memory *memory)
{
	const struct dump_file *file = &memory->file;
	struct dump_extent all = { .size = file->size };
	struct dump_extents whole = { .items = &all, .count = 1 };
	const struct dump_extents *segments = memory->raw ? &whole :
							    &memory->addresses;
	/* The holes of a flattened file can be of any size, and could take days. */
	uint64_t budget = file->flattened ? file->in->size / DUMP_HEADER_SIZE :
					    UINT64_MAX;

	if (memory->anchor) {
		dbf_dump_fetch(memory, memory->anchor);
		return;
	}
	for (size_t i = 0; i < segments->count; i++) {
		const struct dump_extent *segment = &segments->items[i];

		for (uint64_t at = -segment->target % DBF_ANCHOR_ALIGN;
		     at < segment->size && budget;
		     at += DBF_ANCHOR_ALIGN, budget--)
			probe_at(memory, segment->start + at);
	}
	check_size(memory);
}

static void add_stray(struct scan *scan, const struct dump_page *page,
		      uint64_t offset)
{
	struct dbf_source *source = scan->memory->source;
	uint64_t shift = page->header.self - offset;

	/* Headers packed into each other must not multiply the file's size. */
	if (scan->stray_bytes > offset)
		return;
	scan->stray_bytes += page->size;
	dbf_intern(source, &scan->votes, shift, "")->count++;
	dbf_index_of(source, &scan->strays, shift, (const char *)page->data,
		     page->size);
}

/* RAM comes in a few pieces, so up to four shifts can win. */
static void adopt_strays(struct scan *scan)
{
	uint64_t quorum = dbf_max(QUORUM, scan->strays.count / 4);
	struct dump_memory *memory = scan->memory;
	bool adopted = false;

	for (size_t i = 0; i < scan->strays.count && !memory->has_usual_shift;
	     i++) {
		const struct dbf_name *stray = &scan->strays.items[i];
		struct dump_page page;

		if (dbf_intern(memory->source, &scan->votes, stray->number, "")
			    ->count < quorum)
			continue;
		dbf_dump_page_decode(&page, (unsigned char *)stray->text,
				     stray->size);
		dbf_dump_pages_add(&memory->pages, &page);
		memory->shift = stray->number;
		adopted = true;
	}
	if (adopted)
		dbf_damage(
			memory->source,
			"the dump's headers are missing or unknown, so its addresses were guessed from the logs' pages");
}

static void consider(struct scan *scan, unsigned char *bytes, size_t size,
		     uint64_t offset)
{
	struct dump_memory *memory = scan->memory;
	struct dump_page page;
	uint64_t address;

	if (offset < scan->taken_to ||
	    !dbf_dump_page_decode(&page, bytes, size))
		return;
	if (is_genuine(memory, &page, offset)) {
		scan->taken_to = offset + page.size;
		dbf_dump_pages_add(&memory->pages, &page);
	} else if (!memory->misplaced &&
		   !dbf_dump_extents_map(&memory->addresses, offset,
					 &address)) {
		add_stray(scan, &page, offset);
	}
}

/* Whether 256 bytes may hold a magic. It has no branch, so compilers vectorise it. */
static bool block_has_magic(const unsigned char *bytes)
{
	uint32_t words[64], hits = 0;

	memcpy(words, bytes, sizeof(words));
	for (size_t i = 0; i < ARRAY_SIZE(words); i++)
		hits |= (words[i] == DBF_PAGE_MAGIC) |
			(words[i] == __builtin_bswap32(DBF_PAGE_MAGIC));
	return hits;
}

/* Looks at the pages that start in the first @starts of @size bytes from @offset. */
static void scan_bytes(struct scan *scan, size_t starts, size_t size,
		       uint64_t offset)
{
	for (size_t block = 0; block < starts; block += 256) {
		if (block + 256 <= size &&
		    !block_has_magic(scan->bytes + block))
			continue;
		for (size_t at = block; at < dbf_min(block + 256, size);
		     at += FILE_ALIGN)
			consider(scan, scan->bytes + at, size - at,
				 offset + at);
	}
}

/* Scans from @offset to @end, or as far as the file can be read, and returns that. */
static uint64_t scan_on(struct scan *scan, uint64_t offset, uint64_t end)
{
	size_t size = 0;

	for (offset += -offset % FILE_ALIGN; offset < end; offset += CHUNK) {
		dbf_progress(scan->memory->source, "scanning for logs",
			     scan->done + offset, scan->total);
		size += dbf_dump_file_read(
			&scan->memory->file, offset + size, scan->bytes + size,
			dbf_min(CHUNK + DUMP_PAGE_MAX, end - offset) - size);
		if (size < CHUNK + DUMP_PAGE_MAX)
			break;
		scan_bytes(scan, CHUNK, size, offset);
		memcpy(scan->bytes, scan->bytes + CHUNK, DUMP_PAGE_MAX);
		size = DUMP_PAGE_MAX;
	}
	scan_bytes(scan, size, size, offset);
	return offset + size;
}

/* Of the holes between @ranges, only the first @slack bytes are read. */
static void scan_ranges(struct scan *scan, const struct dump_extents *ranges,
			size_t slack)
{
	for (size_t i = 0; i < ranges->count; i++)
		scan->total += ranges->items[i].size;
	for (size_t i = 0; i < ranges->count;) {
		uint64_t at = ranges->items[i].start, end = at;

		scan->done -= at;
		for (; i < ranges->count && ranges->items[i].start <= end; i++)
			end = ranges->items[i].start + ranges->items[i].size +
			      slack;
		end = dbf_min(end, scan->memory->file.size);
		/* It goes on behind what cannot be read, such as a bad block. */
		while (at < end)
			at = (scan_on(scan, at, end) | (DUMP_PAGE_MIN - 1)) + 1;
		scan->done += end;
	}
}

void dbf_dump_scan(struct dump_memory *memory)
{
	struct dump_file *file = &memory->file;
	struct scan scan = { .memory = memory };
	struct dump_extent all = { .size = file->size };
	struct dump_extents whole = { .items = &all, .count = 1 };

	memory->scanned = true;
	if (memory->misplaced) {
		dbf_damage(
			memory->source,
			"the dump's bitmap is damaged, so each page's address was taken from the page itself");
		all.size = file->size = memory->end = memory->misplaced;
		memory->offsets.count = 0;
	}
	/* Some CPUs copy several times slower to a little past a page's start. */
	scan.bytes = aligned_alloc(DUMP_PAGE_MIN, CHUNK + DUMP_PAGE_MAX);
	if (!scan.bytes)
		memory->pages.failed = true;
	else if (file->stream)
		scan_on(&scan, file->size, UINT64_MAX);
	else if (file->flattened)
		scan_ranges(&scan, &file->parts, DUMP_PAGE_MIN);
	else
		scan_ranges(&scan, memory->sparse ? &memory->addresses : &whole,
			    0);
	dbf_progress(memory->source, NULL, 0, 0);
	adopt_strays(&scan);
	/* The size of a stream is known only now. */
	check_size(memory);
	dbf_names_free(&scan.strays);
	dbf_names_free(&scan.votes);
	free(scan.bytes);
}
