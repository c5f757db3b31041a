// SPDX-License-Identifier: GPL-2.0
/*
 * The dictionary's hash tables, with open addressing. A slot is filled once and
 * never reused, so whoever has seen its key can rely on its value. Room is made
 * by moving the keys to a new table.
 */

#include <linux/log2.h>
#include <linux/overflow.h>
#include <linux/slab.h>

#include "base/alloc.h"
#include "base/quiesce.h"
#include "message/index.h"

#define KEY_FREE 0UL
#define KEY_NONE 1UL

#define MIN_SLOTS 4096U

static u32 nr_slots(const struct dbf_index_table *table)
{
	return table->mask / sizeof(*table->slots) + 1;
}

static u32 first_slot(const struct dbf_index_table *table, unsigned long key)
{
	return dbf_index_home(table, key) - table->slots;
}

static u32 next_slot(const struct dbf_index_table *table, u32 i)
{
	return (i + 1) & (nr_slots(table) - 1);
}

/* The quarter that stays free is what ends every search. */
static u32 max_used(const struct dbf_index_table *table)
{
	return nr_slots(table) / 4 * 3;
}

const struct dbf_index_value *dbf_index_find(const struct dbf_index *index,
					     unsigned long key)
{
	const struct dbf_index_table *table = READ_ONCE(index->table);
	u32 i;

	for (i = first_slot(table, key);; i = next_slot(table, i)) {
		/* Pairs with the release in insert(). */
		unsigned long found = smp_load_acquire(&table->slots[i].key);

		if (found == key)
			return &table->slots[i].value;
		if (found == KEY_FREE)
			return NULL;
	}
}

static void insert(struct dbf_index_table *table, unsigned long key,
		   struct dbf_index_value value)
{
	u32 i = first_slot(table, key);

	if (!atomic_add_unless(&table->used, 1, max_used(table)))
		return;
	while (READ_ONCE(table->slots[i].key) != KEY_FREE ||
	       cmpxchg(&table->slots[i].key, KEY_FREE, KEY_NONE) != KEY_FREE)
		i = next_slot(table, i);
	table->slots[i].value = value;
	/* The value, and the record that it names, come before the key. */
	smp_store_release(&table->slots[i].key, key);
}

/* Does nothing if the index is full. */
void dbf_index_add(struct dbf_index *index, unsigned long key,
		   struct dbf_index_value value)
{
	insert(READ_ONCE(index->table), key, value);
}

bool dbf_index_is_full(const struct dbf_index *index)
{
	const struct dbf_index_table *table = READ_ONCE(index->table);

	return atomic_read(&table->used) >= max_used(table);
}

/* Whether it is time to make room, with half of the table still to use. */
bool dbf_index_is_low(const struct dbf_index *index)
{
	const struct dbf_index_table *table = READ_ONCE(index->table);

	return atomic_read(&table->used) > nr_slots(table) / 4;
}

static u32 count_keys(const struct dbf_index_table *table)
{
	u32 i, keys = 0;

	for (i = 0; i < nr_slots(table); i++)
		keys += READ_ONCE(table->slots[i].key) >= DBF_INDEX_FIRST_KEY;
	return keys;
}

static void move_keys(struct dbf_index_table *to,
		      const struct dbf_index_table *from)
{
	u32 i;

	for (i = 0; i < nr_slots(from); i++) {
		/* Pairs with the release in insert(). */
		unsigned long key = smp_load_acquire(&from->slots[i].key);

		if (key >= DBF_INDEX_FIRST_KEY)
			insert(to, key, from->slots[i].value);
	}
}

static int rebuild(struct dbf_index *index)
{
	struct dbf_index_table *old = index->table, *table;
	u32 slots = MIN_SLOTS;

	if (old)
		slots = roundup_pow_of_two(max(slots, count_keys(old) * 5));

	table = dbf_alloc(struct_size(table, slots, slots));
	if (!table)
		return -ENOMEM;
	table->mask = (slots - 1) * sizeof(*table->slots);
	if (old)
		move_keys(table, old);
	/* Writers reach the slots through this pointer. */
	smp_store_release(&index->table, table);
	if (old)
		llist_add(&old->node, &index->retired);
	return 0;
}

/* Also gives a zeroed index its first table. */
int dbf_index_make_room(struct dbf_index *index)
{
	return index->table && !dbf_index_is_low(index) ? 0 : rebuild(index);
}

/* Nobody may be using the keys that match. */
void dbf_index_drop(struct dbf_index *index,
		    bool (*match)(unsigned long key, void *arg), void *arg)
{
	struct dbf_index_table *table = index->table;
	bool dropped = false;
	u32 i;

	for (i = 0; i < nr_slots(table); i++) {
		unsigned long key = READ_ONCE(table->slots[i].key);

		if (key >= DBF_INDEX_FIRST_KEY && match(key, arg)) {
			WRITE_ONCE(table->slots[i].key, KEY_NONE);
			dropped = true;
		}
	}
	/*
	 * The same keys tend to come back, and would lie one slot further from
	 * their first choice each time. A failure here costs only that.
	 */
	if (dropped)
		rebuild(index);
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
