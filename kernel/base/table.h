/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _DBF_TABLE_H
#define _DBF_TABLE_H

#include "base/page.h"

/* A chain of pages that holds a growing row of 64-bit cells. */
struct dbf_table {
	struct dbf_table_page *first;
	struct dbf_table_page *last;
	unsigned int used; /* cells of the last page */
};

int dbf_table_init(struct dbf_table *table, u32 owner, u8 generation,
		   u32 pages_per_area, u32 nr_areas);
void dbf_table_destroy(struct dbf_table *table);
void *dbf_table_append(struct dbf_table *table, size_t size);
void *dbf_table_append_page(struct dbf_table *table, enum dbf_page_kind kind,
			    u32 index, u32 layout);

#endif /* _DBF_TABLE_H */
