/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _DBF_MEMORY_H
#define _DBF_MEMORY_H

#include <linux/gfp.h>
#include <linux/types.h>

/* Fails rather than wake the OOM killer; the caller reports it. */
#define DBF_GFP (GFP_KERNEL | __GFP_RETRY_MAYFAIL | __GFP_NOWARN)

unsigned long dbf_memory_total(void);
bool dbf_memory_can_spare(unsigned long pages);
void *dbf_memory_alloc(size_t size);
void *dbf_memory_alloc_guarded(size_t size);

#endif /* _DBF_MEMORY_H */
