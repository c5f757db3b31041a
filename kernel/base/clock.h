/* SPDX-License-Identifier: GPL-2.0 */
/* The writers' clock, and the stamp that they put on an entry. */
#ifndef _DBF_CLOCK_H
#define _DBF_CLOCK_H

#include <linux/ktime.h>
#include <linux/preempt.h>
#include <uapi/dbf_format.h>

/* From the CPU's counter to monotonic time, as of the timekeeper's last update. */
struct dbf_clock {
	u64 cycles; /* the counter then; 0 while this must not be used */
	u64 window; /* for how many cycles more it holds */
	u64 scale; /* nanoseconds per cycle, times 2^32 */
	u64 time;
};

extern struct dbf_clock dbf_clock DBF_LOCAL;

int dbf_clock_init(void);
void dbf_clock_exit(void);

/* Any context. If this fails, ask the kernel's clock. */
static __always_inline bool dbf_clock_read(const struct dbf_clock *clock,
					   u64 *time)
{
#if DBF_HAVE_COUNTER
	u64 cycles, elapsed;

	/* clock:C, pairs with clock:B. The rest is no older than the cycles. */
	cycles = smp_load_acquire(&clock->cycles);
	if (unlikely(!cycles))
		return false;
	elapsed = dbf_read_counter() - cycles;
	if (unlikely(elapsed >= clock->window))
		return false;
	*time = clock->time + (elapsed * clock->scale >> 32);
	/* clock:D, pairs with clock:A. An update shows in the cycles. */
	smp_rmb();
	/* An update may be under way: that is what this finds out. */
	return likely(data_race(clock->cycles) == cycles);
#else
	return false;
#endif
}

static __always_inline enum dbf_slot_context dbf_current_context(void)
{
	if (in_task())
		return DBF_IN_TASK;
	if (in_nmi())
		return DBF_IN_NMI;
	return hardirq_count() ? DBF_IN_HARDIRQ : DBF_IN_SOFTIRQ;
}

static __always_inline u64 dbf_stamp_of(u64 time)
{
	if (likely(in_task()))
		return time;
	return time | (u64)dbf_current_context() << DBF_STAMP_CONTEXT_SHIFT;
}

static __always_inline u64 dbf_stamp_now(void)
{
	u64 time;

	if (unlikely(!dbf_clock_read(&dbf_clock, &time)))
		time = ktime_get_mono_fast_ns();
	return dbf_stamp_of(time);
}

#endif /* _DBF_CLOCK_H */
