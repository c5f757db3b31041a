/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finding pages in a file that holds memory as it is, in one pass. */
#ifndef DBF_DUMP_SWEEP_H
#define DBF_DUMP_SWEEP_H

#include "lib/dump/memory.h"

/*
 * Raw memory has no addresses. Where RAM starts, and the holes in it, are
 * taken to be multiples of this; so then is a page's address less its offset.
 */
#define DUMP_RAM_ALIGN (UINT64_C(256) << 20)

static inline bool dump_fits_raw(uint64_t address, uint64_t offset)
{
	return address >= offset && (address - offset) % DUMP_RAM_ALIGN == 0;
}

/*
 * @addresses maps the offsets for which the file gives an address. If a page is
 * taken from elsewhere, @shift is set to its address less its offset.
 */
int dbf_dump_sweep(struct dump_memory *memory,
		   const struct dump_extents *addresses, uint64_t *shift,
		   struct dump_pages *pages, struct dbf_error *err);

#endif /* DBF_DUMP_SWEEP_H */
