// SPDX-License-Identifier: GPL-2.0-or-later
/* Writing Chrome's trace event JSON. */
#include "cli/chrome_trace.h"

#include <inttypes.h>
#include <string.h>

#include "cli/escape.h"
#include "util/times.h"

void dbf_trace_begin(struct dbf_trace *trace, FILE *out)
{
	*trace = (struct dbf_trace){ .out = out };
	fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n", out);
}

static void open_event(struct dbf_trace *trace, char phase, unsigned int track)
{
	fprintf(trace->out, "%s{\"ph\":\"%c\",\"pid\":1,\"tid\":%u,\"name\":",
		trace->open ? "},\n" : "", phase, track);
	trace->open = true;
}

void dbf_trace_track(struct dbf_trace *trace, unsigned int track,
		     const char *name)
{
	open_event(trace, 'M', track);
	fputs("\"thread_name\",\"args\":{\"name\":", trace->out);
	dbf_json_string(trace->out, name, strlen(name));
	putc('}', trace->out);
}

void dbf_trace_event(struct dbf_trace *trace, char phase, unsigned int track,
		     int64_t time, const char *name, size_t name_size)
{
	uint64_t size = (uint64_t)time - (uint64_t)trace->origin;
	bool early = time < trace->origin;

	if (early)
		size = -size;
	open_event(trace, phase, track);
	dbf_json_string(trace->out, name, name_size);
	fprintf(trace->out, ",\"ts\":%s%" PRIu64 ".%03u", early ? "-" : "",
		size / 1000, (unsigned int)(size % 1000));
	if (phase == 'i')
		fputs(",\"s\":\"t\"", trace->out);
}

void dbf_trace_end(struct dbf_trace *trace)
{
	char origin[DBF_TIME_SIZE];

	dbf_format_time(origin, trace->origin);
	fputs(trace->open ? "}\n]" : "]", trace->out);
	if (trace->origin)
		fprintf(trace->out, ",\"metadata\":{\"origin\":\"%s\"}",
			origin);
	fputs("}\n", trace->out);
}
