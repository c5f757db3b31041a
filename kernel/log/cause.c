// SPDX-License-Identifier: GPL-2.0
/* What stopped logging or ended the kernel, as the anchor tells it. */

#include <linux/sched.h>
#include <linux/stacktrace.h>

#include "base/anchor.h"
#include "base/clock.h"
#include "log/cause.h"
#include "message/dictionary.h"

/* From a panic's notifier, or from its printk(), up to its caller. */
#define MAX_FRAMES 24

void dbf_cause_record(struct dbf_incident *incident,
		      enum dbf_stop_reason reason, unsigned long ip,
		      const char *words)
{
	struct dbf_incident new = {
		.monotonic = ktime_get_mono_fast_ns(),
		.ip = ip,
		.reason = reason,
		.cpu = raw_smp_processor_id(),
		.pid = current->pid,
		.context = dbf_current_context(),
	};

	new.time = dbf_wall_time(new.monotonic);
	strscpy(new.task, current->comm, sizeof(new.task));
	strscpy(new.words, words, sizeof(new.words));
	/* The return address of panic() may lie behind the end of its caller. */
	if (ip)
		dbf_name_address(new.symbol, sizeof(new.symbol), ip,
				 reason == DBF_STOP_PANIC);

	/* A dump may come between any two stores, and goes by the reason. */
	new.reason = DBF_STOP_NONE;
	WRITE_ONCE(incident->reason, DBF_STOP_NONE);
	smp_wmb(); /* That comes before the rest, */
	*incident = new;
	smp_store_release(&incident->reason, reason); /* and this after it. */
	dbf_anchor_refresh();
}

/* In a panic: the address from which panic() was called, or 0. */
unsigned long dbf_cause_panic_caller(void)
{
#ifdef CONFIG_STACKTRACE
	static const char *const own[] = { "vpanic", "panic", "nmi_panic" };
	unsigned long frames[MAX_FRAMES];
	unsigned int count = stack_trace_save(frames, MAX_FRAMES, 0), i;
	bool is_past_panic = false;
	char name[16];

	for (i = 0; i < count; i++) {
		snprintf(name, sizeof(name), "%ps", (void *)frames[i] - 1);
		if (match_string(own, ARRAY_SIZE(own), name) >= 0)
			is_past_panic = true;
		else if (is_past_panic)
			return frames[i];
	}
#endif
	return 0;
}
