// SPDX-License-Identifier: GPL-2.0-or-later
/* A set of (number, text) pairs, numbered as they are first seen. */
#include "util/names.h"

#include <stdlib.h>

#include "util/buf.h"

static uint64_t mix(uint64_t hash, uint64_t word)
{
	hash = (hash ^ word) * 0x9e3779b97f4a7c15ULL;
	return hash ^ hash >> 32;
}

static uint32_t hash_pair(uint64_t number, const char *text, size_t size)
{
	uint64_t hash = mix(size, number), word;
	size_t i = 0;

	for (; size - i >= sizeof(word); i += sizeof(word)) {
		memcpy(&word, text + i, sizeof(word));
		hash = mix(hash, word);
	}
	for (word = 0; i < size; i++)
		word = word << 8 | (unsigned char)text[i];
	return (uint32_t)mix(hash, word);
}

/* A slot holds an item's index plus one; at least half of them are empty. */
static uint32_t *find_slot(const struct dbf_names *names,
			   const struct dbf_name *key)
{
	for (size_t i = key->hash;; i++) {
		uint32_t *slot = &names->slots[i & (names->nr_slots - 1)];
		const struct dbf_name *item;

		if (!*slot)
			return slot;
		item = &names->items[*slot - 1];
		if (item->hash == key->hash && item->number == key->number &&
		    item->size == key->size &&
		    (!key->size || !memcmp(item->text, key->text, key->size)))
			return slot;
	}
}

static bool make_room(struct dbf_names *names)
{
	size_t nr_slots = names->nr_slots ? 2 * names->nr_slots : 16;
	uint32_t *slots;

	if (names->count >= INT32_MAX ||
	    !dbf_array_reserve(&names->items, names->count,
			       sizeof(*names->items)))
		return false;
	if (names->count < names->nr_slots / 2)
		return true;
	slots = calloc(nr_slots, sizeof(*slots));
	if (!slots)
		return false;
	free(names->slots);
	names->slots = slots;
	names->nr_slots = nr_slots;
	for (uint32_t i = 0; i < names->count; i++)
		*find_slot(names, &names->items[i]) = i + 1;
	return true;
}

struct dbf_name *dbf_names_find(const struct dbf_names *names, uint64_t number,
				const char *text, size_t size)
{
	struct dbf_name key = { number, (char *)text, .size = (uint32_t)size,
				.hash = hash_pair(number, text, size) };
	uint32_t slot = names->count ? *find_slot(names, &key) : 0;

	return slot ? &names->items[slot - 1] : NULL;
}

struct dbf_name *dbf_names_add(struct dbf_names *names, uint64_t number,
			       const char *text, size_t size)
{
	struct dbf_name *item = dbf_names_find(names, number, text, size);

	if (item || size > INT32_MAX || !make_room(names))
		return item;
	item = &names->items[names->count];
	*item = (struct dbf_name){ number, .count = 0, .size = (uint32_t)size,
				   .hash = hash_pair(number, text, size) };
	if (size) {
		item->text = calloc(1, size + 1);
		if (!item->text)
			return NULL;
		memcpy(item->text, text, size);
	}
	*find_slot(names, item) = (uint32_t)++names->count;
	return item;
}

void dbf_names_free(struct dbf_names *names)
{
	for (size_t i = 0; i < names->count; i++)
		free(names->items[i].text);
	free(names->items);
	free(names->slots);
	*names = (struct dbf_names){ 0 };
}
