/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Records in memory, packed one behind the other. They are cut into runs, each
 * already in order, so that putting logs in order is a merge and needs neither
 * a sort nor an index.
 */
#ifndef DBF_STORE_H
#define DBF_STORE_H

#include "lib/libdbf.h"
#include "util/names.h"
#include "util/text.h"

struct dbf_entry {
	/*
	 * Gives the order. It is the wall time as long as @clock is 0; see
	 * dbf_log_stamp() for the rest.
	 */
	int64_t time;
	uint32_t size;
	uint32_t caller; /* index in the source's callers */
	uint32_t clock; /* 1 + an index in the source's clocks */
	uint32_t pid;
	uint16_t area, cpu;
	uint8_t kind, level;
	union {
		uint8_t context; /* of an entry: an enum dbf_context */
		uint8_t loss; /* of a gap */
	};
	bool exception : 1, cut : 1, newline : 1;
	bool starts_run : 1; /* the store sets this */
	bool has_text : 1; /* see overlay.h */
};

/* In a store, @size bytes and a NUL follow each entry. */
static inline char *dbf_entry_data(const struct dbf_entry *entry)
{
	return (char *)(entry + 1);
}

/* The data of a gap. The times are its neighbours', or the extremes. */
struct dbf_gap {
	int64_t lost, after, before;
};

/* Starts as all zeros. */
struct dbf_store {
	struct dbf_buf bytes;
	size_t last; /* where the last record starts */
	size_t open_gaps; /* how many bytes of gaps end the last run */
	/*
	 * A run ends where time goes backwards, not where the area changes:
	 * text does not tell the order in which entries were written.
	 */
	bool by_time;
};

/* Both copy what they are given. Without memory, all here fill @err. */
void dbf_store_add(struct dbf_store *store, const struct dbf_entry *entry,
		   const void *data, struct dbf_error *err);
void dbf_store_gap(struct dbf_store *store, unsigned int area, int64_t lost,
		   enum dbf_loss loss, struct dbf_error *err);

/* Add @size bytes to the data of the last entry. */
void dbf_store_extend(struct dbf_store *store, const void *data, size_t size,
		      struct dbf_error *err);

/* Empties it, and keeps @by_time. */
void dbf_store_free(struct dbf_store *store);

static inline size_t dbf_entry_space(size_t data_size)
{
	return (sizeof(struct dbf_entry) + data_size + 8) & ~(size_t)7;
}

/* The record at @offset, or NULL at the end. */
static inline struct dbf_entry *dbf_store_at(const struct dbf_store *store,
					     size_t offset)
{
	if (offset >= store->bytes.size)
		return NULL;
	return (struct dbf_entry *)(store->bytes.data + offset);
}

static inline struct dbf_entry *dbf_store_next(const struct dbf_store *store,
					       const struct dbf_entry *entry)
{
	size_t offset = (size_t)((const char *)entry - store->bytes.data);

	return dbf_store_at(store, offset + dbf_entry_space(entry->size));
}

#define dbf_for_each_entry(entry, store)                                 \
	for (struct dbf_entry * (entry) = dbf_store_at(store, 0); entry; \
	     (entry) = dbf_store_next(store, entry))

static inline struct dbf_gap dbf_entry_gap(const struct dbf_entry *entry)
{
	struct dbf_gap gap;

	memcpy(&gap, dbf_entry_data(entry), sizeof(gap));
	return gap;
}

/* Whether it is an entry proper, with a time. */
static inline bool dbf_entry_is_timed(const struct dbf_entry *entry)
{
	return entry->kind == DBF_RECORD_TEXT || entry->kind == DBF_RECORD_DATA;
}

/* Gaps and incidents stand among the entries, and are not counted as any. */
static inline bool dbf_entry_is_marker(const struct dbf_entry *entry)
{
	return entry->kind == DBF_RECORD_GAP ||
	       entry->kind == DBF_RECORD_INCIDENT;
}

/* The sum of two losses; unknown if either is. */
int64_t dbf_add_lost(int64_t a, int64_t b);

/* What tells an entry from others, in whichever view it is printed. */
uint64_t dbf_entry_key(const struct dbf_entry *entry);

/* Count the keys of @store's entries into @seen: see dbf_store_take_key(). */
void dbf_store_remember(const struct dbf_store *store, struct dbf_names *seen,
			struct dbf_error *err);

/* Whether @seen counts @entry; if so, it then counts one less. */
bool dbf_store_take_key(struct dbf_names *seen, const struct dbf_entry *entry);

#endif /* DBF_STORE_H */
