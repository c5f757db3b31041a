/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A command line program's messages, options and JSON members. */
#ifndef DBF_UTIL_PROGRAM_H
#define DBF_UTIL_PROGRAM_H

#include <getopt.h>
#include <stdlib.h>

#include "lib/libdbf.h"
#include "util/error.h"

/* 0 is success; the other exit statuses are those of enum dbf_error_code. */
#define EXIT_FAILED DBF_ERR_FAILED
#define EXIT_USAGE DBF_ERR_USAGE
#define EXIT_DAMAGED DBF_ERR_DAMAGED

/* Each program defines it. It starts every message. */
extern const char program_name[];

/* Such as "FILE:3: ", to come next in every message. */
extern const char *cli_place;

/* Print a line on standard error, with control characters escaped. */
void cli_warn(const char *format, ...) DBF_PRINTF(1, 2);

/* The same for a failure. Each gives its exit status. */
#define cli_fail(...) (cli_warn(__VA_ARGS__), EXIT_FAILED)
int cli_error(const struct dbf_error *err);
int cli_fail_errno(const char *what, const char *path);
int cli_fail_access(const char *path);

/* Where a program leaves its last failure; and exiting with that unless @ok. */
extern struct dbf_error cli_err;

static inline void cli_check(bool ok)
{
	if (!ok)
		exit(cli_error(&cli_err));
}

/* Print a line, and exit. The second points to --help, and is for EXIT_USAGE. */
#define cli_die(...) exit(cli_fail(__VA_ARGS__))
_Noreturn void cli_usage(const char *format, ...) DBF_PRINTF(1, 2);

/*
 * getopt_long() with -h and --help built in: these print @help and exit, and
 * a bad option exits with EXIT_USAGE. @letters are the short options.
 */
int cli_option(int argc, char **argv, const char *letters,
	       const struct option *options, const char *help);

/*
 * Print `,"key":value`, with null for DBF_UNKNOWN, NAN, NULL or a time of 0.
 * Without a @key, print the value alone. Negative @decimals ask for twelve
 * significant digits.
 */
void cli_json_number(const char *key, int64_t value);
void cli_json_real(const char *key, int decimals, double value);
void cli_json_flag(const char *key, int value);
void cli_json_string(const char *key, const char *value);
void cli_json_time(const char *key, int64_t time);

/* In nanoseconds. */
int64_t cli_monotonic(void);

/* For dbf_open(): notes and progress go to standard error. */
struct dbf_options cli_open_options(void);

/* Flush standard output; @status becomes EXIT_FAILED if a write failed. */
int cli_finish(int status);

#endif /* DBF_UTIL_PROGRAM_H */
