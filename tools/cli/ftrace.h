/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One line of trace, trace_pipe, "trace-cmd report" or "perf script". */
#ifndef DBF_UTIL_FTRACE_H
#define DBF_UTIL_FTRACE_H

#include "cli/number.h"

#include <stddef.h>

enum ftrace_kind {
	/* None of the below: a stack trace, the rest of a message, prose. */
	FTRACE_OTHER,
	/* An empty line, a # comment or trace-cmd's preamble. */
	FTRACE_COMMENT,
	FTRACE_EVENT,
	/* @cpu lost @lost events (0: not counted) since its previous one. */
	FTRACE_LOST,
	/* The header of "trace": the oldest @lost events were overwritten. */
	FTRACE_OVERRUN,
	/* After an overrun: what @cpu logged before this line may be gone. */
	FTRACE_CPU_STARTED,
};

/* The strings point into the line that was parsed. */
struct ftrace_line {
	int cpu; /* -1 where the line names none */
	uint64_t lost;

	/* The rest is for FTRACE_EVENT. */
	long pid;
	/* Seconds; ticks if @counts_ticks (the clocks x86-tsc and counter). */
	struct number time;
	bool counts_ticks;
	/* "cpu_idle", "tracing_mark_write"; empty for the function tracer. */
	const char *event;
	size_t event_length;
	const char *body; /* "state=1 cpu_id=0" */
};

/* @text is one line, without its line end. */
enum ftrace_kind ftrace_parse(const char *text, struct ftrace_line *line);

bool ftrace_event_is(const struct ftrace_line *line, const char *name);

#endif
