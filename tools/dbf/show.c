// SPDX-License-Identifier: GPL-2.0-or-later
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "dbf/cli.h"
#include "dbf/output/output.h"
#include "dbf/pager.h"
#include "lib/query.h"

#define FOLLOW_INTERVAL_MS 100
#define NAME_WIDTH_MAX 24

static const char help[] =
	"Usage: dbf show [OPTION...] [LOG-GLOB...]\n"
	"Print the entries of the chosen logs, or of all, merged by time.\n"
	"\n" CLI_FROM_HELP
	"  --view NAME       hex_ascii, sprintf, ascii, ebcdic, hex, or a driver's own\n"
	"  --level N         only levels 0 to N\n"
	"  --cpu N           only this CPU\n"
	"  --area N          only this area\n"
	"  --since TIME      2024-02-12, 2024-02-12T10:15:33 (UTC without an offset),\n"
	"  --until TIME        seconds since 1970, or 5min before the last entry\n"
	"  --grep RE         only what matches this extended regular expression\n"
	"  --exceptions[=N]  only exceptions, each with the N entries that led to it\n"
	"  -n, --tail N      only the last N entries\n"
	"  -f, --follow      go on with new entries and new logs until interrupted\n"
	"  --clock boot      times as dmesg prints them, in place of `real`\n"
	"  --format NAME     text, s390dbf, json, csv or perfetto\n"
	"  --no-pager        do not page on a terminal\n"
	"\n"
	"Examples:\n"
	"  dbf show 'cio_*' --since 5min\n"
	"  dbf show --from vmcore --exceptions=20\n"
	"  dbf show --follow --format json | jq -r .text\n";

struct show {
	const char *from;
	const struct format *format;
	struct dbf_query *query;
	struct output output;
	bool follow, no_pager;
};

static volatile sig_atomic_t interrupted;

static int set_format(struct show *show, const char *name)
{
	static const struct format *const formats[] = {
		&text_format, &s390dbf_format,	&json_format,
		&csv_format,  &perfetto_format,
	};

	for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
		if (!strcmp(name, formats[i]->name)) {
			show->format = formats[i];
			return 0;
		}
	}
	return cli_usage(
		"show",
		"--format: '%s' is not text, s390dbf, json, csv or perfetto",
		name);
}

static int set_clock(struct show *show, const char *name)
{
	show->output.boot_clock = !strcmp(name, "boot");
	if (show->output.boot_clock || !strcmp(name, "real"))
		return 0;
	return cli_usage("show", "--clock: '%s' is not real or boot", name);
}

static int set_query(struct show *show, const char *key, const char *value)
{
	struct dbf_error err;

	if (!dbf_query_set(show->query, key, value ? value : "0", &err))
		return 0;
	if (err.code != DBF_ERR_USAGE || !strcmp(key, "log"))
		return cli_error(&err);
	return cli_usage("show", "--%s", err.text);
}

static const struct option options[] = {
	{ "from", required_argument, NULL, 'F' },
	{ "format", required_argument, NULL, 'O' },
	{ "clock", required_argument, NULL, 'C' },
	{ "follow", no_argument, NULL, 'f' },
	{ "no-pager", no_argument, NULL, 'P' },
	/* The rest are keys of a query. */
	{ "view", required_argument, NULL, 'v' },
	{ "level", required_argument, NULL, 'l' },
	{ "cpu", required_argument, NULL, 'c' },
	{ "area", required_argument, NULL, 'a' },
	{ "since", required_argument, NULL, 's' },
	{ "until", required_argument, NULL, 'u' },
	{ "grep", required_argument, NULL, 'g' },
	{ "tail", required_argument, NULL, 'n' },
	{ "exceptions", optional_argument, NULL, 'e' },
	{ 0 },
};

static int take_option(struct show *show, int letter)
{
	const struct option *option = options;

	switch (letter) {
	case 'F':
		show->from = optarg;
		return 0;
	case 'O':
		return set_format(show, optarg);
	case 'C':
		return set_clock(show, optarg);
	case 'f':
		show->follow = true;
		return 0;
	case 'P':
		show->no_pager = true;
		return 0;
	default:
		while (option->val != letter)
			option++;
		return set_query(show, option->name, optarg);
	}
}

static int parse_arguments(struct show *show, int argc, char **argv)
{
	int letter, status = 0;

	while (!status &&
	       (letter = cli_option(argc, argv, "fn:", options, help)) >= 0)
		status = take_option(show, letter);
	while (!status && optind < argc)
		status = set_query(show, "log", argv[optind++]);
	return status;
}

