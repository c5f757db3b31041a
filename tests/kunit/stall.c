// SPDX-License-Identifier: GPL-2.0
/* Writers that stop where timing would rarely stop them. */

#include <linux/kthread.h>
#include <linux/ktime.h>
#include <linux/sched/task.h>

#include "stall.h"

#define STALL_MS 200

struct slow_writer slow_reserve(struct dbf_ring *ring)
{
	return (struct slow_writer){
		.ring = ring,
		.position = dbf_ring_reserve(ring, 1),
	};
}

bool slow_claim(struct slow_writer *writer)
{
	writer->slot = dbf_ring_claim(writer->ring, writer->position);
	return writer->slot;
}

struct slow_writer slow_open(struct kunit *test, struct dbf_ring *ring)
{
	struct slow_writer writer = slow_reserve(ring);

	KUNIT_ASSERT_TRUE(test, slow_claim(&writer));
	return writer;
}

void slow_commit(struct slow_writer *writer, u64 time, const void *data,
		 size_t length)
{
	writer->slot->source = 0;
	dbf_ring_stamp(writer->slot, time);
	memcpy_and_pad(writer->slot->data, writer->ring->buf_size, data, length,
		       0);
	dbf_ring_commit(writer->slot, DBF_SLOT_FIRST | DBF_SLOT_LAST);
}

static int hold_up(void *arg)
{
	struct stall *stall = arg;
	ktime_t end;

	preempt_disable();
	if (stall->enter)
		stall->enter(stall);
	complete(&stall->entered);
	end = ktime_add_ms(ktime_get(), stall->ms ?: STALL_MS);
	while (!READ_ONCE(stall->is_over) && ktime_before(ktime_get(), end))
		cpu_relax();
	/* Then what it was using may be gone. */
	stall->was_overtaken = READ_ONCE(stall->is_over);
	if (stall->leave && !stall->was_overtaken)
		stall->leave(stall);
	preempt_enable();
	return 0;
}

/* Nothing may end the case before stall_was_waited_for(). */
void stall_begin(struct kunit *test, struct stall *stall)
{
	unsigned int here = cpumask_first(cpu_online_mask);

	KUNIT_ASSERT_GE(test, num_online_cpus(), 2);
	KUNIT_ASSERT_EQ(test, set_cpus_allowed_ptr(current, cpumask_of(here)),
			0);
	init_completion(&stall->entered);
	stall->task = kthread_create(hold_up, stall, "dbf_stall");
	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, stall->task);
	get_task_struct(stall->task);
	kthread_bind(stall->task, cpumask_next(here, cpu_online_mask));
	wake_up_process(stall->task);
	wait_for_completion(&stall->entered);
}

/* To be called as soon as the operation under test has returned. */
bool stall_was_waited_for(struct stall *stall)
{
	WRITE_ONCE(stall->is_over, true);
	kthread_stop_put(stall->task);
	return !stall->was_overtaken;
}
