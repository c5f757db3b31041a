// SPDX-License-Identifier: GPL-2.0-or-later
/* One object on one line, like the rest of the command's JSON. */
#include "timeline/timeline.h"

#include <inttypes.h>
#include <math.h>

typedef void print_fn(const struct timeline *timeline, size_t index);

static void print_microseconds(const char *key, double seconds)
{
	cli_json_real(key, 4, seconds * 1e6);
}

static void print_clock(const struct timeline *timeline, size_t index)
{
	const struct clock *clock = &timeline->clocks[index];

	fputs("\"name\":", stdout);
	cli_json_string(NULL, timeline->sources[index].name);
	cli_json_real("offset_s", 9, clock->offset);
	cli_json_real("drift_ppm", 4, clock->drift_ppm);
	print_microseconds("uncertainty_us", clock->uncertainty);
}

static void print_boundary(const struct timeline *timeline, size_t index)
{
	const struct boundary *boundary = &timeline->boundaries[index];

	fputs("\"from\":", stdout);
	cli_json_string(NULL, timeline->sources[index].name);
	cli_json_string("to", timeline->sources[index + 1].name);
	printf(",\"n\":%zu", boundary->count);
	print_microseconds("median_us", boundary->median);
	print_microseconds("p99_us", boundary->p99);
	print_microseconds("max_us", boundary->max);
	print_microseconds("uncertainty_us", boundary->uncertainty);
}

static void print_missing(const struct timeline *timeline, size_t index)
{
	const struct missing *missing = &timeline->missing.at[index];

	printf("\"id\":%" PRIu64, missing->id);
	cli_json_string("source", timeline->sources[missing->source].name);
	cli_json_string("cause", missing_cause(missing));
}

static void print_undecided(const struct timeline *timeline, size_t index)
{
	const struct hop *hop = &timeline->undecided.at[index];

	printf("\"id\":%" PRIu64, hop->id);
	cli_json_string("from", timeline->sources[hop->from].name);
	cli_json_string("to", timeline->sources[hop->to].name);
	print_microseconds("latency_us", hop->latency);
	print_microseconds("uncertainty_us", hop->uncertainty);
}

static void print_sighting(const struct timeline *timeline, size_t index)
{
	const struct sighting *sighting = &timeline->sightings.at[index];
	const struct stamp *stamp = sighting->stamp;

	printf("\"%s\":%" PRIu64, stamp->tag == TAG_ID ? "id" : "sync",
	       stamp->number);
	cli_json_string("source", timeline->sources[sighting->source].name);
	cli_json_real("cpu", 0, stamp->cpu >= 0 ? (double)stamp->cpu : NAN);
	cli_json_real("time_s", 9, sighting->at.time);
	print_microseconds("uncertainty_us", sighting->at.error);
	print_microseconds("latency_us", sighting->latency);
	cli_json_flag("undecided", sighting->undecided);
}

static void print_list(const struct timeline *timeline, const char *before,
		       size_t count, print_fn *print)
{
	printf("%s[", before);
	for (size_t i = 0; i < count && !ferror(stdout); i++) {
		fputs(i ? ",{" : "{", stdout);
		print(timeline, i);
		putchar('}');
	}
	putchar(']');
}

void report_json(const struct timeline *timeline)
{
	print_list(timeline, "{\"clocks\":", timeline->nr_sources, print_clock);
	print_list(timeline, ",\"boundaries\":", timeline->nr_sources - 1,
		   print_boundary);
	print_list(timeline, ",\"missing\":", timeline->missing.count,
		   print_missing);
	if (timeline->undecided.count)
		print_list(timeline,
			   ",\"undecided\":", timeline->undecided.count,
			   print_undecided);
	if (timeline->sightings.count)
		print_list(timeline, ",\"events\":", timeline->sightings.count,
			   print_sighting);
	fputs("}\n", stdout);
}
