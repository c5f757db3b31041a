// SPDX-License-Identifier: GPL-2.0
/* Allocations that never push the machine out of memory. */

#include <linux/mm.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

#include "memory.h"

/*
 * Allocations that may fail can still take the last free page, and so make
 * the next of somebody else's wake the OOM killer.
 */
bool dbf_memory_can_spare(unsigned long pages)
{
	unsigned long available = si_mem_available();

	return pages <= available - available / 4;
}

/* Zeroed, and followed by an unmapped page. Free it with kvfree(). */
void *dbf_memory_alloc_guarded(size_t size)
{
	if (!dbf_memory_can_spare(size >> PAGE_SHIFT))
		return NULL;
	return __vmalloc(size, DBF_GFP | __GFP_ZERO);
}

/* Like kvzalloc(), which stops at 2 GiB. */
void *dbf_memory_alloc(size_t size)
{
	if (size <= PAGE_SIZE)
		return kzalloc(size, DBF_GFP);
	return dbf_memory_alloc_guarded(size);
}
