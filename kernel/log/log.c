// SPDX-License-Identifier: GPL-2.0
/* A log: its areas, level, switches, resize and flush. */

#include "base/alloc.h"
#include "base/chore.h"
#include "base/quiesce.h"
#include "base/region.h"
#include "log/log.h"

static_assert(DBF_NAME_LEN == DEBUG_MAX_NAME_LEN);
static_assert(DBF_MAX_LOG_VIEWS + 3 == DEBUG_MAX_VIEWS);

#define NO_AREA (-1)
#define ANY_AREA (-2)

static atomic_t last_id = ATOMIC_INIT(DBF_OWNER_FIRST_LOG - 1);

static struct dbf_area *writable(struct dbf_storage *storage, unsigned int area)
{
	return storage->nr_pages ? &storage->areas[area] : NULL;
}

static void change_flags(struct dbf_live_log *log, u32 flags, bool on)
{
	bool is_slow;

	if (on && (flags & DBF_LOG_INCIDENTS))
		flags |= DBF_LOG_KEEP_FIRST;
	mutex_lock(&log->lock);
	flags = on ? log->page->flags | flags : log->page->flags & ~flags;
	is_slow = (flags & (DBF_LOG_STOPPED | DBF_LOG_PID)) || log->is_early;
	WRITE_ONCE(log->page->flags, flags);
	dbf_seal_member(log->page->flags);
	WRITE_ONCE(log->fast_size, is_slow ? -1 : log->info.buf_size);
	mutex_unlock(&log->lock);
}

static void copy_level_to_page(struct dbf_live_log *log)
{
	int level;

	/* Of callers that race, the last to leave has copied the last level. */
	do {
		level = READ_ONCE(log->info.level);
		WRITE_ONCE(log->page->level, level);
		/* Pairs with itself: the copy comes before the second look. */
		smp_mb();
	} while (level != READ_ONCE(log->info.level));
	dbf_seal_member(log->page->level);
}

static void note_persistence(struct dbf_live_log *log)
{
	change_flags(log, DBF_LOG_PERSISTENT,
		     dbf_region_contains(log->page) &&
			     log->storage->table.place == DBF_IN_REGION);
}

/* Makes new storage ready for the log's writers. */
static void adopt(struct dbf_live_log *log, struct dbf_storage *storage,
		  bool per_cpu)
{
	unsigned int i;

	for (i = 0; i < dbf_count_rings(&storage->shape); i++)
		storage->rings[i].log = log;
	dbf_storage_spread_writers(storage, per_cpu);
}

static void switch_storage(struct work_struct *work);

/* Makes a log without a name, and keeps its level. Fails if memory is short. */
int dbf_log_init(struct dbf_live_log *log, unsigned int pages,
		 unsigned int nr_areas, unsigned int buf_size, u32 flags)
{
	struct dbf_shape shape = { pages, nr_areas, 1, buf_size,
				   flags & DBF_LOG_PID };
	u32 id = atomic_inc_return(&last_id);

	if (flags & DBF_LOG_PER_CPU)
		shape.nr_rings = dbf_storage_rings_for_cpus(&shape, nr_cpu_ids);
	log->storage = dbf_storage_create(id, 0, &shape);
	if (!log->storage)
		return -ENOMEM;
	log->page = dbf_page_alloc(DBF_PAGE_LOG, id);
	if (!log->page) {
		dbf_storage_put(log->storage);
		return -ENOMEM;
	}

	kref_init(&log->refs);
	sema_init(&log->mover, 1);
	INIT_WORK(&log->switch_work, switch_storage);
	mutex_init(&log->lock);
	mutex_init(&log->views_lock);
	mutex_init(&log->input_lock);
	adopt(log, log->storage, flags & DBF_LOG_PER_CPU);
	log->active = writable(log->storage, 0);
	log->takes_payload = flags & DBF_LOG_PAYLOAD;
	log->info.pages_per_area = pages;
	log->info.nr_areas = nr_areas;
	log->info.buf_size = buf_size;
	log->page->nr_areas = nr_areas;
	log->page->buf_size = buf_size;
	log->page->kept_area = NO_AREA;
	change_flags(log, flags, true);
	note_persistence(log);
	copy_level_to_page(log);
	dbf_page_link(&log->page->table, log->storage->table.first);
	return 0;
}

