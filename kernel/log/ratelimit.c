// SPDX-License-Identifier: GPL-2.0
/*
 * The limit of dbf_sprintf_ratelimited(). The kernel's own takes a lock, and
 * reports through printk.
 */

#include <linux/dbf.h>
#include <linux/jiffies.h>

#define INTERVAL (5 * HZ)
#define BURST 10

int dbf_ratelimit(struct dbf_ratelimit *limit)
{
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
