// SPDX-License-Identifier: GPL-2.0-or-later
/* `dbf save`: any source as one small file. */
#include <sys/stat.h>
#include <unistd.h>

#include "dbf/saving.h"
#include "dbf/sysfs.h"
#include "lib/query/query.h"

static const char help[] =
	"Usage: dbf save [OPTION...] [SOURCE] FILE\n"
	"Write every entry, caller name and counter of SOURCE, or of this system, into\n"
	"one small file that --from reads. FILE may be - for standard output. It replaces\n"
	"an earlier saved file, but no file of another kind.\n"
	"\n" CLI_SOURCE_HELP
	"  --log LOG         only these logs: a glob, or the name of a log or a driver\n"
	"  -k, --dmesg       with --log, add the kernel's own messages\n"
	"  --since TIME      only from this time on, as for `dbf show`\n"
	"  --until TIME      only up to this time\n"
	"\n"
	"Examples:\n"
	"  dbf save vmcore crash.dbf\n"
	"  dbf save --incident last --log mydriver for-vendor.dbf\n"
	"  ssh root@host dbf save - | dbf show --from -\n";

static void check_target(const char *path)
{
	struct stat st;

	if (!strcmp(path, "-")) {
		if (isatty(STDOUT_FILENO))
			cli_usage(
				"a saved file is binary, and the output is a terminal");
		return;
	}
	/* `dbf save vmcore`, with FILE forgotten, must not cost the dump. */
	if (stat(path, &st) || !S_ISREG(st.st_mode) || !st.st_size)
		return;
	if (access(path, R_OK))
		exit(cli_fail_access(path));
	if (!saving_recognises(path))
		cli_die("%s: it exists and is not a saved file (remove it, or name another)",
			path);
}

int cmd_save(int argc, char **argv)
{
	static const struct option options[] = {
		CLI_SOURCE_OPTIONS,
		{ "log", required_argument, NULL, 'l' },
		{ "dmesg", no_argument, NULL, 'k' },
		{ "since", required_argument, NULL, 's' },
		{ "until", required_argument, NULL, 'u' },
		{ 0 },
	};
	struct dbf_query *query = cli_query();
	bool by_log = false, in_part = false;
	struct dbf_source *source;
	const char *path;
	int letter;

	while ((letter = cli_source_option(argc, argv, "k", options, help)) >=
	       0) {
		if (letter == 'k')
			query->dmesg = true;
		else if (letter == 'l')
			cli_query_set(query, "name", optarg);
		else
			cli_query_set(query, letter == 's' ? "since" : "until",
				      optarg);
		by_log |= letter == 'l';
		in_part |= letter != 'k';
	}
	/* As in `dbf save FILE 'mydriver*'`. */
	if (argc - optind >= 2 && strpbrk(argv[argc - 1], "*?["))
		cli_usage(
			"'%s' would be the file to write: logs are chosen with --log",
			argv[argc - 1]);
	path = cli_target(argc, argv);
	check_target(path);
	source = cli_open();
	/* The kernel's messages tell of other drivers too. */
	query->dmesg |= !by_log && dbf_has_messages(source);
	if (source->info.running)
		sysfs_describe(source);
	if (by_log)
		sysfs_narrow(source, query);
	saving_write(source, in_part ? query : NULL, path);
	return cli_damage(source);
}
