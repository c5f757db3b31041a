// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * What a reset has done to the last boot's half of a reserved region.
 *
 * Memory format 2 has no checks. But the pages that were not in use held zeros,
 * and whatever has changed those is likely to have changed the others too.
 */
#include "lib/dump/memory.h"

void dbf_dump_half_check(struct dump_memory *memory,
			 const struct dump_page *page)
{
	uint64_t end = memory->half.address + memory->half.size;
	size_t size = dump_page_size(page), unused = 0, changed = 0;
	unsigned char *bytes = memory->buffer;

	if (memory->file.stream) {
		dbf_note(
			memory->source,
			"decay of the memory is not looked for in a pipe or a compressed file");
		return;
	}
	for (uint64_t at = memory->half.address;
	     at < end && dbf_dump_read(memory, at, bytes, size) == size;
	     at += size) {
		/* One that was being made or freed has no magic. */
		if (DBF_GET(bytes, struct dbf_page_header, self,
			    page->big_endian) == at)
			continue;
		unused++;
		changed += !dbf_is_all(bytes, size, 0);
	}
	if (changed)
		dbf_damage(
			memory->source,
			"the memory has decayed or was overwritten (%zu of %zu unused pages are not blank), so any entry may be wrong",
			changed, unused);
}
