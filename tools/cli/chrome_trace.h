/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Chrome's trace event JSON, which Perfetto opens. */
#ifndef DBF_UTIL_CHROME_TRACE_H
#define DBF_UTIL_CHROME_TRACE_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

struct dbf_trace {
	FILE *out;
	/*
	 * Readers take a time as a double, which holds the nanoseconds of 52
	 * days. So wall times count from this, which the metadata names. Set it
	 * before the first event.
	 */
	int64_t origin;
	bool open;
};

void dbf_trace_begin(struct dbf_trace *trace, FILE *out);

/* Name a track. Tracks are numbered from 1, and shown in that order. */
void dbf_trace_track(struct dbf_trace *trace, unsigned int track,
		     const char *name);

/*
 * Start an event of @phase ('i' instant, 'X' slice, 's', 't', 'f' flow) at
 * @time nanoseconds. Its object stays open until the next call: print further
 * members, such as `,"dur":1` or `,"args":{}`, to the stream.
 */
void dbf_trace_event(struct dbf_trace *trace, char phase, unsigned int track,
		     int64_t time, const char *name, size_t name_size);

void dbf_trace_end(struct dbf_trace *trace);

#endif /* DBF_UTIL_CHROME_TRACE_H */
