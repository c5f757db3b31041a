/* SPDX-License-Identifier: GPL-2.0 */
/* Working space for writers. */
#ifndef _DBF_SCRATCH_H
#define _DBF_SCRATCH_H

#include <linux/percpu.h>

/*
 * Writers can neither allocate nor count on much stack. Each CPU has a buffer for
 * a writer, and for up to three more that interrupt it. Preemption must be off.
 */

#define DBF_SCRATCH_SIZE 4096
#define DBF_SCRATCH_DEPTH 4

struct dbf_scratch {
	unsigned int used; /* first, where one instruction reaches it */
	char buffers[DBF_SCRATCH_DEPTH * DBF_SCRATCH_SIZE] __aligned(8);
};

extern struct dbf_scratch __percpu *dbf_scratch DBF_LOCAL;

int dbf_scratch_init(void);
void dbf_scratch_exit(void);
void dbf_scratch_reset(void);

/* Returns a buffer, which has to be put, or NULL. */
static __always_inline void *dbf_scratch_get(void)
{
	struct dbf_scratch *scratch = raw_cpu_ptr(dbf_scratch);
	/* Whoever interrupts this leaves it as it was. */
	unsigned int used = READ_ONCE(scratch->used);

	if (unlikely(used == sizeof(scratch->buffers)))
		return NULL;
	WRITE_ONCE(scratch->used, used + DBF_SCRATCH_SIZE);
	barrier();
	return scratch->buffers + used;
}

static __always_inline void dbf_scratch_put(void)
{
	barrier();
	raw_cpu_sub(dbf_scratch->used, DBF_SCRATCH_SIZE);
}

#endif /* _DBF_SCRATCH_H */
