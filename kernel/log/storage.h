/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _DBF_STORAGE_H
#define _DBF_STORAGE_H

#include "base/page.h"
#include "base/ring.h"

struct dbf_storage_area {
	struct dbf_ring ring;
	struct dbf_storage_area *next; /* where an exception moves on to */
	unsigned int number;
};

/* One generation of a log's memory. A resize replaces all of it. */
struct dbf_storage {
	struct dbf_table table;
	void **pages;
	unsigned long nr_pages;
	struct dbf_storage_area areas[];
};

bool dbf_storage_is_too_large(unsigned int pages_per_area,
			      unsigned int nr_areas);
struct dbf_storage *dbf_storage_create(u32 owner, u8 generation,
				       unsigned int pages_per_area,
				       unsigned int nr_areas,
				       unsigned int buf_size);
void dbf_storage_destroy(struct dbf_storage *storage);

#endif /* _DBF_STORAGE_H */
