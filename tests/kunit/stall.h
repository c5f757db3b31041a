/* SPDX-License-Identifier: GPL-2.0 */
/* Writers that stop in the middle of an entry. */
#ifndef _DBF_KUNIT_STALL_H
#define _DBF_KUNIT_STALL_H

#include <kunit/test.h>
#include <linux/completion.h>

#include "base/ring.h"

/* A writer of one slot, taken step by step. */
struct slow_writer {
	struct dbf_ring *ring;
	struct dbf_slot *slot;
	u64 position;
};

struct slow_writer slow_reserve(struct dbf_ring *ring);
bool slow_claim(struct slow_writer *writer);
struct slow_writer slow_open(struct kunit *test, struct dbf_ring *ring);
void slow_commit(struct slow_writer *writer, u64 time, const void *data,
		 size_t length);

/*
 * A writer on another CPU that is held up, with preemption off, for far longer
 * than the operation under test takes if that does not wait for it.
 */
struct stall {
	/* Optional. The writer's first step, and its last unless overtaken. */
	void (*enter)(struct stall *stall);
	void (*leave)(struct stall *stall);
	/* Optional. A longer hold, for an operation that must not wait. */
	unsigned int ms;

	/* private: */
	struct task_struct *task;
	struct completion entered;
	bool is_over;
	bool was_overtaken;
};

void stall_begin(struct kunit *test, struct stall *stall);
bool stall_was_waited_for(struct stall *stall);

#endif /* _DBF_KUNIT_STALL_H */
