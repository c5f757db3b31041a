// SPDX-License-Identifier: GPL-2.0-or-later
/* `dbf save`: any source as one small file. */
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "dbf/cli.h"
#include "dbf/crashes.h"
#include "dbf/saving.h"
#include "lib/model/source.h"
#include "util/times.h"

static const char help[] =
	"Usage: dbf save [OPTION...] [SOURCE] FILE\n"
	"Write every record, caller name and counter of SOURCE, or of this system, into\n"
	"one small file that --from reads. FILE may be - for standard output. It replaces\n"
	"an earlier saved file, but no file of another kind.\n"
	"\n" CLI_SOURCE_HELP
	"  --crashes N       FILE is a directory: add a file to it unless that boot ended\n"
	"                    in a reboot with no oops, and keep the newest N there\n"
	"\n"
	"Examples:\n"
	"  dbf save vmcore crash.dbf\n"
	"  dbf save --previous --crashes 10 /var/lib/dbf\n"
	"  ssh root@host dbf save - | dbf show --from -\n";

/* `dbf save vmcore`, with FILE forgotten, must not cost the dump. */
static int check_replaceable(const char *path, struct dbf_error *err)
{
	FILE *file = fopen(path, "re");
	unsigned char head[16];
	size_t size;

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

static int save(struct dbf_source *source, const char *path,
		struct dbf_error *err)
{
	return strcmp(path, "-") ? saving_write(source, path, err) :
				   dbf_save(source, stdout, err);
}

static int save_crash(struct dbf_source *source, const char *dir, uint64_t keep,
		      struct dbf_error *err)
{
	const struct dbf_info *info = dbf_source_info(source);
	struct dbf_buf path = { 0 };
	int ret;

	if (!info->previous)
		return dbf_fail_as(
			err, DBF_ERR_USAGE,
			"%s: --crashes is for the logs of the last boot (add --previous)",
			info->name);
	if (!crashes_ended_badly(info)) {
		puts("the last boot ended in a reboot: nothing to save");
		return 0;
	}
	ret = crashes_choose_path(&path, dir, info, err);
	if (!ret)
		ret = saving_replace(source, path.data, err);
	if (ret >= 0) {
		printf("the last boot ended badly: its logs are in %s\n",
		       path.data);
		ret = crashes_trim(dir, keep, err);
	}
	dbf_buf_free(&path);
	return ret;
}

/* Returns FILE. @crashes stays 0 without that option. */
static const char *parse(int argc, char **argv, struct cli_source *from,
			 uint64_t *crashes)
{
	static const struct option options[] = {
		CLI_SOURCE_OPTIONS,
		{ "crashes", required_argument, NULL, 'C' },
		{ 0 },
	};
	int letter;

	while ((letter = cli_option(argc, argv, "", options, help)) >= 0)
		if (!cli_source_option(from, argv[0], letter) &&
		    (!dbf_parse_count(optarg, UINT64_MAX, crashes) ||
		     !*crashes))
			exit(cli_usage(
				argv[0],
				"--crashes: '%s' is not a number of files, from 1 up",
				optarg));
	return cli_target(argc, argv, from);
}

int cmd_save(int argc, char **argv)
{
	struct cli_source from = { 0 };
	uint64_t crashes = 0;
	const char *path = parse(argc, argv, &from, &crashes);
	struct dbf_source *source;
	struct dbf_error err;
	struct stat st;

	if (!strcmp(path, "-")) {
		if (isatty(STDOUT_FILENO))
			return cli_usage(
				argv[0],
				"a saved file is binary, and the output is a terminal");
	} else if (!stat(path, &st) && S_ISREG(st.st_mode) &&
		   check_replaceable(path, &err)) {
		return cli_error(&err);
	}
	source = cli_open_source(&from, &err);
	if (!source || (crashes ? save_crash(source, path, crashes, &err) :
				  save(source, path, &err)))
		return cli_close(source, cli_error(&err));
	return cli_close(source, 0);
}
