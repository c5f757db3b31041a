// SPDX-License-Identifier: GPL-2.0-or-later
/* A command line program's messages, options and JSON members. */
#include "cli/program.h"

#include <inttypes.h>
#include <math.h>
#include <poll.h>
#include <stdarg.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "cli/escape.h"
#include "util/times.h"

#define PROGRESS_INTERVAL_MS 200

struct dbf_error cli_err;
const char *cli_place = "";
static const char *command = "";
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
	fprintf(stderr, "%s: %s", program_name, cli_place);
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

void cli_usage(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	start_message(format, args);
	va_end(args);
	fprintf(stderr, " (see `%s %s%s--help`)\n", program_name, command,
		*command ? " " : "");
	exit(EXIT_USAGE);
}

int cli_error(const struct dbf_error *err)
{
	cli_warn("%s", err->text);
	return err->code;
}

int cli_fail_errno(const char *what, const char *path)
{
	dbf_fail_errno(&cli_err, errno, "%s %s", what, path);
	return cli_fail("%s", cli_err.text);
}

int cli_fail_access(const char *path)
{
	dbf_error_access(&cli_err, errno, path);
	return cli_error(&cli_err);
}

int cli_option(int argc, char **argv, const char *letters,
	       const struct option *options, const char *help)
{
	char all_letters[64];
	const char *word;
	int option;

	snprintf(all_letters, sizeof(all_letters), "%s:%s",
		 *letters == '+' ? "+" : "", letters + (*letters == '+'));
	command = argv[0];
	option = getopt_long(argc, argv, all_letters, options, NULL);
	if (option != '?' && option != ':')
		return option;
	word = argv[optind - 1];
	if (option == ':')
		cli_usage("%s needs a value", word);
	if (!strcmp(word, "--help") || !strcmp(word, "-h")) {
		fputs(help, stdout);
		exit(cli_finish(0));
	}
	if (optopt && strncmp(word, "--", 2) != 0)
		cli_usage("unknown option -%c", optopt);
	cli_usage("unknown option %s", word);
}

/* Not by printf(), since `dbf show` comes here several times for each entry. */
static void json_key(const char *key)
{
	if (!key)
		return;
	fputs(",\"", stdout);
	fputs(key, stdout);
	fputs("\":", stdout);
}

void cli_json_number(const char *key, int64_t value)
{
	json_key(key);
	if (value == DBF_UNKNOWN)
		fputs("null", stdout);
	else
		printf("%" PRId64, value);
}

void cli_json_real(const char *key, int decimals, double value)
{
	json_key(key);
	if (!isfinite(value))
		fputs("null", stdout);
	else if (decimals < 0)
		printf("%.12g", value);
	else
		printf("%.*f", decimals, value);
}

void cli_json_flag(const char *key, int value)
{
	json_key(key);
	fputs(value == DBF_UNKNOWN ? "null" : value ? "true" : "false", stdout);
}

void cli_json_string(const char *key, const char *value)
{
	json_key(key);
	if (value)
		dbf_json_string(stdout, value, strlen(value));
	else
		fputs("null", stdout);
}

void cli_json_time(const char *key, int64_t time)
{
	cli_json_string(key, time ? DBF_TIME_TEXT(time) : NULL);
}

int64_t cli_monotonic(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * DBF_SECOND + now.tv_nsec;
}

/* A NULL @what erases the line. Work that ends within one interval shows none. */
static void show_progress(void *context, const char *what, uint64_t done,
			  uint64_t total)
{
	static int64_t due;
	int64_t ms = cli_monotonic() / 1000000;

	(void)context;
	if (!what) {
		erase_progress();
		due = 0;
	} else if (!due) {
		due = ms + PROGRESS_INTERVAL_MS;
	} else if (ms >= due) {
		due = ms + PROGRESS_INTERVAL_MS;
		fprintf(stderr, "\r%s: %s: %" PRIu64 "%s\033[K", program_name,
			what, total ? done * 100 / total : done >> 20,
			total ? "%" : " MiB");
		progress_shown = true;
	}
	fflush(stderr);
}

static void print_note(void *context, enum dbf_note_kind kind, const char *text)
{
	(void)context;
	(void)kind;
	cli_warn("%s", text);
}

struct dbf_options cli_open_options(void)
{
	return (struct dbf_options){
		.size = sizeof(struct dbf_options),
		.note = print_note,
		.progress = isatty(STDERR_FILENO) ? show_progress : NULL,
	};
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
	return errno == EPIPE ? status :
				cli_fail_errno("cannot write", "the output");
}
