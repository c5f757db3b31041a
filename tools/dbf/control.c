// SPDX-License-Identifier: GPL-2.0-or-later
/* Changing the logs of a running system, and reading each change back. */
#include "dbf/control.h"

#include <fcntl.h>

#include "lib/query/query.h"

const char *control_parse(int argc, char **argv, int *discard, const char *help)
{
	const struct option options[] = {
		{ "discard", no_argument, discard, 1 },
		CLI_SOURCE_OPTIONS,
		{ 0 },
	};

	while (cli_source_option(argc, argv, "", options + !discard, help) >= 0)
		;
	if (optind == argc)
		cli_usage("name a log, or '*' for all");
	if (argc - optind > 2)
		cli_usage(CONTROL_TOO_MANY);
	return argv[optind + 1];
}

int control_number(const char *text, int max, const char *what)
{
	uint64_t value;

	if (!dbf_parse_count(text, (uint64_t)max, &value))
		cli_usage("'%s' is not %s", text, what);
	return (int)value;
}

struct dbf_source *control_open(void)
{
	struct dbf_source *source = cli_open();
	const char *option = cli_from.incident ? "--incident" : "--from";

	if (!source->sysctls)
		cli_usage(
			"%s: only a running system can be changed, so leave out %s",
			source->info.name,
			cli_from.previous ? "--previous" : option);
	return source;
}

int control_each(const char *glob, bool closed,
		 int (*action)(const struct dbf_log *log, int value), int value)
{
	bool asks = value == CONTROL_ASK, found = false;
	struct dbf_source *source = asks ? cli_open() : control_open();
	struct dbf_query *query = cli_query();
	const struct dbf_log *log;
	int status = 0;

	cli_query_set(query, "log", glob);
	if (dbf_query_check_globs(query, source, &cli_err))
		return cli_error(&cli_err);
	for (size_t i = 0; (log = dbf_log_at(source, i)); i++) {
		bool is_open = !log->closed && dbf_log_state(log)->dir;

		if (dbf_query_chooses(query, log) &&
		    (asks || (closed ? log->closed : is_open))) {
			found = true;
			status = cli_worse(status, action(log, value));
		}
	}
	if (found)
		return cli_worse(status, cli_damage(source));
	return cli_fail(
		"%s: %s", glob,
		closed ?
			"still in use by its driver (`dbf flush` empties it)" :
			"closed by its driver, so it can only be read or discarded");
}

int control_write(const char *dir, const char *file, const char *text)
{
	char *path = xasprintf("%s/%s", dir, file);

	if (!file_write(path, O_TRUNC | O_NOFOLLOW, xasprintf("%s\n", text)))
		return 0;
	if (errno == EACCES || errno == EPERM || errno == ENOENT)
		return cli_fail_access(path);
	return cli_fail_errno(xasprintf("%s: '%s'", path, text), "was refused");
}

int control_check(const char *dir, const char *file, const char *text)
{
	const char *has = file_line(dir, file);

	if (!has)
		return cli_error(&cli_err);
	if (strcmp(has, text) != 0)
		return cli_fail("%s/%s: the kernel did not take %s, and has %s",
				dir, file, text, has);
	return 0;
}

int control_switch(const struct dbf_log *log, const char *file, bool on)
{
	const char *text = on ? "1" : "0";

	if (!dbf_live_switches(log))
		return cli_fail("%s: s390dbf has no switch '%s' for a log",
				log->name, file);
	return control_write(dbf_live_switches(log), file, text) ||
	       control_check(dbf_live_switches(log), file, text);
}
