/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What the subcommands share.
 *
 * A subcommand does one job, and then the process ends. So a failure prints its
 * message and exits, and memory that is taken only once is not given back. Work
 * that repeats, or must outlast a failure, is a step: see cli_step().
 */
#ifndef DBF_CLI_H
#define DBF_CLI_H

#include "cli/escape.h"
#include "cli/file.h"
#include "cli/program.h"
#include "util/times.h"

/*
 * A subcommand gets its own name as argv[0] and returns the exit status.
 * main() then checks that standard output was written.
 */
int cmd_collect(int argc, char **argv);
int cmd_discard(int argc, char **argv);
int cmd_extract(int argc, char **argv);
int cmd_flush(int argc, char **argv);
int cmd_incidents(int argc, char **argv);
int cmd_level(int argc, char **argv);
int cmd_list(int argc, char **argv);
int cmd_mark(int argc, char **argv);
int cmd_mode(int argc, char **argv); /* keep-first and per-cpu */
int cmd_pages(int argc, char **argv);
int cmd_persist(int argc, char **argv);
int cmd_record(int argc, char **argv);
int cmd_save(int argc, char **argv);
int cmd_show(int argc, char **argv);
int cmd_status(int argc, char **argv);
int cmd_switch(int argc, char **argv); /* start and stop */
int cmd_timeline(int argc, char **argv);

/* What the options say of the source. */
extern struct cli_source {
	strings_t paths;
	const char *instance, *incident;
	bool previous;
} cli_from;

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

/* Like cli_option(), but those options go to cli_from and are not returned. */
int cli_source_option(int argc, char **argv, const char *letters,
		      const struct option *options, const char *help);

/* The index of the @value of @option among @names, which end with NULL. */
int cli_choice(const char *option, const char *value, const char *const *names);

/* Whether the value of --format is json and not text. */
bool cli_is_json(void);

/* Refuse anything that follows the options. */
void cli_no_arguments(int argc, char **argv);

/* "[SOURCE] TARGET" behind the options; returns the latter. */
const char *cli_target(int argc, char **argv);

/* The path in this environment variable, or else @otherwise. */
const char *cli_path(const char *variable, const char *otherwise);

/* Of two exit statuses: a failure counts for more than damage. */
int cli_worse(int status, int other);

/* Call @step in a process of its own, and return the exit status of that. */
int cli_step(int (*step)(void));

struct dbf_query *cli_query(void);
void cli_query_set(struct dbf_query *query, const char *key, const char *value);

/* Open cli_from. The first returns NULL where the second exits. */
struct dbf_source *cli_try_open(void);
struct dbf_source *cli_open(void);

/* dbf_property_add(), which exits without memory. */
void cli_property(struct dbf_source *source, const char *key,
		  const char *value);

/* EXIT_DAMAGED if @source has turned out to be, else 0. */
int cli_damage(const struct dbf_source *source);

#endif /* DBF_CLI_H */
