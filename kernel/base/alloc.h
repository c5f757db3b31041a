/* SPDX-License-Identifier: GPL-2.0 */
/* Allocations that fail rather than wake the OOM killer. */
#ifndef _DBF_ALLOC_H
#define _DBF_ALLOC_H

#include <linux/gfp.h>
#include <linux/types.h>

/* Fails rather than wake the OOM killer; the caller reports it. */
#define DBF_GFP (GFP_KERNEL | __GFP_RETRY_MAYFAIL | __GFP_NOWARN)

unsigned long dbf_alloc_total(void);
bool dbf_alloc_can_spare(unsigned long pages);
void *dbf_alloc(size_t size);
void *dbf_alloc_guarded(size_t size);

#endif /* _DBF_ALLOC_H */
