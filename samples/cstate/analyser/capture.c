// SPDX-License-Identifier: GPL-2.0
/* What the power events of one run add up to, wherever they were read. */
#define _GNU_SOURCE
#include "capture.h"

#include <ctype.h>
#include <string.h>

#include "cli/number.h"
#include "cli/alloc.h"

#define MAX_CPUS 65536

void capture_init(struct capture *capture, uint64_t from, uint64_t until)
{
	*capture = (struct capture){ .from = from, .until = until };
}

void capture_free(struct capture *capture)
{
	for (size_t i = 0; i < MAX_STATES; i++)
		free(capture->names[i]);
	free(capture->cpus);
	free(capture->governor);
}

static bool in_window(const struct capture *capture, uint64_t time)
{
	return time >= capture->from && time <= capture->until;
}

void capture_other(struct capture *capture, uint64_t time)
{
	if (!in_window(capture, time))
		return;
	if (!capture->has_events || time < capture->first)
		capture->first = time;
	if (time > capture->last)
		capture->last = time;
	capture->has_events = true;
}

void capture_frequency(struct capture *capture, uint64_t time)
{
	capture_other(capture, time);
	capture->frequency_events += in_window(capture, time);
}

static void wake(struct capture *capture, struct cpu_track *cpu, uint64_t time)
{
	uint64_t start = cpu->since > capture->from ? cpu->since :
						      capture->from;

	if (cpu->idle && time > start)
		capture->idle_time[cpu->state] += time - start;
	cpu->idle = false;
}

const char *capture_idle(struct capture *capture, uint64_t time, uint64_t cpu,
			 uint64_t state)
{
	struct cpu_track *track;

	if (cpu >= MAX_CPUS)
		return "no such CPU";
	if (state >= MAX_STATES && state != STATE_AWAKE)
		return "no such idle state";
	if (time > capture->until)
		return NULL;
	while (capture->nr_cpus <= cpu)
		(void)APPEND(capture->cpus, capture->nr_cpus);
	track = &capture->cpus[cpu];
	if (time < track->since)
		return "time runs backwards on this CPU";

	capture_other(capture, time);
	capture->idle_events += in_window(capture, time);
	wake(capture, track, time);
	track->since = time;
	if (state == STATE_AWAKE)
		return NULL;
	if (track->has_idled && in_window(capture, time))
		capture->transitions[track->state][state]++;
	track->state = (unsigned int)state;
	track->idle = track->has_idled = true;
	return NULL;
}

/* The value of the word KEY=N in @text. The exit from idle may be given as -1. */
static bool find_field(const char *text, const char *key, uint64_t *value)
{
	const char *at = text, *end;
	struct number number;

	while ((at = strcasestr(at, key)) && at > text &&
	       (isalnum((unsigned char)at[-1]) || at[-1] == '_'))
		at++;
	end = at ? number_scan(at + strlen(key), false, &number) : NULL;
	if (!end || isalnum((unsigned char)*end) || number.decimals ||
	    (number.negative && number.whole != 1))
		return false;
	*value = number.negative ? STATE_AWAKE : number.whole;
	return true;
}

static bool starts_with_word(const char *text, const char *word)
{
	size_t length = strlen(word);

	return !strncasecmp(text, word, length) &&
	       strchr(":+ \t", text[length]);
}

const char *capture_text(struct capture *capture, uint64_t time,
			 const char *text)
{
	uint64_t cpu, state;

	if (starts_with_word(text, "cpu_frequency")) {
		capture_frequency(capture, time);
	} else if (starts_with_word(text, "cpu_idle")) {
		if (!find_field(text, "state=", &state) ||
		    !(find_field(text, "cpu_id=", &cpu) ||
		      find_field(text, "cpu=", &cpu)))
			return "a cpu_idle event needs state=N and cpu_id=N";
		return capture_idle(capture, time, cpu, state);
	} else {
		capture_other(capture, time);
		if (starts_with_word(text, "tracing_mark_write"))
			capture_marker(capture, text);
	}
	return NULL;
}

void capture_marker(struct capture *capture, const char *text)
{
	const char *at = strcasestr(text, "governor=");
	char *name;

	if (!at)
		return;
	at += strlen("governor=");
	name = xstrndup(at, strcspn(at, " \t\n,;"));
	if (run_name_is_valid(name)) {
		if (!capture->governor)
			capture->governor = xstrdup(name);
		if (strcasecmp(capture->governor, name) != 0)
			capture->governor_changed = true;
	}
	free(name);
}

void capture_finish(struct capture *capture, struct run *run)
{
	uint64_t end = capture->until == UINT64_MAX ? capture->last :
						      capture->until;
	double total = 0;

	for (size_t cpu = 0; cpu < capture->nr_cpus; cpu++)
		wake(capture, &capture->cpus[cpu], end);
	for (size_t state = 0; state < MAX_STATES; state++)
		total += (double)capture->idle_time[state];
	for (size_t state = 0; state < MAX_STATES; state++) {
		bool listed = capture->names[state] ||
			      capture->idle_time[state];
		struct residency *residency;

		if (!capture->names[state])
			capture->names[state] = xasprintf("C%zu", state);
		if (!listed || total == 0)
			continue;
		residency = APPEND(run->residencies, run->nr_residencies);
		residency->state = xstrdup(capture->names[state]);
		residency->percent =
			100 * (double)capture->idle_time[state] / total;
	}
	if (capture->lost)
		run_exclude(run, EXCLUDED_LOST);
}
