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

static int discard_log(const struct dbf_log *log, int value)
{
	/* Its directory is NAME~closedID. */
	const char *end = strrchr(dbf_live_switches(log), '~');

	(void)value;
	if (!end)
		return cli_fail("%s: it is just being closed (try again)",
				log->name);
	return control_write(sysfs_path(SYSFS_PARAMETERS), "linger_discard",
			     end + strlen("~closed"));
}

int cmd_discard(int argc, char **argv)
{
	if (control_parse(argc, argv, NULL, help))
		cli_usage(CONTROL_TOO_MANY);
	return control_each(argv[optind], true, discard_log, 0);
}
