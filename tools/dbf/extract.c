// SPDX-License-Identifier: GPL-2.0-or-later
/* `dbf extract`: any source as a tree of views. */
#include "dbf/cli.h"

static const char help[] =
	"Usage: dbf extract [OPTION...] [SOURCE] DIR\n"
	"Write the logs of SOURCE, or of this system, as DIR/LOG/{VIEW...,level,pages},\n"
	"like the tree in debugfs. DIR must be new or empty.\n"
	"\n" CLI_SOURCE_HELP "\n"
	"Examples:\n"
	"  dbf extract vmcore s390dbf\n"
	"  dbf extract dbginfo.tgz logs\n";

int cmd_extract(int argc, char **argv)
{
	static const struct option options[] = { CLI_SOURCE_OPTIONS, { 0 } };
	struct dbf_source *source;
	const char *dir;

	cli_source_option(argc, argv, "", options, help);
	dir = cli_target(argc, argv);
	source = cli_open();
	cli_check(!dbf_extract(source, dir, &cli_err));
	return cli_damage(source);
}
