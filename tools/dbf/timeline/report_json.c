// SPDX-License-Identifier: GPL-2.0-or-later
/* One object on one line, like the rest of the command's JSON. */
#include "dbf/timeline/timeline.h"
#include "util/escape.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

typedef void print_fn(const struct timeline *timeline, size_t index, FILE *out);

/* @before is the member's name with the punctuation around it. */
static void print_name(FILE *out, const char *before,
		       const struct source *source)
{
	fputs(before, out);
	dbf_json_string(out, source->name, strlen(source->name));
}

static void print_number(FILE *out, const char *key, int decimals, double value)
{
	if (isfinite(value))
		fprintf(out, ",\"%s\":%.*f", key, decimals, value);
	else
		fprintf(out, ",\"%s\":null", key);
}

static void print_microseconds(FILE *out, const char *key, double seconds)
{
	print_number(out, key, 4, seconds * 1e6);
}

static void print_clock(const struct timeline *timeline, size_t index,
			FILE *out)
{
	const struct clock *clock = &timeline->clocks[index];

	print_name(out, "\"name\":", &timeline->sources[index]);
	print_number(out, "offset_s", 9, clock->offset);
	print_number(out, "drift_ppm", 4, clock->drift_ppm);
	print_microseconds(out, "uncertainty_us", clock->uncertainty);
}

static void print_boundary(const struct timeline *timeline, size_t index,
			   FILE *out)
{
	const struct boundary *boundary = &timeline->boundaries[index];

	print_name(out, "\"from\":", &timeline->sources[index]);
	print_name(out, ",\"to\":", &timeline->sources[index + 1]);
	fprintf(out, ",\"n\":%zu", boundary->count);
	print_microseconds(out, "median_us", boundary->median);
	print_microseconds(out, "p99_us", boundary->p99);
	print_microseconds(out, "max_us", boundary->max);
	print_microseconds(out, "uncertainty_us", boundary->uncertainty);
}

static void print_missing(const struct timeline *timeline, size_t index,
			  FILE *out)
{
	const struct missing *missing = &timeline->missing.at[index];

	fprintf(out, "\"id\":%" PRIu64, missing->id);
	print_name(out, ",\"source\":", &timeline->sources[missing->source]);
	fprintf(out, ",\"cause\":\"%s\"", missing_cause(missing));
}

static void print_undecided(const struct timeline *timeline, size_t index,
			    FILE *out)
{
	const struct hop *hop = &timeline->undecided.at[index];

	fprintf(out, "\"id\":%" PRIu64, hop->id);
	print_name(out, ",\"from\":", &timeline->sources[hop->from]);
	print_name(out, ",\"to\":", &timeline->sources[hop->to]);
	print_microseconds(out, "latency_us", hop->latency);
	print_microseconds(out, "uncertainty_us", hop->uncertainty);
}

static void print_sighting(const struct timeline *timeline, size_t index,
			   FILE *out)
{
	const struct sighting *sighting = &timeline->sightings.at[index];
	const struct stamp *stamp = sighting->stamp;

	fprintf(out, "\"%s\":%" PRIu64, stamp->tag == TAG_ID ? "id" : "sync",
		stamp->number);
	print_name(out, ",\"source\":", &timeline->sources[sighting->source]);
	print_number(out, "cpu", 0, stamp->cpu >= 0 ? (double)stamp->cpu : NAN);
	print_number(out, "time_s", 9, sighting->at.time);
	print_microseconds(out, "uncertainty_us", sighting->at.error);
	print_microseconds(out, "latency_us", sighting->latency);
	fprintf(out, ",\"undecided\":%s",
		sighting->undecided ? "true" : "false");
}

static void print_list(const struct timeline *timeline, const char *before,
		       size_t count, print_fn *print, FILE *out)
{
	fprintf(out, "%s[", before);
	for (size_t i = 0; i < count && !ferror(out); i++) {
		fputs(i ? ",{" : "{", out);
		print(timeline, i, out);
		putc('}', out);
	}
	putc(']', out);
}

void report_json(const struct timeline *timeline, FILE *out)
{
	print_list(timeline, "{\"clocks\":", timeline->nr_sources, print_clock,
		   out);
	print_list(timeline, ",\"boundaries\":", timeline->nr_sources - 1,
		   print_boundary, out);
	print_list(timeline, ",\"missing\":", timeline->missing.count,
		   print_missing, out);
	if (timeline->undecided.count)
		print_list(timeline,
			   ",\"undecided\":", timeline->undecided.count,
			   print_undecided, out);
	if (timeline->sightings.count)
		print_list(timeline, ",\"events\":", timeline->sightings.count,
			   print_sighting, out);
	fputs("}\n", out);
}
