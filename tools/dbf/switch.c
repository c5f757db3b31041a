// SPDX-License-Identifier: GPL-2.0-or-later
/* `dbf keep-first` and `dbf per-cpu`: a log's options that are on or off. */
#include "dbf/control.h"

static const char keep_first_help[] =
	"Usage: dbf keep-first [OPTION...] LOG-GLOB [on|off]\n"
	"Print or set whether a log keeps the area in which its first exception ends,\n"
	"until that is flushed. The other areas go on recording, so it needs two or more.\n"
	"\n" CLI_SOURCE_HELP "\n"
	"Example:\n"
	"  dbf keep-first 'nvme*' on\n";

static const char per_cpu_help[] =
	"Usage: dbf per-cpu [OPTION...] LOG-GLOB [on|off]\n"
	"Print or set whether a log has a ring per CPU in each area. CPUs then do not slow\n"
	"each other down, and the log takes that many times the memory.\n"
	"\n" CLI_SOURCE_HELP "\n"
	"Example:\n"
	"  dbf per-cpu 'nvme*' on\n";

static int set_keep_first(const struct control *control,
			  const struct dbf_log *log, struct dbf_error *err)
{
	if (control->value && log->areas == 1)
		return dbf_fail(
			err,
			"%s: it has one area, so none would be left to record in",
			log->name);
	return control_switch(log, "keep_first", control->value, err);
}

static int get_keep_first(const struct dbf_log *log)
{
	return log->rings == DBF_UNKNOWN ? DBF_UNKNOWN : log->keep_first;
}

static int set_per_cpu(const struct control *control, const struct dbf_log *log,
		       struct dbf_error *err)
{
	return control_switch(log, "per_cpu", control->value, err);
}

static int get_per_cpu(const struct dbf_log *log)
{
	return log->rings == DBF_UNKNOWN ? DBF_UNKNOWN : log->per_cpu;
}

static int run(struct control *control, int argc, char **argv, const char *help)
{
	const char *text;

	control_parse(control, argc, argv, help, false);
	control->is_switch = true;
	text = control->text;
	if (!text)
		control->change = NULL;
	else if (!strcmp(text, "on") || !strcmp(text, "1"))
		control->value = 1;
	else if (strcmp(text, "off") != 0 && strcmp(text, "0") != 0)
		return cli_usage(argv[0], "'%s' is not on or off", text);
	return control_run(control);
}

int cmd_keep_first(int argc, char **argv)
{
	struct control control = { .change = set_keep_first,
				   .current = get_keep_first };

	return run(&control, argc, argv, keep_first_help);
}

int cmd_per_cpu(int argc, char **argv)
{
	struct control control = { .change = set_per_cpu,
				   .current = get_per_cpu };

	return run(&control, argc, argv, per_cpu_help);
}
