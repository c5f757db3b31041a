// SPDX-License-Identifier: GPL-2.0-or-later
/* What the subcommands share: naming a source, and opening it. */
#include "dbf/cli.h"

#include <sys/wait.h>
#include <unistd.h>

#include "dbf/collect/catalogue.h"
#include "lib/model/source.h"

#define MAX_PATHS 256

struct cli_source cli_from;

int cli_source_option(int argc, char **argv, const char *letters,
		      const struct option *options, const char *help)
{
	for (;;) {
		int letter = cli_option(argc, argv, letters, options, help);

		if (letter == 'F' && cli_from.paths.count == MAX_PATHS)
			cli_usage("--from can be given %d times at most",
				  MAX_PATHS);
		if (letter == 'I' && cli_from.instance)
			cli_usage("--instance can be given only once");
		if ((letter == 'N' &&
		     (cli_from.incident || cli_from.paths.count)) ||
		    (letter == 'F' && cli_from.incident))
			cli_usage("--incident must be the only source");
		if (letter == 'F')
			array_push(cli_from.paths, optarg);
		else if (letter == 'N')
			cli_from.incident = optarg;
		else if (letter == 'I')
			cli_from.instance = optarg;
		else if (letter == 'R')
			cli_from.previous = true;
		else
			return letter;
	}
}

int cli_choice(const char *option, const char *value, const char *const *names)
{
	char *all = NULL;

	for (int i = 0; names[i]; i++) {
		if (!strcmp(value, names[i]))
			return i;
		xappend(&all, "%s%s", !i ? "" : (names[i + 1] ? ", " : " or "),
			names[i]);
	}
	cli_usage("%s: '%s' is not %s", option, value, all);
}

bool cli_is_json(void)
{
	static const char *const names[] = { "text", "json", NULL };

	return cli_choice("--format", optarg, names);
}

void cli_no_arguments(int argc, char **argv)
{
	if (optind < argc)
		cli_usage(
			"'%s' is one argument too many: a source is named with --from",
			argv[optind]);
}

const char *cli_target(int argc, char **argv)
{
	if (!cli_from.paths.count && !cli_from.incident && argc - optind == 2)
		array_push(cli_from.paths, argv[optind++]);
	if (argc - optind != 1)
		cli_usage(
			"%s needs at most one source, and one place to write to",
			argv[0]);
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

int cli_step(int (*step)(void))
{
	int status;
	pid_t pid;

	fflush(NULL);
	pid = fork();
	if (!pid)
		exit(cli_finish(step()));
	if (pid < 0 || waitpid(pid, &status, 0) < 0)
		return cli_fail_errno("cannot start", "a process");
	if (WIFEXITED(status))
		return WEXITSTATUS(status);
	cli_warn("ended by signal %d", WTERMSIG(status));
	return 128 + WTERMSIG(status);
}

struct dbf_query *cli_query(void)
{
	return xchecked(dbf_query_new(NULL));
}

void cli_query_set(struct dbf_query *query, const char *key, const char *value)
{
	if (!dbf_query_set(query, key, value, &cli_err))
		return;
	if (cli_err.code != DBF_ERR_USAGE || !strcmp(key, "name") ||
	    !strcmp(key, "log"))
		exit(cli_error(&cli_err));
	cli_usage("--%s", cli_err.text);
}

struct dbf_source *cli_try_open(void)
{
	struct dbf_options options = cli_open_options();
	struct dbf_source *source;

	options.instance = cli_from.instance;
	options.previous = cli_from.previous;
	if (cli_from.incident)
		source = dbf_open(catalogue_find(cli_from.incident), &options,
				  &cli_err);
	else
		source = dbf_open_all((const char *const *)cli_from.paths.at,
				      cli_from.paths.count, &options, &cli_err);
	/* An option that went unheeded would pass other logs off as those asked for. */
	if (source && cli_from.instance && !source->has_instances)
		cli_usage(
			"%s: only a dump holds several instances, so leave out --instance",
			source->info.name);
	if (source && cli_from.previous && !source->info.previous)
		cli_usage(
			"%s: it holds no logs of an earlier boot, so leave out --previous",
			source->info.name);
	return source;
}

struct dbf_source *cli_open(void)
{
	struct dbf_source *source = cli_try_open();

	cli_check(source);
	return source;
}

void cli_property(struct dbf_source *source, const char *key, const char *value)
{
	cli_check(!dbf_property_add(source, key, value, &cli_err));
}

int cli_damage(const struct dbf_source *source)
{
	return source->info.damaged ? EXIT_DAMAGED : 0;
}
