// SPDX-License-Identifier: GPL-2.0-or-later
/* Raw memory: RAM and nothing else, from an address that is not recorded. */
#include <unistd.h>

#include "lib/dump/dump.h"
#include "lib/dump/sweep.h"

struct raw {
	struct dump_memory memory;
	/* Address less offset, of the page that was last found. */
	uint64_t shift;
};

/* A flattened file can claim any size, so it is left to the sweep. */
static uint64_t size_to_search(const struct dump_file *file)
{
	return file->flattened ? 0 : file->size;
}

static bool header_at(struct dump_file *file, uint64_t offset,
		      struct dump_page *page)
{
	unsigned char bytes[DUMP_HEADER_SIZE];

	return dbf_dump_file_read(file, offset, bytes, sizeof(bytes)) ==
		       sizeof(bytes) &&
	       dbf_dump_page_decode(page, bytes);
}

static bool lies_at(struct dump_file *file, uint64_t address, uint64_t offset)
{
	struct dump_page page;

	return header_at(file, offset, &page) && page.header.self == address;
}

/* Holes give each piece of RAM a shift of its own. */
static void find_shift(struct raw *raw, uint64_t address)
{
	struct dump_file *file = raw->memory.file;

	if (lies_at(file, address, address - raw->shift))
		return;
	for (uint64_t offset = address % DUMP_RAM_ALIGN;
	     offset <= address && offset < size_to_search(file);
	     offset += DUMP_RAM_ALIGN) {
		if (lies_at(file, address, offset)) {
			raw->shift = address - offset;
			return;
		}
	}
}

static size_t raw_read(struct dump_memory *memory, uint64_t address, void *to,
		       size_t size)
{
	struct raw *raw = (struct raw *)memory;

	find_shift(raw, address);
	/* Its size is recorded nowhere, but a link shows that RAM went on. */
	if (address - raw->shift >= memory->file->size &&
	    address - raw->shift < UINT64_C(1) << 44)
		memory->file->truncated = true;
	return dbf_dump_file_read(memory->file, address - raw->shift, to, size);
}

static void check_size(struct dump_file *file)
{
	if (file->size % DUMP_PAGE_MIN)
		file->truncated = true;
}

bool dbf_raw_has_anchor(const struct dbf_input *in)
{
	unsigned char bytes[DUMP_HEADER_SIZE];
	struct dump_page page;

	for (uint64_t at = 0; in->fd >= 0 && at < in->size;
	     at += DBF_ANCHOR_ALIGN)
		if (pread(in->fd, bytes, sizeof(bytes), (off_t)at) ==
			    sizeof(bytes) &&
		    dbf_dump_page_decode(&page, bytes) &&
		    dump_fits_raw(page.header.self, at))
			return true;
	return false;
}

static int raw_probe(struct dump_memory *memory, struct dump_pages *pages,
		     struct dbf_error *err)
{
	struct dump_file *file = memory->file;
	struct dump_page page;

	for (uint64_t at = 0; at < size_to_search(file);
	     at += DBF_ANCHOR_ALIGN) {
		if (!header_at(file, at, &page) ||
		    !dump_fits_raw(page.header.self, at))
			continue;
		check_size(file);
		((struct raw *)memory)->shift = page.header.self - at;
		if (dbf_dump_memory_fetch(memory, page.header.self,
					  DUMP_HEADER_SIZE, pages, err))
			return -1;
	}
	return 0;
}

static int raw_scan(struct dump_memory *memory, struct dump_pages *pages,
		    struct dbf_error *err)
{
	static const struct dump_extents no_addresses;
	struct raw *raw = (struct raw *)memory;

	if (dbf_dump_sweep(memory, &no_addresses, &raw->shift, pages, err))
		return -1;
	if (pages->count && raw->shift % DUMP_RAM_ALIGN == 0)
		check_size(memory->file);
	return 0;
}

struct dump_memory *dbf_dump_open_raw(struct dump_file *file,
				      struct dbf_error *err)
{
	static const struct dump_memory_ops ops = {
		.read = raw_read,
		.probe = raw_probe,
		.scan = raw_scan,
	};
	struct dump_memory *memory = dbf_dump_memory_new(
		file->source, file, &ops, sizeof(struct raw), err);

	if (memory) {
		memory->kind = "raw memory";
		memory->unrecognised = true;
	}
	return memory;
}
