// SPDX-License-Identifier: GPL-2.0-or-later
/* dbf timeline: its options, and the steps of a run. */
#include "dbf/cli.h"
#include "timeline/timeline.h"

#include <string.h>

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

static const struct format {
	const char *name;
	void (*report)(const struct timeline *timeline);
} formats[] = {
	{ "text", report_text },
	{ "json", report_json },
	{ "perfetto", report_perfetto },
};

struct settings {
	const struct format *format;
	const char *tag_names[NR_TAGS];
	bool events;
};

static const struct format *find_format(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(formats); i++)
		if (!strcmp(name, formats[i].name))
			return &formats[i];
	return NULL;
}

static int parse_options(int argc, char **argv, struct settings *settings)
{
	static const struct option options[] = {
		{ "events", no_argument, NULL, 'e' },
		{ "format", required_argument, NULL, 'f' },
		{ "id-tag", required_argument, NULL, 'i' },
		{ "sync-tag", required_argument, NULL, 's' },
		{ 0 },
	};
	int option;

	while ((option = cli_option(argc, argv, "", options, help)) != -1) {
		if (option == 'e')
			settings->events = true;
		else if (option == 'f')
			settings->format = find_format(optarg);
		else if (*optarg)
			settings->tag_names[option == 'i' ? TAG_ID : TAG_SYNC] =
				optarg;
		else
			return cli_usage(argv[0], "a tag needs a name");
		if (!settings->format)
			return cli_usage(
				argv[0],
				"no format %s: use text, json or perfetto",
				optarg);
	}
	if (argc - optind < 2)
		return cli_usage(
			argv[0],
			"give at least two sources, each as NAME=PATH");
	return 0;
}

static int parse_sources(struct timeline *timeline, char **specs,
			 const struct settings *settings)
{
	for (size_t i = 0; i < timeline->nr_sources; i++) {
		struct source *source = &timeline->sources[i];

		memcpy(source->tag_names, settings->tag_names,
		       sizeof(source->tag_names));
		if (source_parse_spec(source, specs[i]))
			return -1;
		for (struct source *other = timeline->sources; other < source;
		     other++) {
			if (!strcmp(other->name, source->name))
				return source_fail(
					source, "two sources have this name");
			if (!strcmp(other->path, "-") &&
			    !strcmp(source->path, "-"))
				return source_fail(
					source,
					"%s reads standard input already",
					other->name);
		}
	}
	return 0;
}

static int run(struct timeline *timeline, const struct settings *settings)
{
	bool damaged = false;

	for (size_t i = 0; i < timeline->nr_sources; i++) {
		if (source_load(&timeline->sources[i]))
			return EXIT_FAILED;
		damaged |= timeline->sources[i].damaged;
	}
	if (timeline_build(timeline))
		return EXIT_FAILED;
	if (settings->events || settings->format->report == report_perfetto)
		timeline_merge(timeline);
	settings->format->report(timeline);
	return damaged ? EXIT_DAMAGED : 0;
}

int cmd_timeline(int argc, char **argv)
{
	struct settings settings = { formats, { "id", "sync" }, false };
	struct timeline timeline = { 0 };
	int status = parse_options(argc, argv, &settings);

	if (status)
		return status;
	timeline.nr_sources = argc - optind;
	timeline.sources = xcalloc(timeline.nr_sources, sizeof(struct source));
	if (parse_sources(&timeline, argv + optind, &settings))
		status = EXIT_USAGE;
	else
		status = run(&timeline, &settings);
	timeline_free(&timeline);
	return status;
}
