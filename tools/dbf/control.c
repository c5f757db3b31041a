// SPDX-License-Identifier: GPL-2.0-or-later
/* Changing the logs of a running system, and reading each change back. */
#include "dbf/control.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/live/keys.h"
#include "lib/query/query.h"
#include "cli/escape.h"
#include "util/times.h"

void control_parse(struct control *control, int argc, char **argv,
		   const char *help, bool takes_discard)
{
	static const struct option options[] = {
		{ "discard", no_argument, NULL, 'D' },
		CLI_SOURCE_OPTIONS,
		{ 0 },
	};
	int letter;

	while ((letter = cli_option(argc, argv, "", options + !takes_discard,
				    help)) >= 0) {
		if (!cli_source_option(&control->from, argv[0], letter))
			control->discard = true;
	}
	if (optind == argc)
		exit(cli_usage(argv[0], "name a log, or '*' for all"));
	if (argc - optind > 2)
		exit(cli_usage(
			argv[0],
			"too many arguments: did the shell expand a glob that needs quotes?"));
	control->glob = argv[optind];
	control->text = argv[optind + 1];
}

void control_number(struct control *control, const char *command, int max,
		    const char *what)
{
	uint64_t value;

	if (!dbf_parse_count(control->text, (uint64_t)max, &value))
		exit(cli_usage(command, "'%s' is not %s", control->text, what));
	control->value = (int)value;
}

struct dbf_source *control_open(const struct cli_source *from,
				struct dbf_error *err)
{
	struct dbf_source *source = cli_open_source(from, err);

	if (!source || dbf_live_sysctls(source))
		return source;
	dbf_fail_as(err, DBF_ERR_USAGE,
		    "%s: only a running system can be changed (leave out %s)",
		    dbf_source_info(source)->name,
		    from->previous ? "--previous" :
		    from->incident ? "--incident" :
				     "--from");
	dbf_close(source);
	return NULL;
}

static int write_line(const char *path, const char *text, struct dbf_error *err)
{
	int fd = open(path, O_WRONLY | O_TRUNC | O_CLOEXEC | O_NOFOLLOW);
	char line[32];
	int size = snprintf(line, sizeof(line), "%s\n", text), ret = 0;

	if (fd < 0)
		return dbf_fail_access(err, errno, path);
	if (write(fd, line, (size_t)size) < 0)
		ret = dbf_fail_errno(err, errno, "%s: '%s' was refused", path,
				     text);
	close(fd);
	return ret;
}

int control_write(const char *dir, const char *file, const char *text,
		  struct dbf_error *err)
{
	struct dbf_buf path = { 0 };
	int ret;

	dbf_buf_printf(&path, "%s/%s", dir, file);
	ret = path.failed ? dbf_fail_memory(err) :
			    write_line(path.data, text, err);
	dbf_buf_free(&path);
	return ret;
}

int control_check(const char *dir, const char *file, const char *text,
		  struct dbf_error *err)
{
	struct dbf_buf lines = { 0 };
	int ret = dbf_keys_read(&lines, dir, file, err);

	if (!ret && strcmp(lines.data, text) != 0)
		ret = dbf_fail(err,
			       "%s/%s: the kernel did not take %s, and has %s",
			       dir, file, text, lines.data);
	dbf_buf_free(&lines);
	return ret;
}

int control_switch(const struct dbf_log *log, const char *file, bool on,
		   struct dbf_error *err)
{
	const char *text = on ? "1" : "0";

	if (dbf_live_is_native(log))
		return dbf_fail(err, "%s: s390dbf has no switch '%s' for a log",
				log->name, file);
	if (control_write(dbf_live_switches(log), file, text, err))
		return -1;
	return control_check(dbf_live_switches(log), file, text, err);
}

static void print_value(const struct dbf_log *log, int value, bool is_switch)
{
	dbf_terminal_text(stdout, log->name, strlen(log->name));
	if (is_switch && value >= 0)
		puts(value ? " on" : " off");
	else if (value >= 0)
		printf(" %d\n", value);
	else
		puts(value == DBF_UNKNOWN ? " ?" : " off");
}

static bool can_change(const struct control *control, const struct dbf_log *log)
{
	if (control->of_closed)
		return log->closed;
	return !log->closed && dbf_log_state(log)->dir;
}

static int run_on_logs(const struct control *control, struct dbf_source *source,
		       const struct dbf_query *query)
{
	const struct dbf_log *log;
	struct dbf_error err;
	bool found = false;
	int status = 0;

	for (size_t i = 0; (log = dbf_log_at(source, i)); i++) {
		if (!dbf_query_chooses(query, log) ||
		    (control->change && !can_change(control, log)))
			continue;
		found = true;
		if (control->change && control->change(control, log, &err))
			status = cli_error(&err);
		else if (control->current)
			print_value(log,
				    control->change ? control->value :
						      control->current(log),
				    control->is_switch);
	}
	if (found)
		return status;
	cli_warn(
		"%s: %s", control->glob,
		control->of_closed ?
			"still in use by its driver (`dbf flush` empties it)" :
			"closed by its driver, so it can only be read or discarded");
	return EXIT_FAILED;
}

int control_run(const struct control *control)
{
	char *glob = (char *)control->glob;
	struct dbf_source *source = NULL;
	struct dbf_error err;
	struct dbf_query *query = cli_query("log", &glob, 1, &err);
	int status;

	if (query)
		source = control->change ?
				 control_open(&control->from, &err) :
				 cli_open_source(&control->from, &err);
	if (!source || dbf_query_check_globs(query, source, &err))
		status = cli_error(&err);
	else
		status = run_on_logs(control, source, query);
	dbf_query_free(query);
	return cli_close(source, status);
}
