/* SPDX-License-Identifier: GPL-2.0 */
/* The dictionary's hash table of addresses. */
#ifndef _DBF_INDEX_H
#define _DBF_INDEX_H

#include <linux/atomic.h>
#include <linux/hash.h>
#include <linux/llist.h>

/*
 * Writers search it and add to it in any context, with preemption off. It is
 * only a cache: an addition may be lost, or be made twice.
 *
 * A key is the return address of a logging call with the format that it passed,
 * if any, or else the address of a constant string.
 */

/* Addresses below this mark slots that are free, being filled, or dropped. */
#define DBF_INDEX_FREE 0UL
#define DBF_INDEX_FIRST_KEY 2

struct dbf_index_value {
	u32 source; /* of a call: the caller's part of dbf_slot.source */
	u32 id; /* of the format or string */
	u32 plan; /* of that text; see plan.h */
};

struct dbf_index_slot {
	unsigned long address;
	const char *format;
	struct dbf_index_value value;
} __aligned(32);

struct dbf_index_table {
	unsigned long size; /* in bytes, of the slots that are a first choice */
	atomic_t used;
	struct llist_node node;
	struct dbf_index_slot slots[];
};

struct dbf_index {
	struct dbf_index_table *table;
	struct llist_head retired; /* tables that writers may still be in */
};

void dbf_index_add(struct dbf_index *index, unsigned long address,
		   const char *format, struct dbf_index_value value);
bool dbf_index_is_full(const struct dbf_index *index);
bool dbf_index_is_low(const struct dbf_index *index);

/* For one caller at a time, in process context. These two wait for nobody. */
int dbf_index_make_room(struct dbf_index *index, u32 expected_keys);
void dbf_index_drop(struct dbf_index *index,
		    bool (*match)(unsigned long address, void *arg), void *arg);

/* In process context. These wait writers out. */
void dbf_index_free_retired(struct dbf_index *index);
void dbf_index_destroy(struct dbf_index *index);

/* A key's first choice, by the top bits of its hash. */
static __always_inline struct dbf_index_slot *
dbf_index_home(struct dbf_index_table *table, unsigned long address,
	       const char *format)
{
	u32 hash = __hash_32(address + (unsigned long)format);
	unsigned long offset = (u64)hash * table->size >> 32;

	return (void *)table->slots + (offset & -sizeof(*table->slots));
}

/* Without a format, any key with the address will do. */
static __always_inline bool dbf_index_find(const struct dbf_index *index,
					   unsigned long address,
					   const char *format, bool has_format,
					   const struct dbf_index_value **value)
{
	const struct dbf_index_slot *slot =
		dbf_index_home(READ_ONCE(index->table), address, format);
	unsigned long found;

	for (;; slot++) {
		/* Pairs with the release in insert(). */
		found = smp_load_acquire(&slot->address);
		if (likely(found == address &&
			   (!has_format || slot->format == format)))
			break;
		if (unlikely(found == DBF_INDEX_FREE))
			return false;
	}
	*value = &slot->value;
	return true;
}

#endif /* _DBF_INDEX_H */
