// SPDX-License-Identifier: GPL-2.0
/* The dictionary's storage. It grows ahead of need, since writers cannot wait. */

#include <linux/slab.h>

#include "base/alloc.h"
#include "message/arena.h"

/* Where a record goes: not into a page's header, nor across its end. */
static u32 place(u32 used, u32 size)
{
	if (offset_in_page(used) + size > PAGE_SIZE)
		used = PAGE_ALIGN(used);
	return offset_in_page(used) ? used :
				      used + sizeof(struct dbf_page_header);
}

bool dbf_arena_has_room(const struct dbf_arena *arena, u32 size)
{
	return place(READ_ONCE(arena->used), size) + size <=
	       READ_ONCE(arena->size);
}

/* Returns the offset of @size zeroed bytes, which must fit a page, or 0. */
u32 dbf_arena_alloc(struct dbf_arena *arena, u32 size)
{
	u32 used = READ_ONCE(arena->used), offset;

	do {
		offset = place(used, size);
		/* Pairs with the release in dbf_arena_make_room(). */
		if (offset + size > smp_load_acquire(&arena->size))
			return 0;
	} while (!try_cmpxchg(&arena->used, &used, offset + size));
	return offset;
}

/* Whether the arena has less than its headroom left, and may still grow. */
bool dbf_arena_is_low(const struct dbf_arena *arena)
{
	u32 used = max(READ_ONCE(arena->used), READ_ONCE(arena->promised));

	return READ_ONCE(arena->size) <
	       min(used + arena->headroom, arena->max_size);
}

int dbf_arena_make_room(struct dbf_arena *arena)
{
	while (dbf_arena_is_low(arena)) {
		u32 index = arena->size >> PAGE_SHIFT;

		arena->pages[index] = dbf_table_append_page(
			&arena->table, arena->kind, index, 0);
		if (!arena->pages[index])
			return -ENOMEM;
		/* The page comes before the size that covers it. */
		smp_store_release(&arena->size, arena->size + PAGE_SIZE);
	}
	return 0;
}

/* Destroy the arena also if this fails. */
int dbf_arena_init(struct dbf_arena *arena, enum dbf_page_kind kind, u32 owner,
		   u32 headroom, u32 max_size)
{
	struct dbf_table_page table = { .header.owner = owner };

	*arena = (struct dbf_arena){
		.kind = kind,
		.headroom = headroom,
		.max_size = max_size,
	};
	arena->pages =
		dbf_alloc((max_size >> PAGE_SHIFT) * sizeof(void *), DBF_GFP);
	if (!arena->pages ||
	    dbf_table_init(&arena->table, &table, DBF_ANYWHERE))
		return -ENOMEM;
	return dbf_arena_make_room(arena);
}

void dbf_arena_destroy(struct dbf_arena *arena)
{
	u32 i;

	dbf_table_for_each(&arena->table, dbf_page_free);
	for (i = 0; i < arena->size >> PAGE_SHIFT; i++)
		dbf_page_free(arena->pages[i]);
	kvfree(arena->pages);
	*arena = (struct dbf_arena){};
}
