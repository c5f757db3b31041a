// SPDX-License-Identifier: GPL-2.0-or-later
/* `dbf level`: how much a log records. */
#include "dbf/control.h"

static const char help[] =
	"Usage: dbf level [OPTION...] LOG-GLOB [N|off]\n"
	"Print the level of the matching logs, or set it on this system. A log records\n"
	"entries of levels 0 to N; 6 is all.\n"
	"\n" CLI_SOURCE_HELP "\n"
	"Examples:\n"
	"  dbf level '*'\n"
	"  dbf level 'qeth*' 6\n";

static int set_level(const struct control *control, const struct dbf_log *log,
		     struct dbf_error *err)
{
	const char *dir = dbf_log_state(log)->dir;
	const char text[] = { control->value < 0 ? '-' :
						   "0123456"[control->value],
			      '\0' };

	if (control_write(dir, "level", text, err))
		return -1;
	return control_check(dir, "level", text, err);
}

static int get_level(const struct dbf_log *log)
{
	return log->level;
}

int cmd_level(int argc, char **argv)
{
	struct control control = { .current = get_level, .value = -1 };

	control_parse(&control, argc, argv, help, false);
	if (control.text)
		control.change = set_level;
	if (control.text && strcmp(control.text, "off") != 0 &&
	    strcmp(control.text, "-") != 0)
		control_number(&control, argv[0], 6, "a level: 0 to 6, or off");
	return control_run(&control);
}
