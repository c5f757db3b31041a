/* SPDX-License-Identifier: GPL-2.0 */
/* Allocations that fail rather than wake the OOM killer. */
#ifndef _DBF_ALLOC_H
#define _DBF_ALLOC_H

#include <linux/gfp.h>
#include <linux/mm.h>
#include <linux/sizes.h>
#include <linux/slab.h>

/* For what belongs to the machine. The caller reports a failure. */
#define DBF_GFP (GFP_KERNEL | __GFP_RETRY_MAYFAIL | __GFP_NOWARN)
/* For what a reader needs, and its cgroup pays for. */
#define DBF_GFP_READER (DBF_GFP | __GFP_ACCOUNT)

unsigned long dbf_alloc_total(void);
bool dbf_alloc_can_spare(unsigned long pages);
struct page *dbf_alloc_page(gfp_t gfp, bool is_small);

/* Zeroed, and freed with kvfree(). An unmapped page follows guarded memory. */
void *dbf_alloc(size_t size, gfp_t gfp);
void *dbf_alloc_guarded(size_t size, gfp_t gfp);

/* Small logs and their readers are wanted most when memory is short. */
static inline bool dbf_alloc_is_small(unsigned long pages)
{
	return pages <= SZ_128K >> PAGE_SHIFT;
}

#endif /* _DBF_ALLOC_H */
