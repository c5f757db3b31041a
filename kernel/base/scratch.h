/* SPDX-License-Identifier: GPL-2.0 */
/* Working space for writers. */
#ifndef _DBF_SCRATCH_H
#define _DBF_SCRATCH_H

#include <linux/percpu.h>

/*
 * Working space for writers, who can neither allocate nor count on much stack.
 * Each CPU has a buffer for a writer, and smaller ones for up to three more
 * that interrupt it. Preemption must be off.
 */

#define DBF_SCRATCH_MAX 4096
#define DBF_SCRATCH_MIN 1024
#define DBF_SCRATCH_DEPTH 4

struct dbf_scratch {
	char first[DBF_SCRATCH_MAX] __aligned(8);
	char nested[DBF_SCRATCH_DEPTH - 1][DBF_SCRATCH_MIN];
	unsigned int depth;
};

extern struct dbf_scratch __percpu *dbf_scratch DBF_LOCAL;

int dbf_scratch_init(void);
void dbf_scratch_exit(void);
void dbf_scratch_reset(void);

/* Returns a buffer and its size, or NULL. Either way, put it afterwards. */
static __always_inline void *dbf_scratch_get(size_t *size)
{
	struct dbf_scratch *scratch = raw_cpu_ptr(dbf_scratch);
	/* Whoever interrupts this leaves the depth as it found it. */
	unsigned int depth = READ_ONCE(scratch->depth);

	WRITE_ONCE(scratch->depth, depth + 1);
	barrier();
	if (likely(!depth)) {
		*size = DBF_SCRATCH_MAX;
		return scratch->first;
	}
	*size = DBF_SCRATCH_MIN;
	return depth < DBF_SCRATCH_DEPTH ? scratch->nested[depth - 1] : NULL;
}

/* The largest buffer, which only the outermost writer gets, or false. */
static __always_inline bool dbf_scratch_get_first(void **buf)
{
	struct dbf_scratch *scratch = raw_cpu_ptr(dbf_scratch);

	if (unlikely(READ_ONCE(scratch->depth)))
		return false;
	WRITE_ONCE(scratch->depth, 1);
	barrier();
	*buf = scratch->first;
	return true;
}

static __always_inline void dbf_scratch_put(void)
{
	barrier();
	raw_cpu_dec(dbf_scratch->depth);
}

#endif /* _DBF_SCRATCH_H */
