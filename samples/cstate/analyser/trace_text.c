// SPDX-License-Identifier: GPL-2.0
/* Reads power events from the text of ftrace, trace-cmd report or bpftrace. */
#define _GNU_SOURCE
#include <err.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "capture.h"
#include "cli/ftrace.h"
#include "util/lines.h"
#include "cli/program.h"

#define NSEC_PER_SEC 1000000000

static const char *to_nanoseconds(const struct number *time, bool in_seconds,
				  uint64_t *ns)
{
	if (time->negative ||
	    (in_seconds && time->whole >= UINT64_MAX / NSEC_PER_SEC))
		return "the time is out of range";
	*ns = in_seconds ? time->whole * NSEC_PER_SEC +
				   llround(time->fraction * NSEC_PER_SEC) :
			   time->whole;
	return NULL;
}

static const char *read_ftrace_event(struct capture *capture,
				     const struct ftrace_line *line)
{
	uint64_t time;
	const char *fault =
		to_nanoseconds(&line->time, !line->counts_ticks, &time);

	capture->counts_ticks |= line->counts_ticks;
	return fault ? fault : capture_text(capture, time, line->event);
}

/* Steps over the prefixes of "tracepoint:power:cpu_idle". */
static const char *skip_probe_type(const char *text)
{
	if (!strncmp(text, "tracepoint:", strlen("tracepoint:")))
		text += strlen("tracepoint:");
	if (!strncmp(text, "power:", strlen("power:")))
		text += strlen("power:");
	return text;
}

/* A line of a map as bpftrace prints it: @NAME[KEY, KEY]: VALUE. */
struct map_line {
	const char *name;
	size_t name_length, nr_keys;
	uint64_t keys[2], value;
};

static const char *scan_integer(const char *text, uint64_t *value)
{
	struct number number;

	text = number_scan(text + strspn(text, " "), false, &number);
	*value = number.whole;
	return number.negative || number.decimals ? NULL : text;
}

static bool parse_map_line(const char *text, struct map_line *map)
{
	*map = (struct map_line){ .name = text,
				  .name_length = strcspn(text, "[:") };
	text += map->name_length;
	while (text && *text == (map->nr_keys ? ',' : '[') && map->nr_keys < 2)
		text = scan_integer(text + 1, &map->keys[map->nr_keys++]);
	if (text && map->nr_keys)
		text = *text == ']' ? text + 1 : NULL;
	text = text && *text == ':' ? scan_integer(text + 1, &map->value) :
				      NULL;
	return text && !text[strspn(text, " \t")];
}

static bool map_is(const struct map_line *map, const char *name)
{
	return map->name_length == strlen(name) &&
	       !strncmp(map->name, name, map->name_length);
}

/* The maps of cstate.bt. Those of other scripts are passed over. */
static const char *read_map_line(struct capture *capture, const char *text)
{
	struct map_line map;
	bool valid = parse_map_line(text, &map);
	uint64_t a = map.keys[0], b = map.keys[1];

	if (map_is(&map, "@start_ns") || map_is(&map, "@end_ns")) {
		capture_other(capture, map.value);
	} else if (map_is(&map, "@idle_events")) {
		capture->idle_events += map.value;
	} else if (map_is(&map, "@frequency_events")) {
		capture->frequency_events += map.value;
	} else if (map_is(&map, "@idle_ns")) {
		valid = valid && map.nr_keys == 1 && a < MAX_STATES;
		if (valid)
			capture->idle_time[a] += map.value;
	} else if (map_is(&map, "@transitions")) {
		valid = valid && map.nr_keys == 2 && a < MAX_STATES &&
			b < MAX_STATES;
		if (valid)
			capture->transitions[a][b] += map.value;
	} else if (map_is(&map, "@asleep")) {
		valid = valid && map.nr_keys == 2 &&
			!capture_idle(capture, map.value, a, b);
		/* @idle_events has counted that entry already. */
		capture->idle_events -= valid;
	} else {
		return NULL;
	}
	return valid ? NULL :
		       "this map does not have the form that cstate.bt gives it";
}

/*
 * bpftrace prints what its script says. An event is a time, in nanoseconds or
 * with a point in seconds, and then the event as ftrace words it.
 */
static const char *read_bpftrace_line(struct capture *capture, const char *text)
{
	struct number number;
	const char *rest, *fault;
	uint64_t time;

	text += strspn(text, " \t>");
	if (*text == '@')
		return read_map_line(capture, text);
	if (!strncasecmp(text, "Lost ", 5) && strcasestr(text, " event")) {
		capture->lost = true;
		return NULL;
	}
	rest = number_scan(text, false, &number);
	if (rest)
		rest = skip_probe_type(rest + strspn(rest, ": \t"));
	if (rest && !strncasecmp(rest, "cpu_", 4)) {
		fault = to_nanoseconds(&number, number.decimals > 0, &time);
		return fault ? fault : capture_text(capture, time, rest);
	}
	/* Passing over an event would falsify the residencies. */
	if (strcasestr(text, "state=") && strcasestr(text, "cpu"))
		return "neither an ftrace event nor 'NANOSECONDS cpu_idle: state=N cpu_id=N' (for a dbf log, use --from)";
	capture_marker(capture, text);
	return NULL;
}

static const char *read_line(struct capture *capture, const char *text)
{
	struct ftrace_line line;

	switch (ftrace_parse(text, &line)) {
	case FTRACE_EVENT:
		return read_ftrace_event(capture, &line);
	case FTRACE_LOST:
	case FTRACE_OVERRUN:
	case FTRACE_CPU_STARTED:
		capture->lost = true;
		return NULL;
	case FTRACE_COMMENT:
		capture_marker(capture, text);
		return NULL;
	default:
		return read_bpftrace_line(capture, text);
	}
}

void trace_read_text(struct capture *capture, const char *path)
{
	struct dbf_error error;
	struct dbf_lines lines = { dbf_input_open(path, &error),
				   .clean = true };
	int more = -1;

	while (lines.in && (more = dbf_lines_next(&lines, &error)) > 0) {
		const char *fault = read_line(capture, lines.text);

		if (fault)
			errx(EXIT_FAILURE, "%s: line %lu: %s", path,
			     lines.number, fault);
	}
	if (!lines.in || more < 0)
		exit(cli_error(&error));
	if (lines.in->damage)
		errx(EXIT_DAMAGED, "%s: %s", path, lines.in->damage);
	dbf_lines_free(&lines);
	dbf_input_close(lines.in);
}
