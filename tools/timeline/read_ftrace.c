// SPDX-License-Identifier: GPL-2.0-or-later
/* ftrace's text. Each CPU has a buffer of its own, and loses events alone. */
#include "cli/ftrace.h"
#include "timeline/input.h"

#include <fnmatch.h>

/* A buffer that has overrun holds a page or more, which prints as no less. */
#define FULL_BUFFER_TEXT 1024

struct cpu {
	/* How many stamps there were before its first event, after its latest. */
	size_t stamps_before, stamps_after;
	size_t text; /* bytes of its events */
};

struct trace {
	struct source *source;
	ARRAY(struct cpu) cpus;
	bool overrun;
	struct oddity strays;
};

static struct cpu *cpu_of(struct trace *trace, const struct ftrace_line *line)
{
	while (trace->cpus.count <= (size_t)line->cpu)
		array_push(trace->cpus, (struct cpu){ 0 });
	return &trace->cpus.at[line->cpu];
}

static bool is_wanted(const struct source *source,
		      const struct ftrace_line *line)
{
	char name[128];

	if (!source->only)
		return true;
	snprintf(name, sizeof(name), "%.*s", (int)line->event_length,
		 line->event);
	return !fnmatch(source->only, name, 0);
}

static void add_event(struct trace *trace, const struct ftrace_line *line,
		      const char *text, unsigned long number)
{
	struct source *source = trace->source;
	struct cpu *cpu = cpu_of(trace, line);
	struct entry entry = {
		.time = line->time,
		.unit = line->counts_ticks && source->hz ? 1 / source->hz : 1,
		.line = number,
		.cpu = line->cpu,
	};

	if (line->counts_ticks && !source->hz && !source->field)
		source_fail_at(
			source, number,
			"this trace clock counts ticks (give their rate with hz=F)");
	if (!cpu->text)
		cpu->stamps_before = source->stamps.count;
	cpu->text += strlen(text);
	if (is_wanted(source, line))
		read_log_message(source, line->body, &entry, true);
	cpu->stamps_after = source->stamps.count;
}

static void add_line(struct trace *trace, const char *text,
		     unsigned long number)
{
	struct source *source = trace->source;
	struct ftrace_line line;
	struct tags tags = { 0 };

	switch (ftrace_parse(text, &line)) {
	case FTRACE_EVENT:
		add_event(trace, &line, text, number);
		break;
	case FTRACE_LOST:
		source_add_loss(source, cpu_of(trace, &line)->stamps_after);
		source_count_lost(source, line.lost);
		break;
	case FTRACE_OVERRUN:
		trace->overrun = true;
		source_count_lost(source, line.lost);
		break;
	case FTRACE_CPU_STARTED:
		source_add_loss(source, 0);
		if (!source->lost)
			source_count_lost(source, 0);
		break;
	case FTRACE_OTHER:
		if (source_find_tags(source, text, number, &tags))
			oddity_note(&trace->strays, number);
		break;
	case FTRACE_COMMENT:
		break;
	}
}

/*
 * The header does not say which CPUs overran, and the kernel does not always
 * print "buffer started". Any CPU whose buffer may be full lost what came
 * before its first event; in an excerpt, where none is, any CPU at all.
 */
static void place_overrun(struct trace *trace)
{
	struct loss of_full = { 0 }, of_any = { 0 };
	bool any_full = false;

	for (size_t i = 0; i < trace->cpus.count; i++) {
		const struct cpu *cpu = &trace->cpus.at[i];
		bool full = cpu->text >= FULL_BUFFER_TEXT;

		of_any.last = dbf_max(of_any.last, cpu->stamps_before);
		if (full)
			of_full.last =
				dbf_max(of_full.last, cpu->stamps_before);
		any_full |= full;
	}
	array_push(trace->source->losses, any_full ? of_full : of_any);
	/* The page that a reader took stays, and the loss comes behind it. */
	trace->source->blind_spot =
		"`trace` hides where it overran if trace_pipe was read before (clear it first)";
}

void read_ftrace(struct source *source, struct dbf_lines *lines)
{
	struct trace trace = { .source = source };

	while (source_next_line(source, lines))
		add_line(&trace, lines->text, lines->number);
	if (trace.overrun)
		place_overrun(&trace);
	source_warn_oddity(source, &trace.strays,
			   "ignored a tag on a line that is no ftrace event");
}
