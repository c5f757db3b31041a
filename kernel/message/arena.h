/* SPDX-License-Identifier: GPL-2.0 */
/* The dictionary's append-only storage. */
#ifndef _DBF_ARENA_H
#define _DBF_ARENA_H

#include <linux/atomic.h>
#include <linux/mm.h>

#include "base/page.h"

/*
 * Append-only storage in pages that a dump can read. A record is known by its
 * offset, which counts the pages' headers too and is never 0.
 */
struct dbf_arena {
	void **pages;
	u32 used;
	u32 size;
	u32 max_size;
	u32 headroom;
	u32 promised; /* counts as used, if it is more */
	enum dbf_page_kind kind;
	struct dbf_table table;
};

/* Any context. */
u32 dbf_arena_alloc(struct dbf_arena *arena, u32 size);
bool dbf_arena_has_room(const struct dbf_arena *arena, u32 size);
bool dbf_arena_is_low(const struct dbf_arena *arena);

/* For one caller at a time, in process context. */
int dbf_arena_init(struct dbf_arena *arena, enum dbf_page_kind kind, u32 owner,
		   u32 headroom, u32 max_size);
int dbf_arena_make_room(struct dbf_arena *arena);
void dbf_arena_destroy(struct dbf_arena *arena);

/* Asks for @size bytes more than are used now, besides the headroom. */
static inline void dbf_arena_promise(struct dbf_arena *arena, u32 size)
{
	WRITE_ONCE(arena->promised, READ_ONCE(arena->used) + size);
}

static inline void *dbf_arena_at(const struct dbf_arena *arena, u32 offset)
{
	return arena->pages[offset >> PAGE_SHIFT] + offset_in_page(offset);
}

#endif /* _DBF_ARENA_H */
