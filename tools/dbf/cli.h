/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the subcommands share. */
#ifndef DBF_CLI_H
#define DBF_CLI_H

#include "lib/libdbf.h"
#include "util/program.h"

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

/* dbf_open(), with notes and progress going to standard error. */
struct dbf_source *cli_open(const char *path, struct dbf_error *err);
/* Close @source; a @status of 0 becomes EXIT_DAMAGED if it was damaged. */
int cli_close(struct dbf_source *source, int status);

#endif /* DBF_CLI_H */
