/* SPDX-License-Identifier: GPL-2.0 */
/* The pages of a log's areas. */
#ifndef _DBF_STORAGE_H
#define _DBF_STORAGE_H

#include <linux/kref.h>

#include "base/page.h"
#include "base/ring.h"

struct dbf_shape {
	unsigned int pages; /* per ring */
	unsigned int nr_areas;
	unsigned int nr_rings; /* per area */
	unsigned int buf_size;
	bool has_pid;
};

struct dbf_area {
	struct dbf_ring *rings;
	unsigned int cpu_mask; /* from a CPU's number to its ring's */
	unsigned int number;
	struct dbf_area *next; /* where an exception moves on to */
};

/* One generation of a log's memory. A resize replaces all of it. */
struct dbf_storage {
	struct dbf_shape shape;
	struct kref refs; /* the log's, and those of its readers */
	atomic_long_t copied; /* the pages that those readers have copies in */
	struct dbf_table table;
	struct dbf_ring_page *pages;
	unsigned long nr_pages;
	struct dbf_ring *rings; /* area by area */
	struct dbf_area areas[];
};

bool dbf_storage_is_too_large(const struct dbf_shape *shape);
unsigned int dbf_storage_rings_for_cpus(const struct dbf_shape *shape,
					unsigned int nr_cpus);
struct dbf_storage *dbf_storage_create(u32 owner, u8 generation,
				       const struct dbf_shape *shape);
void dbf_storage_spread_writers(struct dbf_storage *storage, bool per_cpu);
void dbf_storage_retire(struct dbf_storage *storage);
void dbf_storage_put(struct dbf_storage *storage);

static inline unsigned int dbf_count_rings(const struct dbf_shape *shape)
{
	return shape->nr_areas * shape->nr_rings;
}

#endif /* _DBF_STORAGE_H */
