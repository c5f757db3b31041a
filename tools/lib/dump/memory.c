// SPDX-License-Identifier: GPL-2.0-or-later
/* The physical memory of a crashed machine, whatever holds it. */
#define _GNU_SOURCE
#include "lib/dump/memory.h"

#include <stdlib.h>

#include "util/times.h"

/* VMCOREINFO is at most a page, and follows the notes of the CPUs. */
#define NOTES_READ 65536

void dbf_dump_add_segment(struct dump_memory *memory, uint64_t address,
			  uint64_t size, uint64_t offset)
{
	const struct dump_file *file = &memory->file;

	memory->end = dbf_max(memory->end, offset + size);
	/* Another segment may have what the file lacks of this one. */
	if (!file->stream)
		size = dbf_min(size, file->size - dbf_min(file->size, offset));
	dbf_dump_extents_add(&memory->offsets, address, size, offset);
	dbf_dump_extents_add(&memory->addresses, offset, size, address);
}

size_t dbf_dump_read(struct dump_memory *memory, uint64_t address, void *to,
		     size_t size)
{
	size_t done = 0, step = 1;

	if (memory->raw)
		return dbf_raw_read(memory, address, to, size);
	for (; done < size && step; done += step) {
		uint64_t offset = 0;
		uint64_t left = dbf_dump_extents_map(&memory->offsets,
						     address + done, &offset);

		step = dbf_dump_file_read(&memory->file, offset,
					  (char *)to + done,
					  dbf_min(size - done, left));
	}
	return done;
}

struct dump_page *dbf_dump_fetch(struct dump_memory *memory, uint64_t address)
{
	struct dump_page page, *known;
	unsigned char *bytes = memory->buffer;
	size_t size;

	if (!address || address % DUMP_HEADER_SIZE ||
	    address >= DUMP_NUMBER_MAX)
		return NULL;
	known = dbf_dump_pages_find(&memory->pages, address);
	if (known)
		return known;
	size = dbf_dump_read(memory, address, bytes, DUMP_HEADER_SIZE);
	if (!dbf_dump_page_decode(&page, bytes, size) ||
	    page.header.self != address)
		return NULL;
	page.size =
		dbf_dump_read(memory, address, bytes, dump_page_extent(&page));
	return dbf_dump_pages_add(&memory->pages, &page);
}

const char *dbf_dump_flaw(const struct dump_memory *memory)
{
	const struct dump_flaws *flaws = &memory->flaws;

	if (flaws->undecodable)
		return flaws->undecodable;
	if (flaws->incomplete)
		return flaws->incomplete;
	return flaws->error.code ? flaws->error.text : NULL;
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

void dbf_dump_read_vmcoreinfo(struct dump_memory *memory, uint64_t offset,
			      uint64_t size)
{
	size_t wanted = dbf_min(size, NOTES_READ);
	size_t got = dbf_dump_file_read(&memory->file, offset + size - wanted,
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
