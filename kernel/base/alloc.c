// SPDX-License-Identifier: GPL-2.0
/*
 * Allocations that never push the machine out of memory.
 *
 * One that may fail can still take the last free page, and so make somebody
 * else's wake the OOM killer. So dbf leaves a reserve on every node, of the
 * memory that the kernel itself can use.
 */

#include <linux/cpuset.h>
#include <linux/highmem.h>
#include <linux/vmalloc.h>

#include "base/alloc.h"

#define MAX_RESERVE (SZ_128M >> PAGE_SHIFT)

/* In pages. High memory is of no use to a log. */
unsigned long dbf_alloc_total(void)
{
	return totalram_pages() - totalhigh_pages();
}

/* Free pages and clean page cache, less what the allocator holds back. */
static long usable_in_zone(struct zone *zone)
{
	long cache = zone_page_state(zone, NR_ZONE_INACTIVE_FILE) +
		     zone_page_state(zone, NR_ZONE_ACTIVE_FILE) -
		     zone_page_state(zone, NR_ZONE_WRITE_PENDING);
	long pages = zone_page_state(zone, NR_FREE_PAGES) -
		     zone_page_state(zone, NR_FREE_CMA_PAGES) -
		     high_wmark_pages(zone) - zone->lowmem_reserve[ZONE_NORMAL];

	/* Page cache that lies in CMA would make no room for the kernel. */
	cache -= max_t(long,
		       dbf_zone_cma_pages(zone) -
			       zone_page_state(zone, NR_FREE_CMA_PAGES),
		       0);
	/* Some of the cache is in use, and would come straight back. */
	cache -= min_t(long, cache / 2, low_wmark_pages(zone));
	return max(pages + max(cache, 0L), 0L);
}

/* Movable and high memory lie above ZONE_NORMAL, and do not count. */
static long spare_on_node(int node, bool is_small)
{
	struct zone *zones = NODE_DATA(node)->node_zones, *zone;
	unsigned long managed = 0, reserve;
	long pages = 0;

	for (zone = zones; zone <= zones + ZONE_NORMAL; zone++) {
		if (!managed_zone(zone))
			continue;
		managed += zone_managed_pages(zone);
		pages += usable_in_zone(zone);
	}
	reserve = min_t(unsigned long, managed / 16, MAX_RESERVE);
	return max_t(long, pages - (is_small ? reserve / 2 : reserve), 0);
}

static bool may_use(int node)
{
	return node_isset(node, cpuset_current_mems_allowed);
}

/* Whether it is worth starting to allocate that many pages. */
bool dbf_alloc_can_spare(unsigned long pages)
{
	unsigned long spare = 0;
	int node;

	for_each_node_state(node, N_NORMAL_MEMORY)
		if (may_use(node))
			spare += spare_on_node(node, dbf_alloc_is_small(pages));
	return spare && pages <= spare;
}

static struct page *alloc_on_node(int node, gfp_t gfp, bool is_small)
{
	if (!may_use(node) || !spare_on_node(node, is_small))
		return NULL;
	return alloc_pages_node(node, gfp | __GFP_THISNODE, 0);
}

/* One of many pages, from the nearest node or else any that can spare it. */
struct page *dbf_alloc_page(gfp_t gfp, bool is_small)
{
	int near = numa_mem_id(), node;
	struct page *page = alloc_on_node(near, gfp, is_small);

	for_each_node_state(node, N_NORMAL_MEMORY)
		if (!page && node != near)
			page = alloc_on_node(node, gfp, is_small);
	return page;
}

void *dbf_alloc_guarded(size_t size, gfp_t gfp)
{
	if (!dbf_alloc_can_spare(size >> PAGE_SHIFT))
		return NULL;
	return __vmalloc(size, gfp | __GFP_ZERO);
}

/*
 * vmalloc() allocates its page tables without the caller's flags, so this is for
 * buffers and tables that are small beside the reserve, not for entries.
 */
void *dbf_alloc(size_t size, gfp_t gfp)
{
	if (size <= PAGE_SIZE)
		return kzalloc(size, gfp);
	return dbf_alloc_guarded(size, gfp);
}
