// SPDX-License-Identifier: GPL-2.0-or-later
/* `dbf discard`: freeing a log that lingers after its driver has closed it. */
#include "dbf/control.h"
#include "dbf/sysfs.h"

static const char help[] =
	"Usage: dbf discard LOG-GLOB\n"
	"Free the matching logs that linger after their drivers have closed them, with all\n"
	"that they hold. Logs that are in use stay as they are.\n"
	"\n"
	"Example:\n"
	"  dbf save --log mydriver last.dbf && dbf discard 'mydriver*'\n";

static int discard_log(const struct control *control, const struct dbf_log *log,
		       struct dbf_error *err)
{
	/* Its directory is NAME~closedID. */
	const char *end = strrchr(dbf_live_switches(log), '~');

	(void)control;
	if (!end)
		return dbf_fail(err, "%s: it is just being closed (try again)",
				log->name);
	return sysfs_set_parameter("linger_discard", end + strlen("~closed"),
				   err);
}

int cmd_discard(int argc, char **argv)
{
	struct control control = { .change = discard_log, .of_closed = true };

	control_parse(&control, argc, argv, help, false);
	if (control.text)
		return cli_usage(
			argv[0],
			"too many arguments: did the shell expand a glob that needs quotes?");
	return control_run(&control);
}
