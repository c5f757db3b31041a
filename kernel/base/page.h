/* SPDX-License-Identifier: GPL-2.0 */
/* Pages that a dump can read, and the tables that link them. */
#ifndef _DBF_PAGE_H
#define _DBF_PAGE_H

#include <linux/io.h>

#include "base/seal.h"

/* Where pages come from. */
enum dbf_place {
	DBF_ANYWHERE, /* the reserved region while it lasts */
	DBF_IN_REGION,
	DBF_OUTSIDE_REGION,
};

struct dbf_anchor_page *dbf_page_make_anchor(void);
void dbf_page_free_anchor(struct dbf_anchor_page *anchor);
void *dbf_page_alloc(enum dbf_page_kind kind, u32 owner);
void dbf_page_hide(void *page);
void dbf_page_free(void *page);
phys_addr_t dbf_page_address(void *page);

/* Makes a link point to a page, or to none, once the page is ready for it. */
static inline void dbf_page_link(u64 *link, void *page)
{
	/* A dump is a reader that can come between any two stores. */
	smp_wmb();
	WRITE_ONCE(*link, page ? dbf_page_address(page) : 0);
	dbf_seal_member(*link);
}

/* A chain of pages that holds a growing row of 64-bit cells. */
struct dbf_table {
	struct dbf_table_page *first;
	struct dbf_table_page *last;
	unsigned int used; /* cells of the last page */
	enum dbf_place place; /* of its pages, and those that it links to */
};

int dbf_table_init(struct dbf_table *table, const struct dbf_table_page *like,
		   enum dbf_place place);
void dbf_table_for_each(struct dbf_table *table, void (*call)(void *page));
void *dbf_table_append(struct dbf_table *table, size_t size);
void *dbf_table_append_page(struct dbf_table *table, enum dbf_page_kind kind,
			    u32 index, u32 layout);

#endif /* _DBF_PAGE_H */
