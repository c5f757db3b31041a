// SPDX-License-Identifier: GPL-2.0
/*
 * Nearly every debug message starts with a device's name, so a name is stored
 * once, and an entry holds its id. Text is never removed, while hot-plugging makes
 * endless names. So the table is of a fixed size, and a name that finds no place
 * in it is copied like any other string.
 */

#include "message/dictionary.h"
#include "message/names.h"

#define PLACES_TO_TRY 8
#define BEING_FILLED 1 /* no id is odd */

struct dbf_known_name dbf_names[DBF_NR_NAMES];
u32 dbf_name_hints[DBF_NR_NAMES];

static_assert(sizeof(dbf_names) <= U16_MAX);

static bool fill(struct dbf_known_name *name, const unsigned long *words,
		 u32 length)
{
	u32 id;

	if (cmpxchg(&name->id, 0, BEING_FILLED))
		return false;
	memcpy(name->words, words, sizeof(name->words));
	name->last = round_down(length, sizeof(long));
	name->mask = 0;
	memset(&name->mask, 0xff, length - name->last + 1);
	id = dbf_dictionary_add_spare(words, length);
	/* The text comes before the id; without one, the place is free again. */
	smp_store_release(&name->id, id);
	return id;
}

/* Returns the name's offset, or 0. Writers that race may each store it. */
static u32 find_or_add(const char *text)
{
	unsigned long words[DBF_NAME_WORDS] = {}, hash = 0;
	size_t length = strnlen(text, sizeof(words));
	u32 i, number, id;

	if (length == sizeof(words))
		return 0;
	memcpy(words, text, length);
	for (i = 0; i <= length / sizeof(long); i++)
		hash = hash_long(hash + words[i], 32);
	number = hash_32(hash, DBF_NAME_BITS);
	for (i = 0; i < PLACES_TO_TRY; i++) {
		struct dbf_known_name *name;

		number = (number + 1) % DBF_NR_NAMES ?: 1;
		name = &dbf_names[number];
		/* Pairs with the release in fill(). */
		id = smp_load_acquire(&name->id);
		if (id ? id != BEING_FILLED &&
				    dbf_name_matches(name,
						     (const char *)words) :
			 fill(name, words, length))
			return number * sizeof(*name);
	}
	return 0;
}

/* The rest of dbf_names_find(). Two names can share a hint without a store. */
const char *dbf_names_search(const char *text, u32 *hint)
{
	/* Pairs with the release below. */
	u32 both = smp_load_acquire(hint), offset = both >> 16;

	if (!dbf_name_matches(dbf_name_at(offset), text)) {
		preempt_disable_notrace();
		offset = find_or_add(text);
		preempt_enable_notrace();
		if (!offset)
			return text;
		/* Who sees the hint sees the name. */
		smp_store_release(hint, both << 16 | offset);
	}
	return (const char *)dbf_name_at(offset);
}

/* While nobody logs. A hint starts as 0, so name 0 is one that nothing matches. */
void dbf_names_reset(void)
{
	memset(dbf_name_hints, 0, sizeof(dbf_name_hints));
	memset(dbf_names, 0, sizeof(dbf_names));
	dbf_names[0].words[0] = 1;
}
