// SPDX-License-Identifier: GPL-2.0
/* Allocations that never push the machine out of memory. */

#include <linux/highmem.h>
#include <linux/mm.h>
#include <linux/sizes.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

#include "base/alloc.h"

#define MAX_RESERVE (SZ_128M >> PAGE_SHIFT)

/* In pages. High memory is of no use to a log. */
unsigned long dbf_alloc_total(void)
{
	return totalram_pages() - totalhigh_pages();
}

/*
 * si_mem_available(), without what the kernel's own allocations cannot have:
 * CMA, high memory, and dentries and inodes that are pinned, as are those of
 * every log. Nothing counts the last, so half of all are taken to be.
 */
static long available_pages(void)
{
	long pages = si_mem_available() -
		     global_zone_page_state(NR_FREE_CMA_PAGES) -
		     global_node_page_state_pages(NR_SLAB_RECLAIMABLE_B) / 2;

	if (IS_ENABLED(CONFIG_HIGHMEM)) {
		struct sysinfo info;

		si_meminfo(&info);
		if (info.totalhigh)
			pages = min_t(long, pages,
				      info.freeram - info.freehigh);
	}
	return max(pages, 0L);
}

/*
 * Allocations that may fail can still take the last free page, and so make
 * the next of somebody else's wake the OOM killer. This leaves them a reserve.
 */
bool dbf_alloc_can_spare(unsigned long pages)
{
	unsigned long reserve =
		min_t(unsigned long, totalram_pages() / 16, MAX_RESERVE);

	/* The views of a small log are wanted most when memory is short. */
	if (pages <= SZ_128K >> PAGE_SHIFT)
		reserve /= 2;
	return pages + reserve <= available_pages();
}

/* Zeroed, and followed by an unmapped page. Free it with kvfree(). */
void *dbf_alloc_guarded(size_t size)
{
	if (!dbf_alloc_can_spare(size >> PAGE_SHIFT))
		return NULL;
	return __vmalloc(size, DBF_GFP | __GFP_ZERO);
}

/* Like kvzalloc(), which stops at 2 GiB. */
void *dbf_alloc(size_t size)
{
	if (size <= PAGE_SIZE)
		return kzalloc(size, DBF_GFP);
	return dbf_alloc_guarded(size);
}
