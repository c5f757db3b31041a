// SPDX-License-Identifier: GPL-2.0-or-later
/* `dbf level`, `pages`, `keep-first` and `per-cpu`: printing or changing a setting. */
#include "dbf/control.h"

static const char level_help[] =
	"Usage: dbf level [OPTION...] LOG-GLOB [N|off]\n"
	"Print the level of the matching logs, or set it on this system. A log records\n"
	"entries of levels 0 to N; 6 is all.\n"
	"\n" CLI_SOURCE_HELP "\n"
	"Examples:\n"
	"  dbf level '*'\n"
	"  dbf level 'qeth*' 6\n";

static const char pages_help[] =
	"Usage: dbf pages [OPTION...] LOG-GLOB [N [--discard]]\n"
	"Print how many pages each ring of the matching logs has, or resize them on this\n"
	"system. The newest entries are kept, unless --discard is given.\n"
	"\n" CLI_SOURCE_HELP
	"  --discard         drop the entries at a resize\n"
	"\n"
	"Examples:\n"
	"  dbf pages '*'\n"
	"  dbf pages cio_trace 64\n";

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

static int discard;
static bool of_cpus; /* the mode is per-cpu, and not keep-first */

static int print_number(const struct dbf_log *log, int value)
{
	dbf_terminal_text(stdout, log->name, strlen(log->name));
	if (value >= 0)
		printf(" %d\n", value);
	else
		puts(value == DBF_UNKNOWN ? " ?" : " off");
	return 0;
}

static int level(const struct dbf_log *log, int value)
{
	const char *dir = dbf_log_state(log)->dir;
	const char *text = value < 0 ? "-" : xasprintf("%d", value);

	if (value == CONTROL_ASK)
		return print_number(log, log->level);
	return control_write(dir, "level", text) ||
	       control_check(dir, "level", text) || print_number(log, value);
}

int cmd_level(int argc, char **argv)
{
	const char *text = control_parse(argc, argv, NULL, level_help);
	int value = text ? -1 : CONTROL_ASK;

	if (text && strcmp(text, "off") != 0 && strcmp(text, "-") != 0)
		value = control_number(text, 6, "a level: 0 to 6, or off");
	return control_each(argv[optind], false, level, value);
}

/* s390dbf has no "keep": it keeps what it can, whether asked to or not. */
static int pages(const struct dbf_log *log, int value)
{
	const char *dir = dbf_log_state(log)->dir, *request;
	bool native;

	if (value == CONTROL_ASK)
		return print_number(log, log->pages);
	native = !dbf_live_switches(log);
	request = xasprintf("%d%s", value, native || discard ? "" : " keep");
	return control_write(dir, "pages", request) ||
	       control_check(dir, "pages", xasprintf("%d", value)) ||
	       (native && discard && control_write(dir, "flush", "-")) ||
	       print_number(log, value);
}

int cmd_pages(int argc, char **argv)
{
	const char *text = control_parse(argc, argv, &discard, pages_help);
	int value = CONTROL_ASK;

	if (text)
		value = control_number(text, INT32_MAX, "a number of pages");
	else if (discard)
		cli_usage("--discard needs a number of pages");
	return control_each(argv[optind], false, pages, value);
}

static int mode(const struct dbf_log *log, int value)
{
	if (!of_cpus && value == 1 && log->areas == 1)
		return cli_fail(
			"%s: it has one area, so none would be left to record in",
			log->name);
	if (value == CONTROL_ASK && log->rings == DBF_UNKNOWN)
		return print_number(log, DBF_UNKNOWN);
	if (value == CONTROL_ASK)
		value = of_cpus ? log->per_cpu : log->keep_first;
	else if (control_switch(log, of_cpus ? "per_cpu" : "keep_first", value))
		return EXIT_FAILED;
	dbf_terminal_text(stdout, log->name, strlen(log->name));
	puts(value ? " on" : " off");
	return 0;
}

int cmd_mode(int argc, char **argv)
{
	const char *text;
	int value = CONTROL_ASK;

	of_cpus = !strcmp(argv[0], "per-cpu");
	text = control_parse(argc, argv, NULL,
			     of_cpus ? per_cpu_help : keep_first_help);
	if (text && (!strcmp(text, "on") || !strcmp(text, "off")))
		value = !strcmp(text, "on");
	else if (text)
		value = control_number(text, 1, "on or off");
	return control_each(argv[optind], false, mode, value);
}
