/* SPDX-License-Identifier: GPL-2.0 */
/* The dictionary's hash table of addresses. */
#ifndef _DBF_INDEX_H
#define _DBF_INDEX_H

#include <linux/atomic.h>
#include <linux/hash.h>
#include <linux/llist.h>

/*
 * A hash table that writers search and add to in any context, with preemption
 * off. It is only a cache: an addition may be lost, or be made twice.
 */

/* Keys below this mark slots that are free, or being filled, or dropped. */
#define DBF_INDEX_FIRST_KEY 2

struct dbf_index_value {
	u32 id;
	u32 detail;
};

struct dbf_index_slot {
	unsigned long key;
	struct dbf_index_value value;
} __aligned(16);

struct dbf_index_table {
	unsigned long mask; /* from a hash to the offset of a slot in bytes */
	atomic_t used;
	struct llist_node node;
	struct dbf_index_slot slots[];
};

struct dbf_index {
	struct dbf_index_table *table;
	struct llist_head retired; /* tables that writers may still be in */
};

const struct dbf_index_value *dbf_index_find(const struct dbf_index *index,
					     unsigned long key);
void dbf_index_add(struct dbf_index *index, unsigned long key,
		   struct dbf_index_value value);
bool dbf_index_is_full(const struct dbf_index *index);
bool dbf_index_is_low(const struct dbf_index *index);

/* For one caller at a time, in process context. These two wait for nobody. */
int dbf_index_make_room(struct dbf_index *index);
void dbf_index_drop(struct dbf_index *index,
		    bool (*match)(unsigned long key, void *arg), void *arg);

/* In process context. These wait writers out. */
void dbf_index_free_retired(struct dbf_index *index);
void dbf_index_destroy(struct dbf_index *index);

/* A key's first choice. */
static __always_inline const struct dbf_index_slot *
dbf_index_home(const struct dbf_index_table *table, unsigned long key)
{
	/* The low bits of the product are poor; the mask drops four more. */
	unsigned long offset = key * GOLDEN_RATIO_32 >> 8 & table->mask;

	return (const void *)table->slots + offset;
}

/* Like dbf_index_find(), but looks only where most keys are. */
static __always_inline bool dbf_index_peek(const struct dbf_index *index,
					   unsigned long key,
					   const struct dbf_index_value **value)
{
	const struct dbf_index_slot *slot =
		dbf_index_home(READ_ONCE(index->table), key);

	*value = &slot->value;
	/* Pairs with the release in insert(). */
	return likely(smp_load_acquire(&slot->key) == key);
}

#endif /* _DBF_INDEX_H */
