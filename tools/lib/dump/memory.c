// SPDX-License-Identifier: GPL-2.0-or-later
/* What all kinds of memory share: fetching pages, and VMCOREINFO. */
#define _GNU_SOURCE
#include "lib/dump/memory.h"

#include <stdlib.h>

#include "util/times.h"

/* VMCOREINFO is at most a page, and follows the notes of the CPUs. */
#define NOTES_READ 65536

struct dump_memory *dbf_dump_memory_new(struct dbf_source *source,
					struct dump_file *file,
					const struct dump_memory_ops *ops,
					size_t size, struct dbf_error *err)
{
	struct dump_memory *memory = calloc(1, size);

	if (!memory) {
		(void)dbf_fail_memory(err);
		return NULL;
	}
	memory->ops = ops;
	memory->source = source;
	memory->file = file;
	memory->nr_files = file != NULL;
	return memory;
}

void dbf_dump_memory_free(struct dump_memory *memory)
{
	if (memory && memory->ops->release)
		memory->ops->release(memory);
	free(memory);
}

bool dbf_dump_memory_is_truncated(const struct dump_memory *memory)
{
	for (size_t i = 0; i < memory->nr_files; i++)
		if (memory->file[i].truncated)
			return true;
	return false;
}

const char *dbf_dump_memory_error(const struct dump_memory *memory)
{
	for (size_t i = 0; i < memory->nr_files; i++)
		if (memory->file[i].error.code)
			return memory->file[i].error.text;
	return NULL;
}

bool dbf_dump_memory_is_whole(const struct dump_memory *memory)
{
	return !dbf_dump_memory_is_truncated(memory) &&
	       !dbf_dump_memory_error(memory) && !memory->undecodable &&
	       !memory->incomplete && !memory->misplaced;
}

int dbf_dump_memory_fetch(struct dump_memory *memory, uint64_t address,
			  size_t ahead, struct dump_pages *pages,
			  struct dbf_error *err)
{
	unsigned char *bytes = memory->buffer;
	size_t got = memory->ops->read(memory, address, bytes, ahead);
	struct dump_page page;

	if (got < DUMP_HEADER_SIZE || !dbf_dump_page_decode(&page, bytes) ||
	    (page.header.self != address && !memory->misplaced))
		return 0;
	page.data = bytes;
	page.size = dump_page_extent(&page) == ahead ?
			    got :
			    memory->ops->read(memory, address, bytes,
					      dump_page_extent(&page));
	if (page.size < DUMP_HEADER_SIZE)
		return 0;
	return dbf_dump_pages_add(pages, &page, err);
}

/* Fetches what starts in the DUMP_PAGE_MIN bytes at @address: a page, or a witness. */
static int fetch_within(struct dump_memory *memory, uint64_t address,
			struct dump_pages *pages, struct dbf_error *err)
{
	unsigned char bytes[DUMP_PAGE_MIN];
	size_t size = memory->ops->read(memory, address, bytes, sizeof(bytes));

	for (size_t at = 0; at + DUMP_HEADER_SIZE <= size;
	     at += DUMP_HEADER_SIZE)
		if (dump_has_magic(bytes + at) &&
		    dbf_dump_memory_fetch(memory, address + at,
					  DUMP_HEADER_SIZE, pages, err))
			return -1;
	return 0;
}

int dbf_dump_memory_visit(struct dump_memory *memory,
			  const struct dump_extents *ranges, uint64_t unit,
			  uint64_t step, struct dump_pages *pages,
			  struct dbf_error *err)
{
	bool slow = step < DBF_ANCHOR_ALIGN;
	uint64_t done = 0, total = 0;
	int ret = 0;

	for (size_t i = 0; i < ranges->count; i++)
		total += ranges->items[i].size * unit;
	for (size_t i = 0; i < ranges->count; i++) {
		uint64_t start = ranges->items[i].start * unit;
		uint64_t end = start + ranges->items[i].size * unit;

		for (uint64_t at = (start + step - 1) / step * step;
		     at < end && !ret; at += step) {
			if (slow)
				dbf_progress(memory->source, DUMP_SCANNING,
					     done + at - start, total);
			ret = slow ? fetch_within(memory, at, pages, err) :
				     dbf_dump_memory_fetch(memory, at,
							   DUMP_HEADER_SIZE,
							   pages, err);
		}
		done += end - start;
	}
	if (slow)
		dbf_progress(memory->source, NULL, 0, 0);
	return ret;
}

/*
 * Returns what follows @key in the first @size bytes of the buffer, or "".
 * Anything but a whole, printable line may be damage, and is not believed.
 */
static const char *find_value(struct dump_memory *memory, size_t size,
			      const char *key, char value[DBF_UTS_LEN])
{
	const char *at = memmem(memory->buffer, size, key, strlen(key));
	char end = 0;

	memory->buffer[size] = '\0';
	if (!at || sscanf(at + strlen(key), "%71[ -~]%c", value, &end) != 2 ||
	    end != '\n')
		*value = '\0';
	return value;
}

void dbf_dump_memory_read_vmcoreinfo(struct dump_memory *memory,
				     uint64_t offset, uint64_t size)
{
	size_t wanted = dump_min(size, NOTES_READ);
	size_t got = dbf_dump_file_read(memory->file, offset + size - wanted,
					memory->buffer, wanted);
	char value[DBF_UTS_LEN];
	uint64_t seconds;

	find_value(memory, got, "OSRELEASE=", memory->release);
	memory->uts_address =
		strtoull(find_value(memory, got, "SYMBOL(init_uts_ns)=", value),
			 NULL, 16);
	seconds = strtoull(find_value(memory, got, "CRASHTIME=", value), NULL,
			   10);
	if (seconds < INT64_MAX / DBF_SECOND - 1)
		memory->crash_seconds = (int64_t)seconds;
}
