// SPDX-License-Identifier: GPL-2.0-or-later
/* What the subcommands share: naming a source, and opening it. */
#include "dbf/cli.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "dbf/collect/catalogue.h"
#include "lib/dump/dump.h"
#include "cli/escape.h"

bool cli_source_option(struct cli_source *from, const char *command, int letter)
{
	if (letter == 'F' && from->count == CLI_MAX_PATHS)
		exit(cli_usage(command, "--from can be given %d times at most",
			       CLI_MAX_PATHS));
	if (letter == 'I' && from->instance)
		exit(cli_usage(command, "--instance can be given only once"));
	if ((letter == 'N' && (from->incident || from->count)) ||
	    (letter == 'F' && from->incident))
		exit(cli_usage(command, "--incident must be the only source"));
	if (letter == 'F')
		from->paths[from->count++] = optarg;
	else if (letter == 'N')
		from->incident = optarg;
	else if (letter == 'I')
		from->instance = optarg;
	else if (letter == 'R')
		from->previous = true;
	else
		return false;
	return true;
}

bool cli_is_json(const char *command)
{
	if (strcmp(optarg, "json") != 0 && strcmp(optarg, "text") != 0)
		exit(cli_usage(command, "--format: '%s' is not text or json",
			       optarg));
	return *optarg == 'j';
}

void cli_no_arguments(int argc, char **argv)
{
	if (optind < argc)
		exit(cli_usage(
			argv[0],
			"'%s' is one argument too many: a source is named with --from",
			argv[optind]));
}

const char *cli_target(int argc, char **argv, struct cli_source *from)
{
	if (!from->count && !from->incident && argc - optind == 2)
		from->paths[from->count++] = argv[optind++];
	if (argc - optind != 1)
		exit(cli_usage(
			argv[0],
			"%s needs at most one source, and one place to write to",
			argv[0]));
	return argv[optind];
}

const char *cli_path(const char *variable, const char *otherwise)
{
	const char *path = getenv(variable);

	return path && *path ? path : otherwise;
}

int cli_worse(int status, int other)
{
	return !status || (status == EXIT_DAMAGED && other) ? other : status;
}

static void check_memory(bool enough)
{
	if (enough)
		return;
	cli_warn("out of memory");
	exit(EXIT_FAILED);
}

FILE *cli_memory_stream(char **text)
{
	static size_t unused;
	FILE *stream = open_memstream(text, &unused);

	check_memory(stream);
	return stream;
}

void cli_memory_close(FILE *stream)
{
	check_memory(!ferror(stream) && !fclose(stream));
}

char *cli_escaped(const char *text, size_t size)
{
	char *copy = NULL;
	FILE *memory = cli_memory_stream(&copy);

	dbf_terminal_text(memory, text, size);
	cli_memory_close(memory);
	return copy;
}

struct dbf_query *cli_query(const char *key, char **values, int count,
			    struct dbf_error *err)
{
	struct dbf_query *query = dbf_query_new(err);

	for (int i = 0; query && i < count; i++) {
		if (dbf_query_set(query, key, values[i], err)) {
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
	char *path = from->incident ? catalogue_find(from->incident, err) :
				      NULL;
	struct dbf_source *source = NULL;

	if (path)
		source = dbf_open(path, &options, err);
	else if (!from->incident)
		source = dbf_open_all(from->paths, from->count, &options, err);
	free(path);
	if (!source || !check_choice(from, source, err))
		return source;
	dbf_close(source);
	return NULL;
}

bool cli_has_messages(const struct dbf_source *source)
{
	for (size_t i = 0; i < source->nr_logs; i++)
		if (source->logs[i]->kernel &&
		    !dbf_log_lists_incidents(source->logs[i]))
			return true;
	return false;
}

int cli_close(struct dbf_source *source, int status)
{
	if (!status && source && dbf_source_info(source)->damaged)
		status = EXIT_DAMAGED;
	dbf_close(source);
	return status;
}
