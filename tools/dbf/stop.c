// SPDX-License-Identifier: GPL-2.0-or-later
/* `dbf stop` and `dbf start`: the switch for all logs. */
#include <unistd.h>

#include "dbf/control.h"

#define NATIVE_SYSCTLS "/proc/sys/s390dbf"

static const char help[] =
	"Usage: dbf stop\n"
	"       dbf start\n"
	"Stop all logs, which keeps their entries from being overwritten, or start them\n"
	"again, also after an oops.\n"
	"\n"
	"Example:\n"
	"  dbf stop && dbf save now.dbf; dbf start\n";

static int set_switch(const char *dir, const char *value, struct dbf_error *err)
{
	if (control_write(dir, "debug_active", value, err))
		return -1;
	if (!control_check(dir, "debug_active", value, err))
		return 0;
	if (control_check(dir, "debug_stoppable", "0", NULL))
		return -1;
	return dbf_fail(
		err,
		"logging is still %s, because debug_stoppable is 0 (write 1 to %s/debug_stoppable)",
		*value == '0' ? "active" : "stopped", dir);
}

static int run(int argc, char **argv, const char *value)
{
	static const struct option no_options[] = { { 0 } };
	struct dbf_source *source;
	struct dbf_error err;
	const char *dir;
	int status = 0;

	cli_option(argc, argv, "", no_options, help);
	if (optind < argc)
		return cli_usage(
			argv[0],
			"%s acts on all logs; `dbf level` switches single ones",
			argv[0]);
	source = control_open(NULL, &err);
	if (!source)
		return cli_error(&err);
	dir = dbf_live_sysctls(source);
	if (set_switch(dir, value, &err))
		status = cli_error(&err);
	/* On s390, dbf.ko may run beside the built-in feature. */
	if (strcmp(dir, NATIVE_SYSCTLS) != 0 && !access(NATIVE_SYSCTLS, F_OK) &&
	    set_switch(NATIVE_SYSCTLS, value, &err))
		status = cli_error(&err);
	return cli_close(source, status);
}

int cmd_stop(int argc, char **argv)
{
	return run(argc, argv, "0");
}

int cmd_start(int argc, char **argv)
{
	return run(argc, argv, "1");
}
