/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _DBF_HEAP_H
#define _DBF_HEAP_H

#include <linux/atomic.h>
#include <linux/mm.h>

#include "base/table.h"

/*
 * Append-only storage in pages that a dump can read. A record is known by its
 * offset, which counts the pages' headers too and is never 0.
 */
struct dbf_heap {
	void **pages;
	u32 used;
	u32 size;
	u32 max_size;
	u32 headroom;
	enum dbf_page_kind kind;
	struct dbf_table table;
};

/* Any context. */
u32 dbf_heap_alloc(struct dbf_heap *heap, u32 size);
bool dbf_heap_has_room(const struct dbf_heap *heap, u32 size);
bool dbf_heap_is_low(const struct dbf_heap *heap);

/* For one caller at a time, in process context. */
int dbf_heap_init(struct dbf_heap *heap, enum dbf_page_kind kind, u32 owner,
		  u32 headroom, u32 max_size);
int dbf_heap_make_room(struct dbf_heap *heap);
void dbf_heap_destroy(struct dbf_heap *heap);

static inline void *dbf_heap_at(const struct dbf_heap *heap, u32 offset)
{
	return heap->pages[offset >> PAGE_SHIFT] + offset_in_page(offset);
}

#endif /* _DBF_HEAP_H */
