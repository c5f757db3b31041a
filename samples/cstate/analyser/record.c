// SPDX-License-Identifier: GPL-2.0
/* dbf-cstate record: run a benchmark, and append its row. */
#include <err.h>
#include <string.h>
#include <sys/wait.h>

#include "cli/alloc.h"
#include "cli/program.h"
#include "benchmark.h"
#include "commands.h"
#include "sysfs.h"

struct arguments {
	const char *id, *output, *source, *sysfs;
	const char *governors[2];
	unsigned long pairs;
	char *const *command;
	bool json;
};

struct tally {
	unsigned long recorded, excluded;
};

/* Static, so that they are restored whichever error ends the program. */
static struct governors governors;

static void restore_at_exit(void)
{
	governors_restore(&governors);
	governors_close(&governors);
}

static void parse_arguments(int argc, char **argv, struct arguments *args)
{
	static const struct option options[] = {
		{ "format", required_argument, NULL, 'F' },
		{ "from", required_argument, NULL, 'f' },
		{ "governors", required_argument, NULL, 'g' },
		{ "id", required_argument, NULL, 'i' },
		{ "output", required_argument, NULL, 'o' },
		{ "pairs", required_argument, NULL, 'p' },
		{ "sysfs", required_argument, NULL, 's' },
		{ 0 },
	};
	int option;

	while ((option = cli_option(argc, argv, "+o:", options, help)) != -1) {
		if (option == 'F')
			args->json = option_is_json(optarg);
		else if (option == 'f')
			args->source = option_source(args->source, optarg);
		else if (option == 'g')
			option_governors(optarg, args->governors);
		else if (option == 'i')
			args->id = option_name("--id", optarg);
		else if (option == 'o')
			args->output = optarg;
		else if (option == 'p')
			args->pairs =
				option_number("--pairs", optarg, 1, 1000000);
		else if (option == 's')
			args->sysfs = optarg;
	}
	if (!args->id || optind == argc)
		cli_usage("record needs --id NAME and, after --, a command");
	if (args->pairs && !args->governors[0])
		cli_usage("--pairs needs --governors A,B");
	if (!args->pairs)
		args->pairs = 1;
	args->command = argv + optind;
}

static void explain_failure(const char *program, int status)
{
	if (WIFSIGNALED(status))
		warnx("%s was killed: %s", program,
		      strsignal(WTERMSIG(status)));
	else
		warnx("%s exited with status %d", program, WEXITSTATUS(status));
}

/* The log is read only afterwards: following it would keep a CPU awake. */
static void append_run(const struct arguments *args,
		       const struct timing *timing, struct run *run)
{
	struct capture capture;

	run->time = (time_t)(timing->start / 1000000000);
	run->metric = timing->seconds;
	run->id = xstrdup(args->id);
	if (timing->clock_stepped)
		run_exclude(run, EXCLUDED_CLOCK);
	capture_init(&capture, timing->start, timing->end);
	sysfs_name_states(args->sysfs, &capture);
	trace_read_log(&capture, args->source, timing->woken);
	capture_finish(&capture, run);
	runs_append(args->output, run);
	if (args->json)
		capture_report(&capture, run, true);
	else
		run_print(stdout, run);
	fflush(stdout);
	if (capture.lost && !timing->clock_stepped)
		warnx("the log lost events of this run (enlarge it: dbf pages cstate N)");
	capture_free(&capture);
}

/* Returns whether to go on. @governor is NULL to keep the present one. */
static bool record_run(const struct arguments *args, const char *governor,
		       struct tally *tally)
{
	struct timing timing = { 0 };
	struct run run = { 0 };
	bool finished;

	if (governor && !governors_set(&governors, governor))
		return false;
	governors_begin(&governors, &run);
	finished = benchmark_run(args->command, args->json, &timing);
	governors_end(&governors, &run);
	if (finished && timing.status) {
		explain_failure(args->command[0], timing.status);
		free(run.excluded);
		run.excluded = xstrdup(EXCLUDED_FAILED);
	}
	if (finished) {
		append_run(args, &timing, &run);
		tally->recorded++;
		tally->excluded += run.excluded != NULL;
	}
	run_free(&run);
	return finished && !timing.status;
}

static bool record_series(const struct arguments *args, struct tally *tally)
{
	if (!args->governors[0])
		return record_run(args, NULL, tally);
	/* A governor that does not exist should not cost a run to find out. */
	if (!governors_set(&governors, args->governors[1]))
		return false;
	for (unsigned long i = 0; i < 2 * args->pairs; i++)
		if (!record_run(args, args->governors[i % 2], tally))
			return false;
	return true;
}

int cmd_record(int argc, char **argv)
{
	struct arguments args = { .output = "runs.csv", .sysfs = "/sys" };
	struct tally tally = { 0 };
	bool done;

	parse_arguments(argc, argv, &args);
	governors_open(&governors, args.sysfs);
	if (atexit(restore_at_exit))
		errx(EXIT_FAILURE, "out of memory");
	if (!governors.count && args.governors[0])
		errx(EXIT_FAILURE,
		     "%s: no cpufreq driver, so there is no governor to set",
		     args.sysfs);
	trace_check_log(args.source);
	runs_check_appendable(args.output);
	if (!governors.count)
		warnx("%s: no cpufreq driver, so this run has no governor",
		      args.sysfs);

	benchmark_hold_signals();
	done = record_series(&args, &tally);
	done &= governors_restore(&governors);
	if (tally.recorded > 1 || tally.excluded)
		warnx("%s: %lu added, of which compare will leave out %lu",
		      args.output, tally.recorded, tally.excluded);
	benchmark_release_signals();
	return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
