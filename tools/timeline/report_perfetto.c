// SPDX-License-Identifier: GPL-2.0-or-later
/* A track per source, a slice per event, and arrows in the order of time. */
#include "timeline/timeline.h"
#include "cli/chrome_trace.h"

#include <inttypes.h>
#include <math.h>

/* Arrows bind to slices, and these must not overlap: as short as they come. */
#define SLICE_DURATION_US "0.001"

static void draw_arrow(const struct sighting *sighting, int64_t time,
		       const char *name)
{
	char phase = sighting->latest ? 'f' : 't';

	if (sighting->earliest && sighting->latest)
		return;
	if (sighting->earliest)
		phase = 's';
	dbf_trace_event(phase, sighting->source + 1, time, name, strlen(name));
	/* In hex, as a string: JavaScript's numbers stop at 2^53. */
	printf(",\"cat\":\"event\",\"id\":\"0x%" PRIx64 "\"%s",
	       sighting->stamp->number, phase == 'f' ? ",\"bp\":\"e\"" : "");
}

static void draw(const struct sighting *sighting, int64_t time)
{
	const struct stamp *stamp = sighting->stamp;
	bool is_event = stamp->tag == TAG_ID;
	char name[32];

	snprintf(name, sizeof(name), "%s=%" PRIu64, is_event ? "id" : "sync",
		 stamp->number);
	dbf_trace_event(is_event ? 'X' : 'i', sighting->source + 1, time, name,
			strlen(name));
	if (!is_event)
		return;
	printf(",\"dur\":" SLICE_DURATION_US
	       ",\"cat\":\"event\",\"args\":{\"uncertainty_us\":%.4f,\"undecided\":%s",
	       sighting->at.error * 1e6,
	       sighting->undecided ? "true" : "false");
	if (!isnan(sighting->latency))
		printf(",\"latency_us\":%.4f", sighting->latency * 1e6);
	if (stamp->cpu >= 0)
		printf(",\"cpu\":%d", stamp->cpu);
	putchar('}');
	draw_arrow(sighting, time, name);
}

void report_perfetto(const struct timeline *timeline)
{
	const struct sighting *sightings = timeline->sightings.at;

	dbf_trace_begin();
	for (size_t i = 0; i < timeline->nr_sources; i++)
		dbf_trace_track(i + 1, timeline->sources[i].name);
	/* Perfetto drops what has a negative time. */
	for (size_t i = 0; i < timeline->sightings.count && !ferror(stdout);
	     i++)
		draw(&sightings[i],
		     llround((sightings[i].at.time - sightings[0].at.time) *
			     1e9));
	dbf_trace_end(0);
}
