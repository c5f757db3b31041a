/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _DBF_PAGE_H
#define _DBF_PAGE_H

#include <linux/io.h>
#include <uapi/dbf_format.h>

void dbf_page_init(void);
void *dbf_page_alloc(const struct dbf_page_header *identity);
void *dbf_page_alloc_aligned(const struct dbf_page_header *identity);
void dbf_page_free(void *page);

/* Makes a link point to a page, or to none, once the page is ready for it. */
static inline void dbf_page_link(u64 *link, void *page)
{
	/* A dump is a reader that can come between any two stores. */
	smp_wmb();
	WRITE_ONCE(*link, page ? virt_to_phys(page) : 0);
}

#endif /* _DBF_PAGE_H */
