// SPDX-License-Identifier: GPL-2.0-or-later
/* `dbf show`: its options, and the loop that prints and follows. */
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "dbf/cli.h"
#include "dbf/output/output.h"
#include "dbf/pager.h"
#include "dbf/story.h"
#include "lib/query/query.h"

#define FOLLOW_INTERVAL_MS 100

static const char help[] =
	"Usage: dbf show [OPTION...] [LOG-GLOB...]\n"
	"Print the entries of the chosen logs, or of all, merged by time.\n"
	"\n" CLI_SOURCE_HELP
	"  -k, --dmesg       merge in the kernel's own messages\n"
	"  --view NAME       hex_ascii, sprintf, fields, ascii, ebcdic, hex, or a driver's\n"
	"\n"
	"Filters:\n"
	"  --level N         only levels 0 to N\n"
	"  --cpu N           only this CPU\n"
	"  --area N          only this area\n"
	"  --context NAME    only task, softirq, hardirq or nmi\n"
	"  --pid N           only this task, in logs that keep the pid\n"
	"  --caller GLOB     only what such a function logged\n"
	"  --since TIME      2024-02-12, 2024-02-12T10:15:33 (UTC without an offset),\n"
	"  --until TIME        10:15, seconds since 1970, or 5min before the last entry\n"
	"  --where TEST      only records with such a field: queue=1, also != < <= > >= &\n"
	"  -g, --grep RE     only what matches this extended regular expression\n"
	"  -i, --ignore-case   match it in upper or lower case\n"
	"  -v, --invert-match  only what does not match it\n"
	"  -A, --after N     also the N entries after each match\n"
	"  -B, --before N    also the N entries before each match\n"
	"  -C, --around N    both\n"
	"  --exceptions[=N]  only exceptions, each with the N entries that led to it\n"
	"  -n, --tail N      only the last N entries\n"
	"\n"
	"Output:\n"
	"  -f, --follow      go on with new entries and new logs until interrupted\n"
	"  --clock NAME      real (UTC), local, or boot for times as dmesg prints them\n"
	"  --format NAME     text, s390dbf, json, csv or perfetto\n"
	"  --verbose         add each entry's context and pid, as a terminal gets them\n"
	"  --no-pager        do not page on a terminal\n"
	"\n"
	"Examples:\n"
	"  dbf show 'cio_*' --since 5min\n"
	"  dbf show --from vmcore --dmesg --tail 80\n"
	"  dbf show 'nvme*' --where kind=timeout -B 20\n"
	"  dbf show --follow --format json | jq -r .text\n";

