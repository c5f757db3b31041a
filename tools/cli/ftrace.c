// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * One line of ftrace's text, or of perf script's.
 *
 * An event is TASK-PID (TGID) [CPU] FLAGS TIME: NAME: BODY, where TGID and
 * FLAGS depend on trace options. The latency format has CPU and FLAGS in one
 * word and may count in "us". A task's name can hold anything, so each dash
 * is tried in turn as the one before the pid. perf has a blank for that dash,
 * and SYSTEM:NAME for the name.
 *
 * Each scan_*() returns what follows its part, or NULL; and passes NULL on.
 */
#include "cli/ftrace.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define CPU_MAX 65535
#define MICROSECONDS 1000000

static const char *skip_blanks(const char *text)
{
	while (text && (*text == ' ' || *text == '\t'))
		text++;
	return text;
}

static const char *scan_word(const char *text, const char *word)
{
	size_t length = strlen(word);

	text = skip_blanks(text);
	return text && !strncmp(text, word, length) ? text + length : NULL;
}

static const char *scan_count(const char *text, uint64_t *count)
{
	char *end;

	text = skip_blanks(text);
	if (!text || !isdigit((unsigned char)*text))
		return NULL;
	*count = strtoull(text, &end, 10);
	return *count < UINT64_MAX ? end : NULL;
}

static const char *scan_cpu(const char *text, struct ftrace_line *line)
{
	uint64_t cpu = 0;

	text = scan_count(text, &cpu);
	if (!text || cpu > CPU_MAX)
		return NULL;
	line->cpu = (int)cpu;
	return text;
}

static const char *skip_tgid(const char *text)
{
	const char *tgid = scan_word(text, "(");

	if (!tgid)
		return text;
	return scan_word(tgid + strspn(tgid, " -0123456789"), ")");
}

static const char *skip_flags(const char *text)
{
	return text ? text + strcspn(text, " \t") : NULL;
}

static const char *scan_cpu_and_flags(const char *text,
				      struct ftrace_line *line)
{
	const char *bracket = scan_word(text, "[");

	if (!bracket)
		return skip_flags(scan_cpu(text, line));
	text = skip_blanks(scan_word(scan_cpu(bracket, line), "]"));
	return text && !isdigit((unsigned char)*text) ? skip_flags(text) : text;
}

static const char *scan_time(const char *text, struct ftrace_line *line)
{
	struct number *time = &line->time;

	text = skip_blanks(text);
	if (!text || !isdigit((unsigned char)*text))
		return NULL;
	text = number_scan(text, false, time);
	line->counts_ticks = !time->decimals;
	if (text && !strncmp(text, "us", 2) && line->counts_ticks) {
		time->fraction =
			(double)(time->whole % MICROSECONDS) / MICROSECONDS;
		time->whole /= MICROSECONDS;
		time->decimals = 6;
		line->counts_ticks = false;
		text += 2 + strspn(text + 2, "$@*#!+");
	}
	return scan_word(text, ":");
}

/* The options sym-offset and sym-addr put more behind a function's name. */
static const char *skip_place(const char *text)
{
	const char *address;

	if (!strncmp(text, "+0x", 3))
		text += strspn(text, "+/x0123456789abcdef");
	address = scan_word(text, "<");
	if (!address)
		return text;
	return scan_word(address + strspn(address, "0123456789abcdef"), ">");
}

static void split_event(const char *text, struct ftrace_line *line)
{
	size_t length = strcspn(text, ":+ \t");
	const char *colon = skip_place(text + length);
	bool named = colon && *colon == ':';

	line->event = text;
	line->event_length = named ? length : 0;
	line->body = named ? skip_blanks(colon + 1) : text;
}

static bool parse_event(const char *text, char before_pid,
			struct ftrace_line *line)
{
	bool is_perf = before_pid == ' ';

	for (; (text = strchr(text, before_pid)); text++) {
		uint64_t pid = 0;
		const char *rest = scan_count(text + 1, &pid);

		if (is_perf && rest && *rest == '/')
			rest = scan_count(rest + 1, &pid);
		if (!rest || !isblank((unsigned char)*rest) ||
		    pid > INT32_MAX || (is_perf && !scan_word(rest, "[")))
			continue;
		rest = scan_cpu_and_flags(skip_tgid(rest), line);
		rest = skip_blanks(scan_time(rest, line));
		if (!rest)
			continue;
		line->pid = (long)pid;
		split_event(rest, line);
		if (is_perf && line->body == rest + line->event_length + 1)
			split_event(line->body, line);
		/* trace-cmd puts its own name for the event first. */
		if (ftrace_event_is(line, "print") &&
		    scan_word(line->body, "tracing_mark_write"))
			split_event(line->body, line);
		return true;
	}
	return false;
}

/*
 * The kernel's "CPU:1 [LOST 7 EVENTS]" or trace-cmd's "CPU:1 [7 EVENTS
 * DROPPED]". Either may lack the count; trace-cmd may put "INSTANCE: " first.
 */
static bool parse_lost(const char *text, struct ftrace_line *line)
{
	const char *kernel, *counted;

	text = scan_word(strstr(text, "CPU:"), "CPU:");
	text = scan_word(scan_cpu(text, line), "[");
	kernel = scan_word(text, "LOST");
	if (kernel)
		text = kernel;
	counted = scan_count(text, &line->lost);
	return scan_word(counted ? counted : text,
			 kernel ? "EVENTS]" : "EVENTS DROPPED]");
}

static bool parse_overrun(const char *text, struct ftrace_line *line)
{
	const char *counts =
		scan_word(text, "# entries-in-buffer/entries-written:");
	uint64_t kept = 0, written = 0;

	if (!counts && scan_word(text, "# latency:"))
		counts = scan_word(strstr(text, ", #"), ", #");
	counts = scan_count(counts, &kept);
	if (!scan_count(scan_word(counts, "/"), &written) || written <= kept)
		return false;
	line->lost = written - kept;
	return true;
}

static bool is_preamble(const char *text)
{
	uint64_t count;

	return scan_count(scan_word(text, "cpus="), &count) ||
	       scan_count(scan_word(text, "version ="), &count) ||
	       scan_word(scan_count(scan_word(text, "CPU"), &count),
			 "is empty");
}

enum ftrace_kind ftrace_parse(const char *text, struct ftrace_line *line)
{
	memset(line, 0, sizeof(*line));
	if (parse_event(text, '-', line) ||
	    (strchr(text, '[') && parse_event(text, ' ', line)))
		return text[0] == '#' ? FTRACE_COMMENT : FTRACE_EVENT;
	if (parse_lost(text, line))
		return FTRACE_LOST;
	if (scan_word(scan_cpu(scan_word(text, "##### CPU"), line),
		      "buffer started"))
		return FTRACE_CPU_STARTED;
	line->cpu = -1;
	if (parse_overrun(text, line))
		return FTRACE_OVERRUN;
	text = skip_blanks(text);
	return !*text || *text == '#' || is_preamble(text) ? FTRACE_COMMENT :
							     FTRACE_OTHER;
}

bool ftrace_event_is(const struct ftrace_line *line, const char *name)
{
	return line->event_length == strlen(name) &&
	       !memcmp(line->event, name, line->event_length);
}
