// SPDX-License-Identifier: GPL-2.0
/*
 * The limit of dbf_sprintf_ratelimited(). The kernel's own takes a lock, and
 * reports through printk.
 */

#include <linux/hash.h>
#include <linux/jiffies.h>

#include "log/log.h"

#define INTERVAL (5 * HZ)
#define BURST 10

/* The site's own limit, a free one, one whose interval is over, or a shared one. */
static struct dbf_ratelimit *limit_for(struct dbf_ratelimit *limits,
				       const void *site)
{
	const void *holder;
	unsigned int i;

	for (i = 0; i < DBF_NR_RATELIMITS; i++) {
		holder = READ_ONCE(limits[i].site) ?:
				 cmpxchg(&limits[i].site, NULL, site);
		if (!holder || holder == site)
			return &limits[i];
	}
	for (i = 0; i < DBF_NR_RATELIMITS; i++) {
		if (jiffies - READ_ONCE(limits[i].start) >= INTERVAL) {
			WRITE_ONCE(limits[i].site, site);
			return &limits[i];
		}
	}
	return &limits[hash32_ptr(site) % DBF_NR_RATELIMITS];
}

int dbf_ratelimit(debug_info_t *id, const void *site)
{
	struct dbf_ratelimit *limit = limit_for(dbf_log_of(id)->limits, site);
	unsigned long start = READ_ONCE(limit->start), now = jiffies;
	unsigned int calls;

	/* Of those who find the interval over, one starts the next. */
	if (now - start >= INTERVAL &&
	    cmpxchg(&limit->start, start, now) == start) {
		calls = atomic_xchg(&limit->calls, 1);
		return min_t(unsigned int,
			     calls - min_t(unsigned int, calls, BURST),
			     INT_MAX);
	}
	calls = atomic_inc_return(&limit->calls);
	if (calls <= BURST)
		return 0;
	return calls == BURST + 1 ? DBF_RATELIMIT_REACHED :
				    DBF_RATELIMIT_SUPPRESSED;
}
EXPORT_SYMBOL(dbf_ratelimit);
