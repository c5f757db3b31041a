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

static int switch_all(const char *dir, bool on)
{
	const char *value = on ? "1" : "0", *active, *stoppable;

	if (control_write(dir, "debug_active", value))
		return EXIT_FAILED;
	active = file_line(dir, "debug_active");
	stoppable = file_line(dir, "debug_stoppable");
	if (active && *active != *value && stoppable && *stoppable == '0')
		return cli_fail(
			"logging is still %s, because debug_stoppable is 0 (write 1 to %s/debug_stoppable)",
			on ? "stopped" : "active", dir);
	return control_check(dir, "debug_active", value);
}

static int switch_log(const struct dbf_log *log, int on)
{
	if (control_switch(log, "active", on))
		return EXIT_FAILED;
	if (on && !dbf_log_state(log)->source->info.active)
		cli_warn(
			"%s: it records nothing while all logging is stopped (run `dbf start`)",
			log->name);
	return 0;
}

static int switch_system(bool on)
{
	struct dbf_source *source = control_open();
	const char *dir = source->sysctls;
	int status = switch_all(dir, on);
	const struct dbf_log *log;

	/* On s390, dbf.ko may run beside the built-in feature. */
	if (strcmp(dir, NATIVE_SYSCTLS) != 0 && !access(NATIVE_SYSCTLS, F_OK))
		status |= switch_all(NATIVE_SYSCTLS, on);
	for (size_t i = 0; on && !status && (log = dbf_log_at(source, i)); i++)
		if (log->stopped && !log->closed)
			cli_warn(
				"%s: it stays stopped until `dbf start` names it",
				log->name);
	return cli_worse(status, cli_damage(source));
}

int cmd_switch(int argc, char **argv)
{
	static const struct option no_options[] = { { 0 } };
	bool on = !strcmp(argv[0], "start");
	int status = 0;

	cli_option(argc, argv, "", no_options, help);
	if (optind == argc)
		return switch_system(on);
	for (char **glob = argv + optind; *glob; glob++)
		status = cli_worse(status,
				   control_each(*glob, false, switch_log, on));
	return status;
}
