// SPDX-License-Identifier: GPL-2.0
/* What "record" and "import" print about one run. */
#include <inttypes.h>
#include <stdlib.h>

#include "cli/program.h"
#include "capture.h"

#define TRANSITIONS_IN_TEXT 5

struct transition {
	size_t from, to;
	uint64_t count;
};

struct transitions {
	struct transition list[MAX_STATES * MAX_STATES];
	size_t length;
	uint64_t total;
};

static int commonest_first(const void *left, const void *right)
{
	const struct transition *a = left, *b = right;

	if (a->count != b->count)
		return a->count > b->count ? -1 : 1;
	return a->from != b->from ? (int)a->from - (int)b->from :
				    (int)a->to - (int)b->to;
}

static void rank_transitions(const struct capture *capture,
			     struct transitions *ranked)
{
	ranked->length = ranked->total = 0;
	for (size_t from = 0; from < MAX_STATES; from++) {
		for (size_t to = 0; to < MAX_STATES; to++) {
			uint64_t count = capture->transitions[from][to];

			if (count)
				ranked->list[ranked->length++] =
					(struct transition){ from, to, count };
			ranked->total += count;
		}
	}
	qsort(ranked->list, ranked->length, sizeof(ranked->list[0]),
	      commonest_first);
}

/* All but the row is a comment, so the output can be appended to a table. */
static void print_text(const struct capture *capture, const struct run *run,
		       const struct transitions *ranked)
{
	run_print(stdout, run);
	printf("# %" PRIu64 " idle events and %" PRIu64 " frequency events\n",
	       capture->idle_events, capture->frequency_events);
	if (ranked->length)
		puts("# commonest transitions between idle states:");
	for (size_t i = 0; i < ranked->length && i < TRANSITIONS_IN_TEXT; i++) {
		const struct transition *t = &ranked->list[i];

		printf("#   %s -> %s: %" PRIu64 " (%.1f%%)\n",
		       capture->names[t->from], capture->names[t->to], t->count,
		       100.0 * (double)t->count / (double)ranked->total);
	}
}

/* Valid names need no escaping. */
static void print_json(const struct capture *capture, const struct run *run,
		       const struct transitions *ranked)
{
	char time[32];

	run_format_time(run, time);
	printf("{\"time\":\"%s\",\"governor\":\"%s\",\"metric\":%.7g,\"outlier\":%s,\"residencies\":{",
	       time, run->governor, run->metric, run->flag ? "true" : "false");
	for (size_t i = 0; i < run->nr_residencies; i++)
		printf("%s\"%s\":%.6g", i ? "," : "", run->residencies[i].state,
		       run->residencies[i].percent);
	putchar('}');
	cli_json_string("id", run->id);
	cli_json_string("excluded", run->excluded);
	printf(",\"idle_events\":%" PRIu64 ",\"frequency_events\":%" PRIu64
	       ",\"transitions\":[",
	       capture->idle_events, capture->frequency_events);
	for (size_t i = 0; i < ranked->length; i++) {
		const struct transition *t = &ranked->list[i];

		printf("%s{\"from\":\"%s\",\"to\":\"%s\",\"count\":%" PRIu64
		       "}",
		       i ? "," : "", capture->names[t->from],
		       capture->names[t->to], t->count);
	}
	puts("]}");
}

void capture_report(const struct capture *capture, const struct run *run,
		    bool json)
{
	struct transitions ranked;

	rank_transitions(capture, &ranked);
	if (json)
		print_json(capture, run, &ranked);
	else
		print_text(capture, run, &ranked);
}