struct show {
	struct cli_source from;
	const struct format *format;
	struct dbf_query *query;
	struct output output;
	bool follow, no_pager;
	bool given[UCHAR_MAX + 1]; /* by the letter of the option */
	/* What has been said about the source: */
	struct dbf_buf end;
	unsigned int shortages;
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

static int set_query(struct show *show, const char *key, const char *value)
{
	struct dbf_error err;

	if (!dbf_query_set(show->query, key, value, &err))
		return 0;
	if (err.code != DBF_ERR_USAGE || !strcmp(key, "log"))
		return cli_error(&err);
	return cli_usage("show", "--%s", err.text);
}

static int set_clock(struct show *show, const char *name)
{
	struct output *output = &show->output;

	output->boot_clock = !strcmp(name, "boot");
	output->local_clock = !strcmp(name, "local");
	if (output->boot_clock || output->local_clock || !strcmp(name, "real"))
		return set_query(show, "local",
				 output->local_clock ? "1" : "0");
	return cli_usage("show", "--clock: '%s' is not real, local or boot",
			 name);
}

static const struct option options[] = {
	CLI_SOURCE_OPTIONS,
	{ "format", required_argument, NULL, 'O' },
	{ "clock", required_argument, NULL, 'K' },
	{ "follow", no_argument, NULL, 'f' },
	{ "verbose", no_argument, NULL, 'V' },
	{ "no-pager", no_argument, NULL, 'P' },
	{ "around", required_argument, NULL, 'C' },
	/* The rest are keys of a query. */
	{ "dmesg", no_argument, NULL, 'k' },
	{ "view", required_argument, NULL, 'W' },
	{ "level", required_argument, NULL, 'l' },
	{ "cpu", required_argument, NULL, 'c' },
	{ "area", required_argument, NULL, 'a' },
	{ "context", required_argument, NULL, 'x' },
	{ "pid", required_argument, NULL, 'p' },
	{ "caller", required_argument, NULL, 'r' },
	{ "since", required_argument, NULL, 's' },
	{ "until", required_argument, NULL, 'u' },
	{ "where", required_argument, NULL, 'w' },
	{ "grep", required_argument, NULL, 'g' },
	{ "ignore-case", no_argument, NULL, 'i' },
	{ "invert-match", no_argument, NULL, 'v' },
	{ "after", required_argument, NULL, 'A' },
	{ "before", required_argument, NULL, 'B' },
	{ "tail", required_argument, NULL, 'n' },
	{ "exceptions", optional_argument, NULL, 'e' },
	{ 0 },
};

static int take_key(struct show *show, int letter)
{
	/* Given twice, these would seem to add a choice. */
	static const char single[] = "Wcapg";
	const struct option *option = options;

	while (option->val != letter)
		option++;
	if (show->given[letter] && strchr(single, letter))
		return cli_usage(
			"show", "--%s can be given only once%s", option->name,
			letter == 'g' ? ": join the patterns with |" : "");
	show->given[letter] = true;
	if (option->has_arg == no_argument)
		return set_query(show, option->name, "1");
	return set_query(show, option->name, optarg ? optarg : "0");
}

static int take_option(struct show *show, int letter)
{
	if (cli_source_option(&show->from, "show", letter))
		return 0;
	switch (letter) {
	case 'O':
		return set_format(show, optarg);
	case 'K':
		return set_clock(show, optarg);
	case 'C':
		return take_key(show, 'B') ? EXIT_USAGE : take_key(show, 'A');
	case 'f':
		show->follow = true;
		return set_query(show, "forget", "1");
	case 'V':
		show->output.verbose = true;
		return 0;
	case 'P':
		show->no_pager = true;
		return 0;
	default:
		return take_key(show, letter);
	}
}

static int parse_arguments(struct show *show, int argc, char **argv)
{
	int letter, status = 0;
	struct dbf_error err;

	while (!status && (letter = cli_option(argc, argv, "A:B:C:fg:ikn:v",
					       options, help)) >= 0)
		status = take_option(show, letter);
	while (!status && optind < argc)
		status = set_query(show, "log", argv[optind++]);
	if (!status && show->follow && show->from.count > 1)
		return cli_usage("show", "--follow takes one source");
	if (!status && dbf_query_check(show->query, &err))
		return cli_usage("show", "%s", err.text);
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
	size_t width = show->query->dmesg ? strlen("kernel") : 0;
	const struct dbf_log *log;

	for (size_t i = 0; (log = dbf_log_at(source, i)); i++)
		if (dbf_query_chooses(show->query, log) &&
		    strlen(log->name) > width)
			width = strlen(log->name);
	return width < DBF_NAME_LEN ? (int)width : DBF_NAME_LEN;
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
	return more < 0 ? -1 : 0;
}

static void name_stopped_logs(const struct show *show,
			      const struct dbf_source *source)
{
	const struct dbf_log *log;

	for (size_t i = 0; (log = dbf_log_at(source, i)); i++)
		if (log->stopped && dbf_query_chooses(show->query, log))
			cli_warn("%s: this log was stopped with `dbf stop`",
				 log->name);
}

static void print_remark(struct show *show, const char *text)
{
	if (show->format->remark)
		show->format->remark(&show->output, text);
	else
		cli_warn("%s", text);
}

/* Say how the logs end; a follower says so whenever that changes. */
static void print_state(struct show *show, struct dbf_source *source)
{
	const struct dbf_info *info = dbf_source_info(source);
	struct dbf_buf end = { 0 };

	story_warn_shortages(info->shortages & ~show->shortages);
	show->shortages = info->shortages;
	story_of_end(&end, source);
	if (!end.size && show->end.size)
		print_remark(show, "logging started again");
	else if (end.size &&
		 (!show->end.size || strcmp(end.data, show->end.data) != 0))
		print_remark(show, end.data);
	dbf_buf_free(&show->end);
	show->end = end;
}

static int print_all(struct show *show, struct dbf_source *source,
		     struct dbf_reader *reader, struct dbf_error *err)
{
	int ret;

	name_stopped_logs(show, source);
	story_warn_parts(source);
	if (show->format->begin)
		show->format->begin(&show->output);
	do {
		ret = print_records(show, reader, err);
		if (ret || ferror(stdout))
			break;
		print_state(show, source);
		if (show->follow && wait_for_more())
			ret = dbf_poll(reader, err);
	} while (ret > 0);
	if (show->format->end)
		show->format->end(&show->output);
	return ret;
}

/* Of several sources, each tells its own. */
static int check_boot_times(const struct dbf_source *source,
			    struct dbf_error *err)
{
	for (size_t i = 0; i < source->nr_logs; i++) {
		const struct dbf_log_state *state =
			dbf_log_state(source->logs[i]);

		if (!state->source->info.boot_time && !state->epoch &&
		    !state->log.kernel)
			return dbf_fail(
				err,
				"%s: this source does not tell when its system booted (leave out --clock boot)",
				state->source->info.name);
	}
	return 0;
}

static int show_source(struct show *show, struct dbf_source *source,
		       struct dbf_error *err)
{
	struct dbf_reader *reader;
	int ret;

	if (show->output.boot_clock && check_boot_times(source, err))
		return -1;
	if (show->follow)
		prepare_to_follow();
	reader = show->follow ? dbf_follow(source, show->query, err) :
				dbf_read(source, show->query, err);
	if (!reader)
		return -1;
	prepare_output(show, source);
	ret = print_all(show, source, reader, err);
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
	if (!show.query)
		return cli_error(&err);
	status = parse_arguments(&show, argc, argv);
	if (!status) {
		source = cli_open_source(&show.from, &err);
		if (!source || show_source(&show, source, &err))
			status = cli_error(&err);
	}
	dbf_buf_free(&show.end);
	dbf_buf_free(&show.output.buf);
	dbf_names_free(&show.output.tracks);
	dbf_query_free(show.query);
	return cli_close(source, status);
}
