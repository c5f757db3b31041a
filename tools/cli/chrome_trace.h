/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Chrome's trace event JSON, which Perfetto opens, on standard output. */
#ifndef DBF_UTIL_CHROME_TRACE_H
#define DBF_UTIL_CHROME_TRACE_H

#include <stddef.h>
#include <stdint.h>

void dbf_trace_begin(void);

/* Name a track. Tracks are numbered from 1, and shown in that order. */
void dbf_trace_track(unsigned int track, const char *name);

/*
 * Start an event of @phase ('i' instant, 'X' slice, 's', 't', 'f' flow) at
 * @time nanoseconds. Its object stays open until the next call: print further
 * members, such as `,"dur":1` or `,"args":{}`.
 */
void dbf_trace_event(char phase, unsigned int track, int64_t time,
		     const char *name, size_t name_size);

/* The metadata names the wall time @origin as that of time 0, unless it is 0. */
void dbf_trace_end(int64_t origin);

#endif /* DBF_UTIL_CHROME_TRACE_H */