/* Returns a log without a name, or NULL if memory is short. */
struct dbf_live_log *dbf_log_create(unsigned int pages, unsigned int nr_areas,
				    unsigned int buf_size, u32 flags)
{
	struct dbf_live_log *log = kzalloc(sizeof(*log), DBF_GFP);

	if (!log)
		return NULL;
	log->info.level = DEBUG_DEFAULT_LEVEL;
	if (!dbf_log_init(log, pages, nr_areas, buf_size, flags))
		return log;
	kfree(log);
	return NULL;
}

/* Makes a static log like any other, and waits out those who found it early. */
void dbf_log_end_early(struct dbf_live_log *log)
{
	/* Who sees this sees the log as it was made. */
	smp_store_release(&log->is_early, false);
	dbf_quiesce();
	copy_level_to_page(log);
	change_flags(log, 0, true);
}

static void release(struct kref *refs)
{
	struct dbf_live_log *log =
		container_of(refs, struct dbf_live_log, refs);

	dbf_page_free(log->page);
	dbf_storage_retire(log->storage);
	/* A static log gets here if its registration fails, and stays early. */
	if (!log->is_static)
		kfree(log);
}

void dbf_log_put(struct dbf_live_log *log)
{
	kref_put(&log->refs, release);
}

/* Ends all writing for good, and waits out whoever uses the log without a lock. */
void dbf_log_close(struct dbf_live_log *log)
{
	down(&log->mover);
	WRITE_ONCE(log->active, NULL);
	dbf_quiesce();
	change_flags(log, DBF_LOG_CLOSED, true);
	up(&log->mover);
}

static int become_mover(struct dbf_live_log *log)
{
	if (down_killable(&log->mover))
		return -EINTR;
	if (!dbf_log_is_closed(log))
		return 0;
	up(&log->mover);
	return -EIO;
}

/* Any context. */
void dbf_log_set_level(struct dbf_live_log *log, int level)
{
	WRITE_ONCE(log->info.level, level);
	if (!dbf_log_is_early(log))
		copy_level_to_page(log);
}

/* Changes the kept area from @old, or from any. Fully ordered if it does. */
static void change_kept(struct dbf_live_log *log, int old, int new)
{
	int *kept = &log->page->kept_area;

	if (old == ANY_AREA)
		xchg(kept, new);
	else if (cmpxchg(kept, old, new) != old)
		return;
	dbf_seal_member(*kept);
}

static struct dbf_area *area_after(const struct dbf_live_log *log,
				   const struct dbf_area *area)
{
	struct dbf_area *next = area->next;

	return next->number == READ_ONCE(log->page->kept_area) ? next->next :
								 next;
}

/*
 * Callers that meet in one area move on once; one that meets a resize moves on in
 * the new storage.
 */
static void move_on(struct dbf_live_log *log, struct dbf_area *area)
{
	struct dbf_area *active = area;

	/* Before the move, so that an exception in a later area sees it. */
	if (dbf_log_has_flag(log, DBF_LOG_KEEP_FIRST))
		change_kept(log, NO_AREA, area->number);
	while (!try_cmpxchg(&log->active, &active, area_after(log, active)))
		if (!active || active->number != area->number)
			break;
}

/* After an exception in @area, by its writer. */
void dbf_log_leave_area(struct dbf_live_log *log, struct dbf_area *area)
{
	/* Otherwise a storm would go round, over the history of its own start. */
	if (!dbf_log_has_flag(log, DBF_LOG_INCIDENTS))
		move_on(log, area);
	if (log->at_exception)
		log->at_exception(log, area);
}

