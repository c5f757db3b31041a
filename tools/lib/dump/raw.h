/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Raw memory: RAM and nothing else, from an address that is not recorded. */
#ifndef DBF_DUMP_RAW_H
#define DBF_DUMP_RAW_H

#include "lib/dump/memory.h"

/*
 * Where RAM starts, and the holes in it, are taken to be multiples of this; so
 * then is a page's "shift", its address less its offset.
 */
#define DUMP_RAM_ALIGN (UINT64_C(256) << 20)

static inline bool dump_fits_raw(uint64_t address, uint64_t offset)
{
	return address >= offset && (address - offset) % DUMP_RAM_ALIGN == 0;
}

size_t dbf_raw_read(struct dump_memory *memory, uint64_t address, void *to,
		    size_t size);

#endif /* DBF_DUMP_RAW_H */
