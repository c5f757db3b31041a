/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the subcommands share. */
#ifndef DBF_CLI_H
#define DBF_CLI_H

#include <getopt.h>

#include "lib/libdbf.h"
#include "util/error.h"

/* 0 is success; the other exit statuses are those of enum dbf_error_code. */
#define EXIT_FAILED DBF_ERR_FAILED
#define EXIT_USAGE DBF_ERR_USAGE
#define EXIT_DAMAGED DBF_ERR_DAMAGED

/*
 * A subcommand gets its own name as argv[0] and returns the exit status.
 * main() then checks that standard output was written.
 */
int cmd_extract(int argc, char **argv);
int cmd_flush(int argc, char **argv);
int cmd_level(int argc, char **argv);
int cmd_list(int argc, char **argv);
int cmd_mark(int argc, char **argv);
int cmd_pages(int argc, char **argv);
int cmd_save(int argc, char **argv);
int cmd_show(int argc, char **argv);
int cmd_start(int argc, char **argv);
int cmd_status(int argc, char **argv);
int cmd_stop(int argc, char **argv);
int cmd_timeline(int argc, char **argv);

/* Print "dbf: ..." on standard error, with control characters escaped. */
void cli_warn(const char *format, ...) DBF_PRINTF(1, 2);
/* The same, pointing to the --help of @command. Returns EXIT_USAGE. */
int cli_usage(const char *command, const char *format, ...) DBF_PRINTF(2, 3);
/* Print @err and return its exit status. */
int cli_error(const struct dbf_error *err);

/*
 * getopt_long() with -h and --help built in: these print @help and exit, and
 * a bad option exits with EXIT_USAGE. @letters are the short options.
 */
int cli_option(int argc, char **argv, const char *letters,
	       const struct option *options, const char *help);

#define CLI_FROM_HELP                                                                \
	"  --from PATH       a dump, directory, archive, text or saved file; - is\n" \
	"                    standard input. The default is this system.\n"

/* The options --from and --format text|json. Exits like cli_option(). */
struct cli_report {
	const char *from;
	bool json;
};
struct cli_report cli_report_options(int argc, char **argv, const char *help);

/* The arguments "[SOURCE] TARGET"; returns the latter. Exits likewise. */
const char *cli_source_and_target(int argc, char **argv, const char *help,
				  const char **from);

/* A query for the logs that match any of @globs. */
struct dbf_query *cli_globs(char **globs, int count, struct dbf_error *err);

/* Print `,"key":value`, with null for DBF_UNKNOWN, NULL, or a time of 0. */
void cli_json_number(const char *key, int64_t value);
void cli_json_flag(const char *key, int value);
void cli_json_string(const char *key, const char *value);
void cli_json_time(const char *key, int64_t time);

/* dbf_open(), with notes and progress going to standard error. */
struct dbf_source *cli_open(const char *path, struct dbf_error *err);
/* Close @source; a @status of 0 becomes EXIT_DAMAGED if it was damaged. */
int cli_close(struct dbf_source *source, int status);

/* Flush standard output; @status becomes EXIT_FAILED if a write failed. */
int cli_finish(int status);

#endif /* DBF_CLI_H */