static void on_signal(int number)
{
	(void)number;
	interrupted = 1;
}

static void prepare_to_follow(void)
{
	/* The first signal ends the output in good order, a second at once. */
	struct sigaction action = {
		.sa_handler = on_signal,
		.sa_flags = (int)(SA_RESTART | SA_RESETHAND),
	};
	struct rlimit files;

	sigaction(SIGINT, &action, NULL);
	sigaction(SIGTERM, &action, NULL);
	/* Each log's cursor is an open file. */
	if (!getrlimit(RLIMIT_NOFILE, &files)) {
		files.rlim_cur = files.rlim_max;
		setrlimit(RLIMIT_NOFILE, &files);
	}
}

/* Returns false once there is nobody to print for. */
static bool wait_for_more(void)
{
	struct pollfd out = { .fd = STDOUT_FILENO };

	return !interrupted && !fflush(stdout) &&
	       poll(&out, 1, FOLLOW_INTERVAL_MS) <= 0;
}

static int widest_name(const struct show *show, const struct dbf_source *source)
{
	const struct dbf_log *log;
	size_t width = 0;

	for (size_t i = 0; (log = dbf_log_at(source, i)); i++)
		if (dbf_query_chooses(show->query, log) &&
		    strlen(log->name) > width)
			width = strlen(log->name);
	return width < NAME_WIDTH_MAX ? (int)width : NAME_WIDTH_MAX;
}

static void prepare_output(struct show *show, const struct dbf_source *source)
{
	const char *no_colour = getenv("NO_COLOR"), *term = getenv("TERM");
	struct output *output = &show->output;
	bool capable;

	output->out = stdout;
	output->terminal = isatty(STDOUT_FILENO);
	capable = output->terminal && !(term && !strcmp(term, "dumb"));
	output->colour = capable && !(no_colour && *no_colour);
	output->boot_time = dbf_source_info(source)->boot_time;
	output->name_width = widest_name(show, source);
	if (capable && !show->follow && !show->no_pager)
		pager_start();
}

static int print_records(struct show *show, struct dbf_reader *reader,
			 struct dbf_error *err)
{
	const struct dbf_record *record;
	int more;

	while ((more = dbf_next(reader, &record, err)) > 0 && !ferror(stdout)) {
		show->format->record(&show->output, record);
		if (show->output.buf.failed)
			return dbf_fail_memory(err);
	}
	if (show->format->flush)
		show->format->flush(&show->output);
	return more < 0 ? -1 : 0;
}

static int print_all(struct show *show, struct dbf_reader *reader,
		     struct dbf_error *err)
{
	int ret;

	if (show->format->begin)
		show->format->begin(&show->output);
	do {
		ret = print_records(show, reader, err);
		if (!ret && show->follow && !ferror(stdout) && wait_for_more())
			ret = dbf_poll(reader, err);
	} while (ret > 0);
	if (show->format->end)
		show->format->end(&show->output);
	return ret;
}

static int show_source(struct show *show, struct dbf_source *source,
		       struct dbf_error *err)
{
	const struct dbf_info *info = dbf_source_info(source);
	struct dbf_reader *reader;
	int ret;

	if (show->output.boot_clock && !info->boot_time)
		return dbf_fail(
			err,
			"%s: this source does not tell when its system booted (leave out --clock boot)",
			info->name);
	if (show->follow)
		prepare_to_follow();
	reader = show->follow ? dbf_follow(source, show->query, err) :
				dbf_read(source, show->query, err);
	if (!reader)
		return -1;
	prepare_output(show, source);
	ret = print_all(show, reader, err);
	dbf_reader_free(reader);
	return ret;
}

int cmd_show(int argc, char **argv)
{
	static char buffer[1 << 16];
	struct show show = { .format = &text_format };
	struct dbf_source *source = NULL;
	struct dbf_error err;
	int status;

	setvbuf(stdout, buffer, _IOFBF, sizeof(buffer));
	show.query = dbf_query_new(&err);
	status = show.query ? parse_arguments(&show, argc, argv) :
			      cli_error(&err);
	if (!status) {
		source = cli_open(show.from, &err);
		if (!source || show_source(&show, source, &err))
			status = cli_error(&err);
	}
	dbf_buf_free(&show.output.buf);
	dbf_names_free(&show.output.tracks);
	dbf_query_free(show.query);
	return cli_close(source, status);
}