/* For a writer. Moves a log to its next area, once for each incident. */
void dbf_log_preserve(struct dbf_live_log *log, u32 incident)
{
	struct dbf_area *area = READ_ONCE(log->active);

	if (!area || READ_ONCE(log->incident.last) == incident)
		return;
	/* Before the number, by which dbf_log_release() goes. */
	WRITE_ONCE(log->incident.area, area->number);
	if (xchg(&log->incident.last, incident) == incident)
		return;
	if (READ_ONCE(log->page->kept_area) == NO_AREA)
		WRITE_ONCE(log->incident.kept, incident);
	move_on(log, area);
}

/* Gives the kept area back once its incident is saved, and keeps a later one's. */
void dbf_log_release(struct dbf_live_log *log, u32 saved)
{
	struct dbf_area *active;

	if (!dbf_log_has_flag(log, DBF_LOG_INCIDENTS) ||
	    READ_ONCE(log->incident.kept) > saved)
		return;
	preempt_disable();
	/* Fully ordered: an incident that still finds an area kept is seen below. */
	change_kept(log, ANY_AREA, NO_AREA);
	active = READ_ONCE(log->active);
	/* Pairs with the exchange in dbf_log_preserve(). */
	if (smp_load_acquire(&log->incident.last) > saved) {
		WRITE_ONCE(log->incident.kept, READ_ONCE(log->incident.last));
		/* With two areas, that incident had none to move to. */
		if (active && active->number == READ_ONCE(log->incident.area))
			move_on(log, active);
		else if (dbf_log_has_flag(log, DBF_LOG_KEEP_FIRST))
			change_kept(log, NO_AREA,
				    READ_ONCE(log->incident.area));
	}
	preempt_enable();
}

static void move_writers(struct dbf_live_log *log, struct dbf_storage *storage,
			 bool same_area)
{
	struct dbf_area *active = READ_ONCE(log->active), *next;

	/* The exchange is fully ordered, and so publishes the storage. */
	do {
		next = writable(storage,
				same_area && active ? active->number : 0);
	} while (!try_cmpxchg(&log->active, &active, next));
	dbf_quiesce();
}

/* Writers go on throughout, and a dump taken at any point has every entry. */
static void switch_storage(struct work_struct *work)
{
	struct dbf_live_log *log =
		container_of(work, struct dbf_live_log, switch_work);
	struct dbf_storage *old = log->storage, *new = log->next_storage;
	bool keep = log->next_keeps_entries && new->nr_pages;
	unsigned int area, ring;

	adopt(log, new, dbf_log_has_flag(log, DBF_LOG_PER_CPU));
	dbf_page_link(&log->page->next_table, new->table.first);
	move_writers(log, new, keep);
	/* Only now can no exception in the old storage have an area kept. */
	if (!keep)
		change_kept(log, ANY_AREA, NO_AREA);
	for (area = 0; area < old->shape.nr_areas; area++)
		for (ring = 0; ring < old->shape.nr_rings; ring++)
			dbf_ring_succeed(&new->areas[area].rings[ring],
					 &old->areas[area].rings[ring],
					 log->next_keeps_entries);
	dbf_page_link(&log->page->table, new->table.first);
	dbf_page_link(&log->page->next_table, NULL);

	mutex_lock(&log->lock);
	/* For those who read without the lock; then they are waited out. */
	smp_store_release(&log->storage, new);
	WRITE_ONCE(log->info.pages_per_area, new->shape.pages);
	mutex_unlock(&log->lock);
	note_persistence(log);
	dbf_quiesce();
	/* Still as the mover, so that a dump never holds three generations. */
	dbf_storage_retire(old);
	up(&log->mover);
	dbf_log_put(log);
}

/* The caller is the mover, and is so no more on return. */
static int reshape(struct dbf_live_log *log, const struct dbf_shape *shape,
		   bool keep, u32 new_flags)
{
	u8 generation = log->storage->table.first->header.generation + 1;
	/* A CPU that is locked up stops this here, before anything has changed. */
	int err = dbf_quiesce_killable();

	if (!err) {
		log->next_storage =
			dbf_storage_create(dbf_log_id(log), generation, shape);
		err = log->next_storage ? 0 : -ENOMEM;
	}
	if (!err) {
		change_flags(log, new_flags, true);
		log->next_keeps_entries = keep;
		dbf_log_get(log);
		queue_work(dbf_chore_queue, &log->switch_work);
		if (down_killable(&log->mover))
			return -EINTR;
	}
	up(&log->mover);
	return err;
}

