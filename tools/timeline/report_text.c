// SPDX-License-Identifier: GPL-2.0-or-later
/* The report as tables. */
#include "timeline/timeline.h"

#include <inttypes.h>
#include <math.h>

#define LISTED_UNDECIDED 10

static int name_width(const struct timeline *timeline)
{
	size_t width = strlen("source");

	for (size_t i = 0; i < timeline->nr_sources; i++)
		width = dbf_max(width, strlen(timeline->sources[i].name));
	return (int)width;
}

static void print_microseconds(int width, double seconds)
{
	if (isnan(seconds))
		printf(" %*s", width, "-");
	else
		printf(" %*.2f", width, seconds * 1e6);
}

/* Rounded up: an error bar is never shown as less than it is, or as none. */
static void print_uncertainty(double seconds)
{
	print_microseconds(14, ceil(seconds * 1e8 - 1e-6) / 1e8);
}

static void print_clock(const struct source *source, const struct clock *clock,
			int width)
{
	char drift[32] = "unknown", lost[32] = "-";

	if (!clock->knots.count)
		snprintf(drift, sizeof(drift), "reference");
	else if (!isnan(clock->drift_ppm))
		snprintf(drift, sizeof(drift), "%+.2f", clock->drift_ppm);
	if (source->losses.count)
		snprintf(lost, sizeof(lost), "%s%" PRIu64,
			 source->lost_uncounted ? ">" : "", source->lost);
	printf("%-*s %-6s %8zu %7zu %7s %+18.6f %10s", width, source->name,
	       source_type_names[source->type], source->keys[TAG_ID].count,
	       clock->markers, lost, clock->offset, drift);
	print_uncertainty(clock->uncertainty);
	putchar('\n');
}

static void print_clocks(const struct timeline *timeline)
{
	int width = name_width(timeline);

	printf("%-*s %-6s %8s %7s %7s %18s %10s %14s\n", width, "clock", "type",
	       "events", "markers", "lost", "offset s", "drift ppm",
	       "uncertainty us");
	for (size_t i = 0; i < timeline->nr_sources; i++)
		print_clock(&timeline->sources[i], &timeline->clocks[i], width);
}

static void print_boundaries(const struct timeline *timeline)
{
	int width = 2 * name_width(timeline) + (int)strlen(" -> ");

	printf("\n%-*s %8s %10s %10s %10s %14s %9s\n", width, "boundary", "n",
	       "median us", "p99 us", "max us", "uncertainty us", "undecided");
	for (size_t i = 0; i + 1 < timeline->nr_sources; i++) {
		const struct boundary *boundary = &timeline->boundaries[i];
		int used = printf("%s -> %s", timeline->sources[i].name,
				  timeline->sources[i + 1].name);

		printf("%*s %8zu", width - used, "", boundary->count);
		print_microseconds(10, boundary->median);
		print_microseconds(10, boundary->p99);
		print_microseconds(10, boundary->max);
		print_uncertainty(boundary->uncertainty);
		printf(" %9zu\n", boundary->undecided);
	}
}

static void print_undecided(const struct timeline *timeline)
{
	size_t count = timeline->undecided.count;

	if (count)
		fputs("\nundecided: the order lies within the uncertainty\n",
		      stdout);
	for (size_t i = 0; i < count && i < LISTED_UNDECIDED; i++) {
		const struct hop *hop = &timeline->undecided.at[i];

		printf("  id %" PRIu64
		       ": %s -> %s %+.3f us, give or take %.3f\n",
		       hop->id, timeline->sources[hop->from].name,
		       timeline->sources[hop->to].name, hop->latency * 1e6,
		       hop->uncertainty * 1e6);
	}
	if (count > LISTED_UNDECIDED)
		printf("  and %zu more (--events and --format json have all)\n",
		       count - LISTED_UNDECIDED);
}

static bool continues_run(const struct missing *missing)
{
	return missing->source == missing[-1].source &&
	       missing->collection == missing[-1].collection &&
	       missing->id == missing[-1].id + 1;
}

static void print_missing(const struct timeline *timeline)
{
	const struct missing *missing = timeline->missing.at;
	size_t count = timeline->missing.count, end;

	fputs(count ? "\nmissing\n" : "\nno id is missing\n", stdout);
	for (size_t i = 0; i < count; i = end) {
		for (end = i + 1; end < count && continues_run(&missing[end]);)
			end++;
		if (end - i == 1)
			printf("  id %" PRIu64, missing[i].id);
		else
			printf("  ids %" PRIu64 "..%" PRIu64, missing[i].id,
			       missing[end - 1].id);
		printf(" in %s: %s (it reported %s there)\n",
		       timeline->sources[missing[i].source].name,
		       missing_cause(&missing[i]),
		       missing[i].collection ? "loss" : "no loss");
	}
}

static void print_sighting(const struct timeline *timeline,
			   const struct sighting *sighting, int width)
{
	const struct source *source = &timeline->sources[sighting->source];
	const struct stamp *stamp = sighting->stamp;
	char tag[64], cpu[8] = "-";

	snprintf(tag, sizeof(tag), "%.40s=%" PRIu64,
		 source->tag_names[stamp->tag], stamp->number);
	if (stamp->cpu >= 0)
		snprintf(cpu, sizeof(cpu), "%d", stamp->cpu);
	printf("%16.9f", sighting->at.time);
	print_uncertainty(sighting->at.error);
	printf("  %-*s %3s  %-12s", width, source->name, cpu, tag);
	print_microseconds(10, sighting->latency);
	fputs(sighting->undecided ? "  undecided\n" : "\n", stdout);
}

static void print_sightings(const struct timeline *timeline)
{
	int width = name_width(timeline);

	printf("%16s %14s  %-*s %3s  %-12s %10s\n", "time s", "uncertainty us",
	       width, "source", "cpu", "event", "latency us");
	for (size_t i = 0; i < timeline->sightings.count && !ferror(stdout);
	     i++)
		print_sighting(timeline, &timeline->sightings.at[i], width);
	putchar('\n');
}

void report_text(const struct timeline *timeline)
{
	if (timeline->sightings.count)
		print_sightings(timeline);
	print_clocks(timeline);
	print_boundaries(timeline);
	print_undecided(timeline);
	print_missing(timeline);
}
