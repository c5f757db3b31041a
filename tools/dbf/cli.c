// SPDX-License-Identifier: GPL-2.0-or-later
/* What the subcommands share: naming a source, and opening it. */
#include "dbf/cli.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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

static void print_note(void *context, enum dbf_note_kind kind, const char *text)
{
	(void)context;
	(void)kind;
	cli_warn("%s", text);
}

struct dbf_source *cli_open(const char *path, struct dbf_error *err)
{
	struct dbf_options options = {
		.size = sizeof(options),
		.note = print_note,
		.progress = isatty(STDERR_FILENO) ? cli_progress : NULL,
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
