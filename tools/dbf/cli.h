/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the subcommands share. */
#ifndef DBF_CLI_H
#define DBF_CLI_H

#include "lib/libdbf.h"
#include "cli/program.h"

/*
 * A subcommand gets its own name as argv[0] and returns the exit status.
 * main() then checks that standard output was written.
 */
int cmd_extract(int argc, char **argv);
int cmd_flush(int argc, char **argv);
int cmd_keep_first(int argc, char **argv);
int cmd_level(int argc, char **argv);
int cmd_list(int argc, char **argv);
int cmd_mark(int argc, char **argv);
int cmd_pages(int argc, char **argv);
int cmd_per_cpu(int argc, char **argv);
int cmd_save(int argc, char **argv);
int cmd_show(int argc, char **argv);
int cmd_start(int argc, char **argv);
int cmd_status(int argc, char **argv);
int cmd_stop(int argc, char **argv);
int cmd_timeline(int argc, char **argv);

#define CLI_MAX_PATHS 256

/* The options that name a source. Starts as all zeros. */
struct cli_source {
	const char *paths[CLI_MAX_PATHS];
	size_t count;
	const char *instance;
	bool previous;
};

/* clang-format off */
#define CLI_SOURCE_OPTIONS \
	{ "from", required_argument, NULL, 'F' }, \
	{ "previous", no_argument, NULL, 'R' }, \
	{ "instance", required_argument, NULL, 'I' }

#define CLI_SOURCE_HELP \
	"  --from PATH       a dump, directory, archive, text or saved file; - is\n" \
	"                    standard input. Several are merged. Default: this system.\n" \
	"  --previous        the logs that the last boot left in reserved memory\n" \
	"  --instance ID     of a dump that holds several loadings of dbf.ko, this one\n"
/* clang-format on */

/* Take the option @letter if it is one of those. Exits like cli_option(). */
bool cli_source_option(struct cli_source *from, const char *command,
		       int letter);

/* Those options and --format text|json; returns true for JSON. Exits likewise. */
bool cli_report_options(int argc, char **argv, const char *help,
			struct cli_source *from);

/* "[SOURCE] TARGET" behind the options; returns the latter. Exits likewise. */
const char *cli_target(int argc, char **argv, struct cli_source *from);

/* The same, behind no options but those. */
const char *cli_source_and_target(int argc, char **argv, const char *help,
				  struct cli_source *from);

/* A query for the logs that match any of @globs. */
struct dbf_query *cli_globs(char **globs, int count, struct dbf_error *err);

/* Both are dbf_open(), with notes and progress going to standard error. */
struct dbf_source *cli_open(const char *path, struct dbf_error *err);
struct dbf_source *cli_open_source(const struct cli_source *from,
				   struct dbf_error *err);
/* Close @source; a @status of 0 becomes EXIT_DAMAGED if it was damaged. */
int cli_close(struct dbf_source *source, int status);

#endif /* DBF_CLI_H */
