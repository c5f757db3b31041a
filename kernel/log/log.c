// SPDX-License-Identifier: GPL-2.0
/* A log: its areas, level, resize and flush. */

#include <linux/slab.h>

#include "base/alloc.h"
#include "base/quiesce.h"
#include "log/log.h"

static_assert(DBF_NAME_LEN == DEBUG_MAX_NAME_LEN);
static_assert(DBF_MAX_LOG_VIEWS + 3 == DEBUG_MAX_VIEWS);

static atomic_t last_id = ATOMIC_INIT(DBF_OWNER_FIRST_LOG - 1);

static struct dbf_storage_area *writable(struct dbf_storage *storage,
					 unsigned int area)
{
	return storage->nr_pages ? &storage->areas[area] : NULL;
}

/* Returns a log without a name, or NULL if memory is short. */
struct dbf_log *dbf_log_create(unsigned int pages, unsigned int nr_areas,
			       unsigned int buf_size)
{
	struct dbf_log *log = kzalloc(sizeof(*log), DBF_GFP);
	u32 id = atomic_inc_return(&last_id);

	if (!log)
		return NULL;
	log->storage = dbf_storage_create(id, 0, pages, nr_areas, buf_size);
	if (!log->storage)
		goto err_log;
	log->page = dbf_page_alloc(
		&(struct dbf_page_header){ .kind = DBF_PAGE_LOG, .owner = id });
	if (!log->page)
		goto err_storage;

	kref_init(&log->refs);
	mutex_init(&log->lock);
	mutex_init(&log->views_lock);
	log->active = writable(log->storage, 0);
	log->info.pages_per_area = pages;
	log->info.nr_areas = nr_areas;
	log->info.buf_size = buf_size;
	log->page->nr_areas = nr_areas;
	log->page->buf_size = buf_size;
	dbf_log_set_level(log, DEBUG_DEFAULT_LEVEL);
	dbf_page_link(&log->page->table, log->storage->table.first);
	return log;

err_storage:
	dbf_storage_destroy(log->storage);
err_log:
	kfree(log);
	return NULL;
}

static void release(struct kref *refs)
{
	struct dbf_log *log = container_of(refs, struct dbf_log, refs);

	dbf_page_free(log->page);
	dbf_storage_destroy(log->storage);
	kfree(log);
}

void dbf_log_put(struct dbf_log *log)
{
	kref_put(&log->refs, release);
}

/*
 * Ends all writing for good, and waits out whoever uses the log without a lock.
 * Nothing may resize or flush it any more.
 */
void dbf_log_close(struct dbf_log *log)
{
	WRITE_ONCE(log->active, NULL);
	dbf_quiesce();
	mutex_lock(&log->lock);
	WRITE_ONCE(log->page->flags, log->page->flags | DBF_LOG_CLOSED);
	mutex_unlock(&log->lock);
}

/* Any context. */
void dbf_log_set_level(struct dbf_log *log, int level)
{
	WRITE_ONCE(log->info.level, level);
	/* Of callers that race, the last to leave has copied the last level. */
	do {
		level = READ_ONCE(log->info.level);
		WRITE_ONCE(log->page->level, level);
		/* Pairs with itself: the copy comes before the second look. */
		smp_mb();
	} while (level != READ_ONCE(log->info.level));
}

/*
 * After an exception in @area, by its writer. Exceptions that meet in one area
 * move on once; one that meets a resize moves on in the new storage.
 */
void dbf_log_leave_area(struct dbf_log *log, struct dbf_storage_area *area)
{
	struct dbf_storage_area *active = area;

	while (!try_cmpxchg(&log->active, &active, active->next))
		if (!active || active->number != area->number)
			break;
}

static void move_writers(struct dbf_log *log, struct dbf_storage *storage,
			 bool same_area)
{
	struct dbf_storage_area *active = READ_ONCE(log->active), *next;

	/* The exchange is fully ordered, and so publishes the storage. */
	do {
		next = writable(storage,
				same_area && active ? active->number : 0);
	} while (!try_cmpxchg(&log->active, &active, next));
	dbf_quiesce_pinned();
}

static int replace_storage(struct dbf_log *log, unsigned int pages, bool keep)
{
	struct dbf_storage *old, *new;
	int i;

	old = log->storage;
	new = dbf_storage_create(dbf_log_id(log),
				 old->table.first->header.generation + 1, pages,
				 log->info.nr_areas, log->info.buf_size);
	if (!new)
		return -ENOMEM;

	dbf_page_link(&log->page->next_table, new->table.first);
	move_writers(log, new, keep);
	for (i = 0; i < log->info.nr_areas; i++)
		dbf_ring_succeed(&new->areas[i].ring, &old->areas[i].ring,
				 keep);
	dbf_page_link(&log->page->table, new->table.first);
	dbf_page_link(&log->page->next_table, NULL);

	/* For those who read without the lock; then they are waited out. */
	smp_store_release(&log->storage, new);
	WRITE_ONCE(log->info.pages_per_area, pages);
	dbf_quiesce_pinned();
	/* Still under the lock, so that a dump never holds three generations. */
	dbf_storage_destroy(old);
	return 0;
}

/* Writers go on throughout, and a dump taken at any point has every entry. */
int dbf_log_resize(struct dbf_log *log, unsigned int pages, bool keep)
{
	int err;

	cpus_read_lock();
	mutex_lock(&log->lock);
	err = replace_storage(log, pages, keep);
	mutex_unlock(&log->lock);
	cpus_read_unlock();
	return err;
}

/* @area is a valid number, or DEBUG_FLUSH_ALL. */
void dbf_log_flush(struct dbf_log *log, int area)
{
	mutex_lock(&log->lock);
	if (area == DEBUG_FLUSH_ALL) {
		for (area = 0; area < log->info.nr_areas; area++)
			dbf_ring_flush(dbf_log_ring(log, area));
		WRITE_ONCE(log->active, writable(log->storage, 0));
	} else {
		dbf_ring_flush(dbf_log_ring(log, area));
	}
	mutex_unlock(&log->lock);
}

/* Frees the slots of writers that died in an oops. Needs cpus_read_lock(). */
void dbf_log_reclaim(struct dbf_log *log)
{
	int i;

	mutex_lock(&log->lock);
	for (i = 0; i < log->info.nr_areas; i++)
		dbf_ring_reclaim(dbf_log_ring(log, i), dbf_quiesce_pinned);
	mutex_unlock(&log->lock);
}

/* The caller holds the log's lock, or runs like a writer. */
struct dbf_log_totals dbf_log_totals(const struct dbf_log *log)
{
	struct dbf_log_totals totals = {};
	int i;

	for (i = 0; i < log->info.nr_areas; i++) {
		const struct dbf_ring *ring = dbf_log_ring(log, i);
		struct dbf_range window = dbf_ring_window(ring);

		totals.written += window.end;
		totals.flushed += ring->area->floor;
		totals.overwritten += window.start - ring->area->floor;
	}
	return totals;
}
