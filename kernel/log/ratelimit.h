/* SPDX-License-Identifier: GPL-2.0 */
/* What a log keeps for dbf_sprintf_ratelimited(). */
#ifndef _DBF_RATELIMIT_H
#define _DBF_RATELIMIT_H

#include <linux/types.h>

#define DBF_NR_RATELIMITS 16

/* Of one call site, in one log. Starts as zeros. */
struct dbf_ratelimit {
	const void *site;
	unsigned long start;
	atomic_t calls;
};

#endif /* _DBF_RATELIMIT_H */
