// SPDX-License-Identifier: GPL-2.0
/* dbf-cstate import: the row of a run that was traced in another way. */
#define _GNU_SOURCE
#include <err.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/alloc.h"
#include "cli/program.h"
#include "capture.h"
#include "commands.h"
#include "cli/number.h"
#include "util/times.h"

struct arguments {
	const char *trace, *source, *output;
	const char *governor, *id;
	const char *states[MAX_STATES];
	double metric; /* NAN if not given */
	int64_t time; /* in nanoseconds; -1 if not given */
	bool json;
};

static double option_metric(const char *text)
{
	struct number number;

	if (!number_parse(text, false, &number) || number.negative)
		cli_usage("--metric takes seconds, such as 5.62, not '%s'",
			  text);
	return number_value(&number);
}

static int64_t option_time(const char *text)
{
	int64_t time;

	if (!dbf_parse_time(text, &time) || time < 0)
		cli_usage(
			"--time takes a date, such as 2024-02-12T10:15:33Z, not '%s'",
			text);
	return time;
}

static void parse_arguments(int argc, char **argv, struct arguments *args)
{
	static const struct option options[] = {
		{ "format", required_argument, NULL, 'F' },
		{ "from", required_argument, NULL, 'f' },
		{ "governor", required_argument, NULL, 'g' },
		{ "id", required_argument, NULL, 'i' },
		{ "metric", required_argument, NULL, 'm' },
		{ "output", required_argument, NULL, 'o' },
		{ "states", required_argument, NULL, 's' },
		{ "time", required_argument, NULL, 't' },
		{ 0 },
	};
	int option;

	while ((option = cli_option(argc, argv, "o:", options, help)) != -1) {
		if (option == 'F')
			args->json = option_is_json(optarg);
		else if (option == 'f')
			args->source = option_source(args->source, optarg);
		else if (option == 'g')
			args->governor = option_name("--governor", optarg);
		else if (option == 'i')
			args->id = option_name("--id", optarg);
		else if (option == 'm')
			args->metric = option_metric(optarg);
		else if (option == 'o')
			args->output = optarg;
		else if (option == 's')
			option_names("--states", optarg, args->states,
				     MAX_STATES);
		else if (option == 't')
			args->time = option_time(optarg);
	}
	if (argc - optind != (args->source ? 0 : 1))
		cli_usage("import takes one trace, or --from SOURCE");
	args->trace = args->source ? args->source : argv[optind];
}

/* Only a dbf log has wall-clock times. A trace file is written as it ends. */
static time_t start_time(const struct arguments *args,
			 const struct capture *capture, double metric)
{
	struct stat status;

	if (args->time >= 0)
		return (time_t)(args->time / DBF_SECOND);
	if (args->source)
		return (time_t)(capture->first / DBF_SECOND);
	return (stat(args->trace, &status) ? time(NULL) : status.st_mtime) -
	       (time_t)fmin(metric, INT32_MAX);
}

static void settle_governor(const struct arguments *args,
			    const struct capture *capture, struct run *run)
{
	const char *name = args->governor ? args->governor : capture->governor;

	if (capture->governor && !capture->governor_changed &&
	    strcasecmp(name, capture->governor) != 0)
		errx(EXIT_FAILURE, "%s: was recorded under %s, not %s",
		     args->trace, capture->governor, name);
	run->governor = xstrdup(name ? name : NO_GOVERNOR);
	if (!name)
		run_exclude(run, EXCLUDED_NO_GOVERNOR);
	if (capture->governor_changed)
		run_exclude(run, EXCLUDED_GOVERNOR_CHANGE);
}

static void make_run(const struct arguments *args, struct capture *capture,
		     struct run *run)
{
	if (!capture->idle_events && !capture->lost)
		errx(EXIT_FAILURE,
		     "%s: no cpu_idle events (record them with: trace-cmd record -e power:cpu_idle)",
		     args->trace);
	if (capture->counts_ticks && isnan(args->metric))
		errx(EXIT_FAILURE,
		     "%s: its clock counts ticks, not seconds (give --metric)",
		     args->trace);
	for (size_t i = 0; i < MAX_STATES && args->states[i]; i++)
		capture->names[i] = xstrdup(args->states[i]);
	capture_finish(capture, run);
	settle_governor(args, capture, run);
	run->metric = isnan(args->metric) ?
			      (double)(capture->last - capture->first) / 1e9 :
			      args->metric;
	run->time = start_time(args, capture, run->metric);
	run->id = args->id ? xstrdup(args->id) : NULL;
}

int cmd_import(int argc, char **argv)
{
	struct arguments args = { .metric = NAN, .time = -1 };
	struct capture capture;
	struct run run = { 0 };
	bool whole = true;

	parse_arguments(argc, argv, &args);
	capture_init(&capture, 0, UINT64_MAX);
	if (args.source)
		whole = trace_read_log(&capture, args.source, 0);
	else if (trace_is_dat(args.trace))
		trace_read_dat(&capture, args.trace);
	else
		trace_read_text(&capture, args.trace);
	make_run(&args, &capture, &run);
	if (args.output)
		runs_append(args.output, &run);
	capture_report(&capture, &run, args.json);
	if (run.excluded)
		warnx("%s: compare will leave this run out: %s%s", args.trace,
		      run.excluded,
		      strcmp(run.excluded, EXCLUDED_NO_GOVERNOR) != 0 ?
			      "" :
			      " (give --governor)");
	run_free(&run);
	capture_free(&capture);
	return whole ? EXIT_SUCCESS : EXIT_DAMAGED;
}
