// SPDX-License-Identifier: GPL-2.0
/*
 * The dictionary's hash table, with open addressing. A slot is filled once and
 * never reused, so whoever has seen its key can rely on its value. Room is made
 * by moving the keys to a new table.
 */

#include <linux/log2.h>
#include <linux/overflow.h>

#include "base/alloc.h"
#include "base/quiesce.h"
#include "message/index.h"

#define TAKEN 1UL

#define MIN_SLOTS 4096U
/* Searches run on into these instead of wrapping. The last stays free. */
#define SPARE_SLOTS 96

static u32 nr_homes(const struct dbf_index_table *table)
{
	return table->size / sizeof(*table->slots);
}

static u32 max_used(const struct dbf_index_table *table)
{
	return nr_homes(table) / 4 * 3;
}

#define for_each_slot(slot, table)                                      \
	for (slot = (table)->slots;                                     \
	     slot < (table)->slots + nr_homes(table) + SPARE_SLOTS - 1; \
	     slot++)

static void insert(struct dbf_index_table *table, unsigned long address,
		   const char *format, struct dbf_index_value value)
{
	struct dbf_index_slot *slot = dbf_index_home(table, address, format);

	if (!atomic_add_unless(&table->used, 1, max_used(table)))
		return;
	while (READ_ONCE(slot->address) != DBF_INDEX_FREE ||
	       cmpxchg(&slot->address, DBF_INDEX_FREE, TAKEN) != DBF_INDEX_FREE)
		if (++slot == table->slots + nr_homes(table) + SPARE_SLOTS - 1)
			return;
	slot->format = format;
	slot->value = value;
	/* The value, and the records that it names, come before the key. */
	smp_store_release(&slot->address, address);
}

/* Does nothing if the index is full. */
void dbf_index_add(struct dbf_index *index, unsigned long address,
		   const char *format, struct dbf_index_value value)
{
	insert(READ_ONCE(index->table), address, format, value);
}

bool dbf_index_is_full(const struct dbf_index *index)
{
	const struct dbf_index_table *table = READ_ONCE(index->table);

	return atomic_read(&table->used) >= max_used(table);
}

/* Whether it is time to make room, with half of it still to use. */
bool dbf_index_is_low(const struct dbf_index *index)
{
	const struct dbf_index_table *table = READ_ONCE(index->table);

	return atomic_read(&table->used) > max_used(table) / 2;
}

static bool has_key(const struct dbf_index_slot *slot)
{
	/* Pairs with the release in insert(). */
	return smp_load_acquire(&slot->address) >= DBF_INDEX_FIRST_KEY;
}

static u32 slots_for(u32 keys)
{
	return roundup_pow_of_two(max(3 * keys, MIN_SLOTS));
}

static int rebuild(struct dbf_index *index, u32 min_slots)
{
	struct dbf_index_table *old = index->table, *table;
	const struct dbf_index_slot *slot;
	u32 keys = 0, slots;

	if (old)
		for_each_slot(slot, old)
			keys += has_key(slot);
	slots = max(min_slots, slots_for(keys));
	table = dbf_alloc(struct_size(table, slots, slots + SPARE_SLOTS),
			  DBF_GFP);
	if (!table)
		return -ENOMEM;
	table->size = slots * sizeof(*slot);
	if (old)
		for_each_slot(slot, old)
			if (has_key(slot))
				insert(table, slot->address, slot->format,
				       slot->value);
	/* Writers reach the slots through this pointer. */
	smp_store_release(&index->table, table);
	if (old)
		llist_add(&old->node, &index->retired);
	return 0;
}

/* Also gives a zeroed index its first table. */
int dbf_index_make_room(struct dbf_index *index, u32 expected_keys)
{
	u32 slots = slots_for(expected_keys);

	if (index->table && nr_homes(index->table) >= slots &&
	    !dbf_index_is_low(index))
		return 0;
	return rebuild(index, slots);
}

/* Drops the keys whose address or format matches. Nobody may be using them. */
void dbf_index_drop(struct dbf_index *index,
		    bool (*match)(unsigned long address, void *arg), void *arg)
{
	struct dbf_index_slot *slot;
	bool dropped = false;

	for_each_slot(slot, index->table) {
		if (has_key(slot) &&
		    (match(slot->address, arg) ||
		     match((unsigned long)slot->format, arg))) {
			WRITE_ONCE(slot->address, TAKEN);
			dropped = true;
		}
	}
	/*
	 * The same keys tend to come back, and would lie one slot further from
	 * their first choice each time. A failure here costs only that.
	 */
	if (dropped)
		rebuild(index, nr_homes(index->table));
}

void dbf_index_free_retired(struct dbf_index *index)
{
	struct llist_node *retired = llist_del_all(&index->retired);
	struct dbf_index_table *table, *next;

	if (retired)
		dbf_quiesce();
	llist_for_each_entry_safe(table, next, retired, node)
		kvfree(table);
}

void dbf_index_destroy(struct dbf_index *index)
{
	dbf_index_free_retired(index);
	kvfree(index->table);
	index->table = NULL;
}
