// SPDX-License-Identifier: GPL-2.0
/* The dictionary's storage. It grows ahead of need, since writers cannot wait. */

#include <linux/slab.h>

#include "message/arena.h"
#include "base/alloc.h"

/* Where a record goes: not into a page's header, nor across its end. */
static u32 place(u32 used, u32 size)
{
	if (offset_in_page(used) + size > PAGE_SIZE)
		used = PAGE_ALIGN(used);
	return offset_in_page(used) ? used :
				      used + sizeof(struct dbf_page_header);
}

bool dbf_heap_has_room(const struct dbf_heap *heap, u32 size)
{
	return place(READ_ONCE(heap->used), size) + size <=
	       READ_ONCE(heap->size);
}

/* Returns the offset of @size zeroed bytes, which must fit a page, or 0. */
u32 dbf_heap_alloc(struct dbf_heap *heap, u32 size)
{
	u32 used = READ_ONCE(heap->used), offset;

	do {
		offset = place(used, size);
		/* Pairs with the release in dbf_heap_make_room(). */
		if (offset + size > smp_load_acquire(&heap->size))
			return 0;
	} while (!try_cmpxchg(&heap->used, &used, offset + size));
	return offset;
}

/* Whether the heap has less than its headroom left, and may still grow. */
bool dbf_heap_is_low(const struct dbf_heap *heap)
{
	return READ_ONCE(heap->size) <
	       min(READ_ONCE(heap->used) + heap->headroom, heap->max_size);
}

int dbf_heap_make_room(struct dbf_heap *heap)
{
	while (dbf_heap_is_low(heap)) {
		u32 index = heap->size >> PAGE_SHIFT;

		heap->pages[index] = dbf_table_append_page(
			&heap->table, heap->kind, index, 0);
		if (!heap->pages[index])
			return -ENOMEM;
		/* The page comes before the size that covers it. */
		smp_store_release(&heap->size, heap->size + PAGE_SIZE);
	}
	return 0;
}

/* Destroy the heap also if this fails. */
int dbf_heap_init(struct dbf_heap *heap, enum dbf_page_kind kind, u32 owner,
		  u32 headroom, u32 max_size)
{
	*heap = (struct dbf_heap){
		.kind = kind,
		.headroom = headroom,
		.max_size = max_size,
	};
	heap->pages =
		dbf_memory_alloc((max_size >> PAGE_SHIFT) * sizeof(void *));
	if (!heap->pages)
		return -ENOMEM;
	return dbf_table_init(&heap->table, owner, 0, 0, 0) ?:
		       dbf_heap_make_room(heap);
}

void dbf_heap_destroy(struct dbf_heap *heap)
{
	u32 i;

	dbf_table_destroy(&heap->table);
	for (i = 0; i < heap->size >> PAGE_SHIFT; i++)
		dbf_page_free(heap->pages[i]);
	kvfree(heap->pages);
	*heap = (struct dbf_heap){};
}
