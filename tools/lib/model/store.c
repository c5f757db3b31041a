// SPDX-License-Identifier: GPL-2.0-or-later
/* Records in memory. */
#include "lib/model/store.h"

static bool continues_run(const struct dbf_store *store,
			  const struct dbf_entry *entry)
{
	const struct dbf_entry *last = dbf_store_at(store, store->last);

	if (!last)
		return false;
	if (store->by_time && !store->open_gaps)
		return entry->kind != DBF_RECORD_GAP &&
		       entry->time >= last->time;
	return entry->area == last->area || last->area == DBF_NO_AREA;
}

/* A gap takes the time of the entry behind it, to be shown just before that. */
static void close_gaps(struct dbf_store *store, const struct dbf_entry *next)
{
	struct dbf_entry *entry =
		dbf_store_at(store, store->bytes.size - store->open_gaps);

	for (; entry; entry = dbf_store_next(store, entry)) {
		struct dbf_gap gap = dbf_entry_gap(entry);

		entry->time = next->time;
		entry->clock = next->clock;
		gap.before = next->time;
		memcpy(dbf_entry_data(entry), &gap, sizeof(gap));
	}
	store->open_gaps = 0;
}

void dbf_store_add(struct dbf_store *store, const struct dbf_entry *entry,
		   const void *data, struct dbf_error *err)
{
	size_t space = dbf_entry_space(entry->size);
	char *to = dbf_buf_reserve(&store->bytes, space);
	bool starts_run = !continues_run(store, entry);

	if (!to) {
		dbf_fail_memory(err);
		return;
	}
	if (starts_run)
		store->open_gaps = 0;
	if (entry->kind == DBF_RECORD_GAP)
		store->open_gaps += space;
	else if (store->open_gaps)
		close_gaps(store, entry);
	memcpy(to, entry, sizeof(*entry));
	((struct dbf_entry *)to)->starts_run = starts_run;
	if (entry->size)
		memcpy(to + sizeof(*entry), data, entry->size);
	to[sizeof(*entry) + entry->size] = '\0';
	store->last = store->bytes.size;
	store->bytes.size += space;
}

int64_t dbf_add_lost(int64_t a, int64_t b)
{
	return a < 0 || b < 0 || a > INT64_MAX - b ? DBF_UNKNOWN : a + b;
}

void dbf_store_gap(struct dbf_store *store, unsigned int area, int64_t lost,
		   enum dbf_loss loss, struct dbf_error *err)
{
	struct dbf_entry *last = dbf_store_at(store, store->last);
	struct dbf_gap gap = { lost, INT64_MIN, INT64_MAX };
	struct dbf_entry entry = {
		.kind = DBF_RECORD_GAP,
		.area = (uint16_t)area,
		.loss = (uint8_t)loss,
		.size = sizeof(gap),
	};

	if (last && (store->by_time || continues_run(store, &entry))) {
		entry.time = last->time;
		entry.clock = last->clock;
	}
	if (last && continues_run(store, &entry)) {
		gap.after = store->open_gaps ? dbf_entry_gap(last).after :
					       last->time;
		if (store->open_gaps && last->loss == loss &&
		    last->area == area) {
			gap.lost = dbf_add_lost(dbf_entry_gap(last).lost, lost);
			memcpy(dbf_entry_data(last), &gap, sizeof(gap));
			return;
		}
	}
	dbf_store_add(store, &entry, &gap, err);
}

void dbf_store_extend(struct dbf_store *store, const void *data, size_t size,
		      struct dbf_error *err)
{
	bool has_room = dbf_buf_reserve(&store->bytes, dbf_entry_space(size));
	struct dbf_entry *last = dbf_store_at(store, store->last);

	/* It is missing only after an earlier failure. */
	if (!has_room || !last || size > INT32_MAX - last->size) {
		dbf_fail_memory(err);
		return;
	}
	memcpy(dbf_entry_data(last) + last->size, data, size);
	last->size += (uint32_t)size;
	dbf_entry_data(last)[last->size] = '\0';
	store->bytes.size = store->last + dbf_entry_space(last->size);
}

void dbf_store_free(struct dbf_store *store)
{
	dbf_buf_free(&store->bytes);
	*store = (struct dbf_store){ .by_time = store->by_time };
}

uint64_t dbf_entry_key(const struct dbf_entry *entry)
{
	uint64_t place = (uint64_t)entry->caller << 32 |
			 (uint64_t)entry->area << 16 | entry->cpu;

	return (uint64_t)entry->time * 0x9e3779b97f4a7c15ULL + place;
}

/* A line without a header has nothing but its text to go by. */
static size_t key_size(const struct dbf_entry *entry)
{
	return entry->kind == DBF_RECORD_LINE ? entry->size : 0;
}

void dbf_store_remember(const struct dbf_store *store, struct dbf_names *seen,
			struct dbf_error *err)
{
	dbf_for_each_entry(entry, store) {
		struct dbf_name *key;

		if (entry->kind == DBF_RECORD_GAP)
			continue;
		key = dbf_names_add(seen, dbf_entry_key(entry),
				    dbf_entry_data(entry), key_size(entry));
		if (key)
			key->count++;
		else
			dbf_fail_memory(err);
	}
}

bool dbf_store_take_key(struct dbf_names *seen, const struct dbf_entry *entry)
{
	struct dbf_name *key = dbf_names_find(seen, dbf_entry_key(entry),
					      dbf_entry_data(entry),
					      key_size(entry));

	if (!key || !key->count)
		return false;
	key->count--;
	return true;
}
