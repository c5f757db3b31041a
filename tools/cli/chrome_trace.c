// SPDX-License-Identifier: GPL-2.0-or-later
/* Writing Chrome's trace event JSON. */
#include "cli/chrome_trace.h"

#include <inttypes.h>
#include <string.h>

#include "cli/escape.h"
#include "util/times.h"

static bool event_is_open;

void dbf_trace_begin(void)
{
	puts("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[");
}

static void open_event(char phase, unsigned int track)
{
	printf("%s{\"ph\":\"%c\",\"pid\":1,\"tid\":%u,\"name\":",
	       event_is_open ? "},\n" : "", phase, track);
	event_is_open = true;
}

void dbf_trace_track(unsigned int track, const char *name)
{
	open_event('M', track);
	fputs("\"thread_name\",\"args\":{\"name\":", stdout);
	dbf_json_string(stdout, name, strlen(name));
	putchar('}');
}

void dbf_trace_event(char phase, unsigned int track, int64_t time,
		     const char *name, size_t name_size)
{
	uint64_t size = time < 0 ? -(uint64_t)time : (uint64_t)time;

	open_event(phase, track);
	dbf_json_string(stdout, name, name_size);
	printf(",\"ts\":%s%" PRIu64 ".%03u", time < 0 ? "-" : "", size / 1000,
	       (unsigned int)(size % 1000));
	if (phase == 'i')
		fputs(",\"s\":\"t\"", stdout);
}

void dbf_trace_end(int64_t origin)
{
	fputs(event_is_open ? "}\n]" : "]", stdout);
	if (origin)
		printf(",\"metadata\":{\"origin\":\"%s\"}",
		       DBF_TIME_TEXT(origin));
	puts("}");
}
