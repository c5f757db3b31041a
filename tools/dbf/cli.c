// SPDX-License-Identifier: GPL-2.0-or-later
#include "dbf/cli.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "util/escape.h"
#include "util/times.h"

#define PROGRESS_INTERVAL_MS 200

static bool progress_shown;

static void erase_progress(void)
{
	if (progress_shown)
		fputs("\r\033[K", stderr);
	progress_shown = false;
}

DBF_PRINTF(1, 0) static void start_message(const char *format, va_list args)
{
	char text[2048];

	vsnprintf(text, sizeof(text), format, args);
	/* Where both streams go to one place, a note stands where it arose. */
	fflush(stdout);
	erase_progress();
	fputs("dbf: ", stderr);
	dbf_terminal_text(stderr, text, strlen(text));
}

void cli_warn(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	start_message(format, args);
	va_end(args);
	putc('\n', stderr);
}

int cli_usage(const char *command, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	start_message(format, args);
	va_end(args);
	fprintf(stderr, " (see `dbf %s%s--help`)\n", command,
		*command ? " " : "");
	return EXIT_USAGE;
}

int cli_error(const struct dbf_error *err)
{
	if (err->errnum == EPIPE)
		return 0;
	cli_warn("%s", err->text);
	/* It may be about standard output, and once is enough. */
	clearerr(stdout);
	return err->code;
}

int cli_option(int argc, char **argv, const char *letters,
	       const struct option *options, const char *help)
{
	char all_letters[64];
	const char *word;
	int option;

	snprintf(all_letters, sizeof(all_letters), ":%s", letters);
	option = getopt_long(argc, argv, all_letters, options, NULL);
	if (option != '?' && option != ':')
		return option;
	word = argv[optind - 1];
	if (option == ':')
		exit(cli_usage(argv[0], "%s needs a value", word));
	if (!strcmp(word, "--help") || !strcmp(word, "-h")) {
		fputs(help, stdout);
		exit(cli_finish(0));
	}
	if (optopt && strncmp(word, "--", 2) != 0)
		exit(cli_usage(argv[0], "unknown option -%c", optopt));
	exit(cli_usage(argv[0], "unknown option %s", word));
}

struct cli_report cli_report_options(int argc, char **argv, const char *help)
{
	static const struct option options[] = {
		{ "from", required_argument, NULL, 'F' },
		{ "format", required_argument, NULL, 'O' },
		{ 0 },
	};
	struct cli_report report = { 0 };
	int letter;

	while ((letter = cli_option(argc, argv, "", options, help)) >= 0) {
		if (letter == 'F')
			report.from = optarg;
		else if (!strcmp(optarg, "json") || !strcmp(optarg, "text"))
			report.json = *optarg == 'j';
		else
			exit(cli_usage(argv[0],
				       "--format: '%s' is not text or json",
				       optarg));
	}
	return report;
}

const char *cli_source_and_target(int argc, char **argv, const char *help,
				  const char **from)
{
	static const struct option options[] = {
		{ "from", required_argument, NULL, 'F' },
		{ 0 },
	};

	*from = NULL;
	while (cli_option(argc, argv, "", options, help) >= 0)
		*from = optarg;
	if (!*from && argc - optind == 2)
		*from = argv[optind++];
	if (argc - optind != 1)
		exit(cli_usage(
			argv[0],
			"%s needs at most one source, and one place to write to",
			argv[0]));
	return argv[optind];
}

struct dbf_query *cli_globs(char **globs, int count, struct dbf_error *err)
{
	struct dbf_query *query = dbf_query_new(err);

	for (int i = 0; query && i < count; i++) {
		if (dbf_query_set(query, "log", globs[i], err)) {
			dbf_query_free(query);
			return NULL;
		}
	}
	return query;
}

void cli_json_number(const char *key, int64_t value)
{
	if (value == DBF_UNKNOWN)
		cli_json_string(key, NULL);
	else
		printf(",\"%s\":%" PRId64, key, value);
}

void cli_json_flag(const char *key, int value)
{
	if (value == DBF_UNKNOWN)
		cli_json_string(key, NULL);
	else
		printf(",\"%s\":%s", key, value ? "true" : "false");
}

void cli_json_string(const char *key, const char *value)
{
	printf(",\"%s\":", key);
	if (value)
		dbf_json_string(stdout, value, strlen(value));
	else
		fputs("null", stdout);
}

void cli_json_time(const char *key, int64_t time)
{
	char text[DBF_TIME_SIZE];

	dbf_format_time(text, time);
	cli_json_string(key, time ? text : NULL);
}

static void print_note(void *context, enum dbf_note_kind kind, const char *text)
{
	(void)context;
	(void)kind;
	cli_warn("%s", text);
}

/* Work that ends within the first interval shows nothing. */
static void print_progress(void *context, const char *what, uint64_t done,
			   uint64_t total)
{
	static int64_t due;
	struct timespec now;
	int64_t ms;

	(void)context;
	clock_gettime(CLOCK_MONOTONIC, &now);
	ms = (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
	if (!what) {
		erase_progress();
		due = 0;
	} else if (!due) {
		due = ms + PROGRESS_INTERVAL_MS;
	} else if (ms >= due) {
		due = ms + PROGRESS_INTERVAL_MS;
		fprintf(stderr, "\rdbf: %s: %" PRIu64 "%s\033[K", what,
			total ? done * 100 / total : done >> 20,
			total ? "%" : " MiB");
		progress_shown = true;
	}
	fflush(stderr);
}

struct dbf_source *cli_open(const char *path, struct dbf_error *err)
{
	struct dbf_options options = {
		.size = sizeof(options),
		.note = print_note,
		.progress = isatty(STDERR_FILENO) ? print_progress : NULL,
	};

	return dbf_open(path, &options, err);
}

int cli_close(struct dbf_source *source, int status)
{
	if (!status && source && dbf_source_info(source)->damaged)
		status = EXIT_DAMAGED;
	dbf_close(source);
	return status;
}

int cli_finish(int status)
{
	struct pollfd out = { .fd = STDOUT_FILENO };
	int earlier = errno;

	if (!fflush(stdout)) {
		if (!ferror(stdout))
			return status;
		/* The write that failed is long past, and errno may be another's. */
		errno = poll(&out, 1, 0) > 0 ? EPIPE : earlier;
	}
	if (errno == EPIPE)
		return status;
	cli_warn("cannot write the output: %s", strerror(errno));
	return EXIT_FAILED;
}
