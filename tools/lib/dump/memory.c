// SPDX-License-Identifier: GPL-2.0-or-later
/* What all kinds of memory share: fetching pages, and the kernel's release. */
#include "lib/dump/memory.h"

#include <stdlib.h>

#define RELEASE_KEY "OSRELEASE="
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
	page.size = dump_page_size(&page) == ahead ?
			    got :
			    memory->ops->read(memory, address, bytes,
					      dump_page_size(&page));
	if (page.size < DUMP_HEADER_SIZE)
		return 0;
	return dbf_dump_pages_add(pages, &page, err);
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
			ret = dbf_dump_memory_fetch(
				memory, at, DUMP_HEADER_SIZE, pages, err);
		}
		done += end - start;
	}
	if (slow)
		dbf_progress(memory->source, NULL, 0, 0);
	return ret;
}

/* Anything but a whole, printable line may be damage, and is not believed. */
static void take_release(struct dump_memory *memory, const unsigned char *value,
			 size_t room)
{
	size_t size = 0;

	room = dump_min(room, sizeof(memory->release));
	while (size < room && value[size] >= ' ' && value[size] <= '~')
		size++;
	if (size < room && value[size] == '\n') {
		memcpy(memory->release, value, size);
		memory->release[size] = '\0';
	}
}

void dbf_dump_memory_read_release(struct dump_memory *memory, uint64_t offset,
				  uint64_t size)
{
	size_t key = strlen(RELEASE_KEY), wanted = dump_min(size, NOTES_READ);
	size_t got = dbf_dump_file_read(memory->file, offset + size - wanted,
					memory->buffer, wanted);

	for (size_t i = 0; i + key < got; i++) {
		if (!memcmp(memory->buffer + i, RELEASE_KEY, key)) {
			take_release(memory, memory->buffer + i + key,
				     got - i - key);
			return;
		}
	}
}
