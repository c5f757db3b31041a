// SPDX-License-Identifier: GPL-2.0
/* Pages that describe themselves to the reader of a dump. */

#include <linux/mm.h>
#include <linux/random.h>

#include "base/alloc.h"
#include "base/page.h"

static u32 load_id;

static void *stamp(struct page *page, const struct dbf_page_header *identity)
{
	struct dbf_page_header *header = page_address(page);

	clear_page(header);
	*header = *identity;
	header->version = DBF_FORMAT_VERSION;
	header->machine = PAGE_SHIFT |
			  (IS_ENABLED(CONFIG_64BIT) ? DBF_MACHINE_64BIT : 0);
	header->self = virt_to_phys(header);
	header->load = load_id;
	/* A dump must not see the magic above what the page held before. */
	smp_wmb();
	header->magic = DBF_PAGE_MAGIC;
	return header;
}

/*
 * A zeroed page with a header. @identity gives its kind, generation, owner,
 * index and layout.
 */
void *dbf_page_alloc(const struct dbf_page_header *identity)
{
	struct page *page = alloc_page(DBF_GFP);

	/* No link can point to address 0. */
	if (page && !page_to_pfn(page)) {
		struct page *first = page;

		page = alloc_page(DBF_GFP);
		__free_page(first);
	}
	return page ? stamp(page, identity) : NULL;
}

/* The same, on a multiple of DBF_ANCHOR_ALIGN if such a page can be had. */
void *__init dbf_page_alloc_aligned(const struct dbf_page_header *identity)
{
	unsigned int order = get_order(DBF_ANCHOR_ALIGN);
	struct page *page = alloc_pages(DBF_GFP, order);
	unsigned int i;

	if (!page) {
		pr_info("no aligned page; finding logs in a dump will take a scan\n");
		return dbf_page_alloc(identity);
	}
	split_page(page, order);
	for (i = 1; i < 1U << order; i++)
		__free_page(page + i);
	return stamp(page, identity);
}

void dbf_page_free(void *page)
{
	if (!page)
		return;
	WRITE_ONCE(((struct dbf_page_header *)page)->magic, 0);
	clear_page(page);
	free_page((unsigned long)page);
}

void __init dbf_page_init(void)
{
	load_id = get_random_u32();
}
