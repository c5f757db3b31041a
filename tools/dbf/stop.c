// SPDX-License-Identifier: GPL-2.0-or-later
/* `dbf stop` and `dbf start`: the switch for all logs, and those of single ones. */
#include <unistd.h>

#include "dbf/control.h"

#define NATIVE_SYSCTLS "/proc/sys/s390dbf"

static const char help[] =
	"Usage: dbf stop [LOG-GLOB...]\n"
	"       dbf start [LOG-GLOB...]\n"
	"Stop all logging, which keeps the entries from being overwritten, or start it\n"
	"again, also after an oops. With a glob, switch just the matching logs.\n"
	"\n"
	"Examples:\n"
	"  dbf stop && dbf save now.dbf; dbf start\n"
	"  dbf stop 'nvme*'\n";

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

static int set_active(const struct control *control, const struct dbf_log *log,
		      struct dbf_error *err)
{
	if (control_switch(log, "active", control->value, err))
		return -1;
	if (control->value && !dbf_log_state(log)->source->info.active)
		cli_warn(
			"%s: it records nothing while all logging is stopped (run `dbf start`)",
			log->name);
	return 0;
}

static int switch_logs(char **globs, bool active)
{
	struct control control = { .change = set_active, .value = active };
	int status = 0;

	for (; *globs; globs++) {
		int result;

		control.glob = *globs;
		result = control_run(&control);
		status = result ? result : status;
	}
	return status;
}

static void name_stopped_logs(const struct dbf_source *source)
{
	const struct dbf_log *log;

	for (size_t i = 0; (log = dbf_log_at(source, i)); i++)
		if (log->stopped && !log->closed)
			cli_warn(
				"%s: it stays stopped until `dbf start` names it",
				log->name);
}

static int run(int argc, char **argv, const char *value)
{
	static const struct option no_options[] = { { 0 } };
	const struct cli_source this_system = { 0 };
	struct dbf_source *source;
	struct dbf_error err;
	const char *dir;
	int status = 0;

	cli_option(argc, argv, "", no_options, help);
	if (optind < argc)
		return switch_logs(argv + optind, *value == '1');
	source = control_open(&this_system, &err);
	if (!source)
		return cli_error(&err);
	dir = dbf_live_sysctls(source);
	if (set_switch(dir, value, &err))
		status = cli_error(&err);
	/* On s390, dbf.ko may run beside the built-in feature. */
	if (strcmp(dir, NATIVE_SYSCTLS) != 0 && !access(NATIVE_SYSCTLS, F_OK) &&
	    set_switch(NATIVE_SYSCTLS, value, &err))
		status = cli_error(&err);
	if (!status && *value == '1')
		name_stopped_logs(source);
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
