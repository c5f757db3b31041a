// SPDX-License-Identifier: GPL-2.0-or-later
/* Raw memory: RAM and nothing else, from an address that is not recorded. */
#include "lib/dump/dump.h"
#include "lib/dump/memory.h"

/* The address that a page at @offset names, or UINT64_MAX. */
static uint64_t address_at(struct dump_file *file, uint64_t offset)
{
	unsigned char bytes[DUMP_HEADER_SIZE];
	size_t size = dbf_dump_file_read(file, offset, bytes, sizeof(bytes));
	struct dump_page page;

	return dbf_dump_page_decode(&page, bytes, size) ? page.header.self :
							  UINT64_MAX;
}

/* Holes give each piece of RAM a shift of its own. */
static uint64_t find_offset(struct dump_memory *memory, uint64_t address)
{
	struct dump_file *file = &memory->file;

	/* A flattened file can claim any size, so it is left to the scan. */
	if (file->flattened ||
	    address_at(file, address - memory->shift) == address)
		return address - memory->shift;
	for (uint64_t offset = address % DUMP_RAM_ALIGN;
	     offset <= address && offset < file->size; offset += DUMP_RAM_ALIGN)
		if (address_at(file, offset) == address)
			memory->shift = address - offset;
	return address - memory->shift;
}

size_t dbf_raw_read(struct dump_memory *memory, uint64_t address, void *to,
		    size_t size)
{
	uint64_t offset = find_offset(memory, address);

	/* Its size is recorded nowhere, but a link shows that RAM went on. */
	if (memory->shift % DUMP_RAM_ALIGN == 0 &&
	    offset >= memory->file.size && offset < UINT64_C(1) << 44)
		memory->flaws.truncated = true;
	return dbf_dump_file_read(&memory->file, offset, to, size);
}

bool dbf_raw_has_anchor(struct dbf_input *in)
{
	struct dump_flaws flaws;
	struct dump_file file;

	dbf_dump_file_init(&file, in, &flaws);
	for (uint64_t at = 0; at < file.size; at += DBF_ANCHOR_ALIGN)
		if (dump_fits_raw(address_at(&file, at), at))
			return true;
	return false;
}
