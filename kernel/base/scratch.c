// SPDX-License-Identifier: GPL-2.0
/* Working space for writers. */

#include "base/scratch.h"

struct dbf_scratch __percpu *dbf_scratch __read_mostly;

/* After an oops, which no writer on this CPU survives. */
void dbf_scratch_reset(void)
{
	this_cpu_write(dbf_scratch->used, 0);
}

int __init dbf_scratch_init(void)
{
	dbf_scratch = alloc_percpu(struct dbf_scratch);
	return dbf_scratch ? 0 : -ENOMEM;
}

void dbf_scratch_exit(void)
{
	free_percpu(dbf_scratch);
}
