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
int cmd_collect(int argc, char **argv);
int cmd_discard(int argc, char **argv);
int cmd_extract(int argc, char **argv);
int cmd_flush(int argc, char **argv);
int cmd_incidents(int argc, char **argv);
int cmd_keep_first(int argc, char **argv);
int cmd_level(int argc, char **argv);
int cmd_list(int argc, char **argv);
int cmd_mark(int argc, char **argv);
int cmd_pages(int argc, char **argv);
int cmd_per_cpu(int argc, char **argv);
int cmd_persist(int argc, char **argv);
int cmd_record(int argc, char **argv);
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
	const char *instance, *incident;
	bool previous;
};

/* clang-format off */
#define CLI_SOURCE_OPTIONS \
	{ "from", required_argument, NULL, 'F' }, \
	{ "incident", required_argument, NULL, 'N' }, \
	{ "previous", no_argument, NULL, 'R' }, \
	{ "instance", required_argument, NULL, 'I' }

#define CLI_SOURCE_HELP \
	"  --from PATH       a dump, directory, archive, text or saved file; - is\n" \
	"                    standard input. Several are merged. Default: this system.\n" \
	"  --incident N      a number of `dbf incidents`, or last\n" \
	"  --previous        the logs that the last boot left in reserved memory\n" \
	"  --instance ID     of a dump that holds several loadings of dbf.ko, this one\n"

#define CLI_LOG_HELP "LOG is a glob, or the name of a log or a driver.\n"
/* clang-format on */

/* Take the option @letter if it is one of those. Exits like cli_option(). */
bool cli_source_option(struct cli_source *from, const char *command,
		       int letter);

/* Whether the value of --format is json and not text. Exits likewise. */
bool cli_is_json(const char *command);

/* Exit with a usage error if anything follows the options. */
void cli_no_arguments(int argc, char **argv);

/* "[SOURCE] TARGET" behind the options; returns the latter. Exits likewise. */
const char *cli_target(int argc, char **argv, struct cli_source *from);

/* The path in this environment variable, or else @otherwise. */
const char *cli_path(const char *variable, const char *otherwise);

/* Of two exit statuses: a failure counts for more than damage. */
int cli_worse(int status, int other);

/* A stream into *@text, which the caller frees. Both exit without memory. */
FILE *cli_memory_stream(char **text);
void cli_memory_close(FILE *stream);

/* A copy of @text as a terminal may get it, for the caller to free. */
char *cli_escaped(const char *text, size_t size);

/* A query with each of @values for @key, which is "log" or "name". */
struct dbf_query *cli_query(const char *key, char **values, int count,
			    struct dbf_error *err);

/* dbf_open_all(), with notes and progress going to standard error. */
struct dbf_source *cli_open_source(const struct cli_source *from,
				   struct dbf_error *err);
/* Whether it holds any of the kernel's own messages. */
bool cli_has_messages(const struct dbf_source *source);
/* Close @source; a @status of 0 becomes EXIT_DAMAGED if it was damaged. */
int cli_close(struct dbf_source *source, int status);

#endif /* DBF_CLI_H */