int dbf_log_resize(struct dbf_live_log *log, unsigned int pages, bool keep)
{
	struct dbf_shape shape;
	int err = become_mover(log);

	if (err)
		return err;
	shape = log->storage->shape;
	shape.pages = pages;
	return reshape(log, &shape, keep, 0);
}

/* Rings stay once they are there: followers have cursors in them. */
static int set_per_cpu(struct dbf_live_log *log, bool on)
{
	struct dbf_shape shape;
	int err = become_mover(log);

	if (err)
		return err;
	shape = log->storage->shape;
	if (on && shape.nr_rings == 1 && nr_cpu_ids > 1) {
		shape.nr_rings = dbf_storage_rings_for_cpus(&shape, nr_cpu_ids);
		return reshape(log, &shape, true, DBF_LOG_PER_CPU);
	}
	change_flags(log, DBF_LOG_PER_CPU, on);
	dbf_storage_spread_writers(log->storage, on);
	up(&log->mover);
	return 0;
}

/* For the flags that an operator can set. */
int dbf_log_set_flag(struct dbf_live_log *log, u32 flag, bool on)
{
	if (flag == DBF_LOG_PER_CPU)
		return set_per_cpu(log, on);
	if (flag == DBF_LOG_KEEP_FIRST && on && log->info.nr_areas < 2)
		return -EINVAL;
	change_flags(log, flag, on);
	if (flag == DBF_LOG_KEEP_FIRST && !on)
		change_kept(log, ANY_AREA, NO_AREA);
	return 0;
}

/* @area is a valid number, or DEBUG_FLUSH_ALL. */
int dbf_log_flush(struct dbf_live_log *log, int area)
{
	const struct dbf_shape *shape;
	int err = become_mover(log);
	unsigned int i;

	if (err)
		return err;
	shape = &log->storage->shape;
	mutex_lock(&log->lock);
	if (area == DEBUG_FLUSH_ALL)
		xchg(&log->active, writable(log->storage, 0));
	for (i = 0; i < dbf_count_rings(shape); i++)
		if (area == DEBUG_FLUSH_ALL || area == i / shape->nr_rings)
			dbf_ring_flush(&log->storage->rings[i]);
	mutex_unlock(&log->lock);

	/* The writer of an exception that is now flushed may yet have its area kept. */
	if (dbf_log_has_flag(log, DBF_LOG_KEEP_FIRST))
		dbf_quiesce_killable();
	if (area == DEBUG_FLUSH_ALL)
		change_kept(log, ANY_AREA, NO_AREA);
	else
		change_kept(log, area, NO_AREA);
	up(&log->mover);
	return 0;
}

/* Frees the slots of writers that died in an oops. */
void dbf_log_reclaim(struct dbf_live_log *log)
{
	unsigned int i;

	if (become_mover(log))
		return;
	for (i = 0; i < dbf_count_rings(&log->storage->shape); i++)
		dbf_ring_reclaim(&log->storage->rings[i], dbf_quiesce);
	up(&log->mover);
}

/* The caller holds the log's lock, or runs like a writer. */
struct dbf_log_totals dbf_log_totals(const struct dbf_live_log *log)
{
	const struct dbf_storage *storage = READ_ONCE(log->storage);
	struct dbf_log_totals totals = {};
	unsigned int i;

	for (i = 0; i < dbf_count_rings(&storage->shape); i++) {
		const struct dbf_ring *ring = &storage->rings[i];
		struct dbf_range window = dbf_ring_window(ring);

		totals.written += window.end;
		totals.flushed += ring->counters->floor;
		totals.overwritten += window.start - ring->counters->floor;
	}
	return totals;
}
