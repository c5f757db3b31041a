// SPDX-License-Identifier: GPL-2.0-or-later
/* dbf timeline: its options, and the steps of a run. */
#include "dbf/cli.h"
#include "timeline/timeline.h"

static const char help[] =
	"Usage: dbf timeline [OPTION...] NAME=PATH[,SOURCE-OPTION...]...\n"
	"Put several clocks on one time axis, and measure each event's latency from\n"
	"source to source. Give the sources in the order of the event's path; the first\n"
	"is the reference clock. Entries carry id=N (an event) or sync=N (a marker that\n"
	"all see at once). PATH is anything that `dbf show` reads, the text of ftrace or\n"
	"perf script, a logic analyzer's CSV or any log of lines.\n"
	"\n"
	"  --events          also list the merged timeline\n"
	"  --format FORMAT   text (default), json or perfetto\n"
	"  --id-tag KEY      the tag of events, in place of id\n"
	"  --sync-tag KEY    the tag of markers, in place of sync\n"
	"\n"
	"Source options:\n"
	"  field=KEY         the time is the value of KEY, or the column of that name\n"
	"  hz=F              the time counts F ticks per second\n"
	"  bits=N            the time is a counter of N bits, which wraps\n"
	"  latency=T         markers reach this source T late, such as 2.5us\n"
	"  resolution=T      the clock moves in steps of T, coarser than its digits\n"
	"  id=KEY, sync=KEY  the tags in this source\n"
	"  lost=KEY          a line with KEY=N reports that N entries were lost\n"
	"  only=GLOB         the dbf logs or ftrace events to look at\n"
	"  type=TYPE         dbf, ftrace, csv or log, if it is not recognised\n"
	"\n"
	"Examples:\n"
	"  dbf timeline ftrace=trace.txt driver=/sys/kernel/debug\n"
	"  dbf timeline analyzer=la.csv fw=fw.log,field=cycles,hz=200e6,bits=32 \\\n"
	"      driver=vmcore app=app.log,field=mono_ns --format perfetto >trace.json\n";

typedef void report_fn(const struct timeline *timeline);

static report_fn *parse_format(const char *name)
{
	if (!strcmp(name, "text"))
		return report_text;
	if (!strcmp(name, "json"))
		return report_json;
	if (!strcmp(name, "perfetto"))
		return report_perfetto;
	cli_usage("no format %s: use text, json or perfetto", name);
}

static void add_source(struct timeline *timeline, char *spec,
		       const struct source *defaults)
{
	struct source *source = APPEND(timeline->sources, timeline->nr_sources);

	*source = *defaults;
	source_parse_spec(source, spec);
	for (struct source *other = timeline->sources; other < source;
	     other++) {
		if (!strcmp(other->name, source->name))
			cli_usage("%s: two sources have this name",
				  source->name);
		if (!strcmp(other->path, "-") && !strcmp(source->path, "-"))
			cli_usage("%s: %s reads standard input already",
				  source->name, other->name);
	}
}

int cmd_timeline(int argc, char **argv)
{
	static const struct option options[] = {
		{ "events", no_argument, NULL, 'e' },
		{ "format", required_argument, NULL, 'f' },
		{ "id-tag", required_argument, NULL, 'i' },
		{ "sync-tag", required_argument, NULL, 's' },
		{ 0 },
	};
	struct source defaults = { .tag_names = { "id", "sync" } };
	bool events = false, damaged = false;
	struct timeline timeline = { 0 };
	report_fn *report = report_text;
	int option;

	while ((option = cli_option(argc, argv, "", options, help)) != -1) {
		if (option == 'e')
			events = true;
		else if (option == 'f')
			report = parse_format(optarg);
		else if (*optarg)
			defaults.tag_names[option == 'i' ? TAG_ID : TAG_SYNC] =
				optarg;
		else
			cli_usage("a tag needs a name");
	}
	if (argc - optind < 2)
		cli_usage("give at least two sources, each as NAME=PATH");
	while (optind < argc)
		add_source(&timeline, argv[optind++], &defaults);
	for (size_t i = 0; i < timeline.nr_sources; i++) {
		source_load(&timeline.sources[i]);
		damaged |= timeline.sources[i].damaged;
	}
	timeline_build(&timeline);
	if (events || report == report_perfetto)
		timeline_merge(&timeline);
	report(&timeline);
	return damaged ? EXIT_DAMAGED : 0;
}
