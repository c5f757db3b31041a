// SPDX-License-Identifier: GPL-2.0-or-later
/* What the subcommands share: naming a source, and opening it. */
#include "dbf/cli.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/dump/dump.h"

bool cli_source_option(struct cli_source *from, const char *command, int letter)
{
	if (letter == 'F' && from->count == CLI_MAX_PATHS)
		exit(cli_usage(command, "--from can be given %d times at most",
			       CLI_MAX_PATHS));
	if (letter == 'I' && from->instance)
		exit(cli_usage(command, "--instance can be given only once"));
	if (letter == 'F')
		from->paths[from->count++] = optarg;
	else if (letter == 'I')
		from->instance = optarg;
	else if (letter == 'R')
		from->previous = true;
	else
		return false;
	return true;
}

bool cli_report_options(int argc, char **argv, const char *help,
			struct cli_source *from)
{
	static const struct option options[] = {
		CLI_SOURCE_OPTIONS,
		{ "format", required_argument, NULL, 'O' },
		{ 0 },
	};
	bool json = false;
	int letter;

	while ((letter = cli_option(argc, argv, "", options, help)) >= 0) {
		if (cli_source_option(from, argv[0], letter))
			continue;
		json = !strcmp(optarg, "json");
		if (!json && strcmp(optarg, "text") != 0)
			exit(cli_usage(argv[0],
				       "--format: '%s' is not text or json",
				       optarg));
	}
	return json;
}

const char *cli_target(int argc, char **argv, struct cli_source *from)
{
	if (!from->count && argc - optind == 2)
		from->paths[from->count++] = argv[optind++];
	if (argc - optind != 1)
		exit(cli_usage(
			argv[0],
			"%s needs at most one source, and one place to write to",
			argv[0]));
	return argv[optind];
}

const char *cli_source_and_target(int argc, char **argv, const char *help,
				  struct cli_source *from)
{
	static const struct option options[] = { CLI_SOURCE_OPTIONS, { 0 } };
	int letter;

	while ((letter = cli_option(argc, argv, "", options, help)) >= 0)
		cli_source_option(from, argv[0], letter);
	return cli_target(argc, argv, from);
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

static void print_note(void *context, enum dbf_note_kind kind, const char *text)
{
	(void)context;
	(void)kind;
	cli_warn("%s", text);
}

static bool holds_dump(const struct dbf_source *source)
{
	for (size_t i = 0; i <= source->nr_logs; i++) {
		const struct dbf_source *part =
			i ? dbf_log_state(source->logs[i - 1])->source : source;

		if (part->type == &dbf_dump_source ||
		    part->type == &dbf_raw_source)
			return true;
	}
	return false;
}

/* An option that went unheeded would pass other logs off as those asked for. */
static int check_choice(const struct cli_source *from,
			const struct dbf_source *source, struct dbf_error *err)
{
	if (from->instance && !holds_dump(source))
		return dbf_fail_as(
			err, DBF_ERR_USAGE,
			"%s: only a dump holds several instances (leave out --instance)",
			source->info.name);
	if (from->previous && !source->info.previous)
		return dbf_fail_as(
			err, DBF_ERR_USAGE,
			"%s: it holds no logs of an earlier boot (leave out --previous)",
			source->info.name);
	return 0;
}

struct dbf_source *cli_open_source(const struct cli_source *from,
				   struct dbf_error *err)
{
	struct dbf_options options = {
		.size = sizeof(options),
		.note = print_note,
		.progress = isatty(STDERR_FILENO) ? cli_progress : NULL,
		.instance = from->instance,
		.previous = from->previous,
	};
	struct dbf_source *source =
		dbf_open_all(from->paths, from->count, &options, err);

	if (!source || !check_choice(from, source, err))
		return source;
	dbf_close(source);
	return NULL;
}

struct dbf_source *cli_open(const char *path, struct dbf_error *err)
{
	struct cli_source from = { .paths = { path }, .count = path != NULL };

	return cli_open_source(&from, err);
}

int cli_close(struct dbf_source *source, int status)
{
	if (!status && source && dbf_source_info(source)->damaged)
		status = EXIT_DAMAGED;
	dbf_close(source);
	return status;
}
