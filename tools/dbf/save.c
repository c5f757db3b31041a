// SPDX-License-Identifier: GPL-2.0-or-later
/* `dbf save`: any source as one small file. */
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "dbf/saving.h"
#include "dbf/sysfs.h"
#include "lib/model/source.h"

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

struct request {
	struct cli_source from;
	struct dbf_query *query;
	bool by_log, by_time;
	const char *path;
};

/* `dbf save vmcore`, with FILE forgotten, must not cost the dump. */
static int check_replaceable(const char *path, struct dbf_error *err)
{
	unsigned char head[16];
	struct stat st;
	size_t size;
	FILE *file;

	if (!strcmp(path, "-") || stat(path, &st) || !S_ISREG(st.st_mode))
		return 0;
	file = fopen(path, "re");
	if (!file)
		return dbf_fail_access(err, errno, path);
	size = fread(head, 1, sizeof(head), file);
	fclose(file);
	if (!size || dbf_saved_source.probe(head, size))
		return 0;
	return dbf_fail(
		err,
		"%s: it exists and is not a saved file (remove it, or name another)",
		path);
}

static void parse(struct request *request, int argc, char **argv)
{
	static const struct option options[] = {
		CLI_SOURCE_OPTIONS,
		{ "log", required_argument, NULL, 'l' },
		{ "dmesg", no_argument, NULL, 'k' },
		{ "since", required_argument, NULL, 's' },
		{ "until", required_argument, NULL, 'u' },
		{ 0 },
	};
	struct dbf_error err;
	int letter;

	while ((letter = cli_option(argc, argv, "k", options, help)) >= 0) {
		const char *key = letter == 'l' ? "name" :
				  letter == 'k' ? "dmesg" :
				  letter == 's' ? "since" :
						  "until";

		if (cli_source_option(&request->from, argv[0], letter))
			continue;
		request->by_log |= letter == 'l';
		request->by_time |= letter == 's' || letter == 'u';
		if (dbf_query_set(request->query, key,
				  letter == 'k' ? "1" : optarg, &err))
			exit(cli_usage(argv[0], "--%s", err.text));
	}
	/* As in `dbf save FILE 'mydriver*'`. */
	if (argc - optind >= 2 && strpbrk(argv[argc - 1], "*?["))
		exit(cli_usage(
			argv[0],
			"'%s' would be the file to write: logs are chosen with --log",
			argv[argc - 1]));
	request->path = cli_target(argc, argv, &request->from);
	if (!strcmp(request->path, "-") && isatty(STDOUT_FILENO))
		exit(cli_usage(
			argv[0],
			"a saved file is binary, and the output is a terminal"));
}

static int save(const struct request *request, struct dbf_source *source,
		struct dbf_error *err)
{
	bool in_part = request->by_log || request->by_time;

	/* The kernel's messages tell of other drivers too. */
	if (!request->by_log && cli_has_messages(source) &&
	    dbf_query_set(request->query, "dmesg", "1", err))
		return -1;
	if (dbf_source_info(source)->running && sysfs_describe(source, err))
		return -1;
	if (request->by_log && sysfs_narrow(source, request->query, err))
		return -1;
	return saving_write(source, in_part ? request->query : NULL,
			    request->path, err);
}

int cmd_save(int argc, char **argv)
{
	struct dbf_source *source = NULL;
	struct dbf_error err;
	struct request request = { .query = dbf_query_new(&err) };
	int status = 0;

	if (!request.query)
		return cli_error(&err);
	parse(&request, argc, argv);
	if (!check_replaceable(request.path, &err))
		source = cli_open_source(&request.from, &err);
	if (!source || save(&request, source, &err))
		status = cli_error(&err);
	dbf_query_free(request.query);
	return cli_close(source, status);
}
