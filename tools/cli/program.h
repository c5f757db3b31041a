/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A command line program's messages, options and JSON members. */
#ifndef DBF_UTIL_PROGRAM_H
#define DBF_UTIL_PROGRAM_H

#include <getopt.h>
#include <stdint.h>
#include <stdio.h>

#include "util/error.h"

/* 0 is success; the other exit statuses are those of enum dbf_error_code. */
#define EXIT_FAILED DBF_ERR_FAILED
#define EXIT_USAGE DBF_ERR_USAGE
#define EXIT_DAMAGED DBF_ERR_DAMAGED

/* Each program defines it. It starts every message. */
extern const char program_name[];

/* Print a line on standard error, with control characters escaped. */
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

/* In place of a number or flag; libdbf's DBF_UNKNOWN has this value. */
#define CLI_UNKNOWN (-2)

/*
 * Print `,"key":value`, with null for CLI_UNKNOWN, NAN, NULL or a time of 0.
 * Without a @key, print the value alone. Negative @decimals ask for twelve
 * significant digits.
 */
void cli_json_number(const char *key, int64_t value);
void cli_json_real(const char *key, int decimals, double value);
void cli_json_flag(const char *key, int value);
void cli_json_string(const char *key, const char *value);
void cli_json_time(const char *key, int64_t time);

/* Show long work on a terminal; a NULL @what erases the line. */
void cli_progress(void *context, const char *what, uint64_t done,
		  uint64_t total);

/* Flush standard output; @status becomes EXIT_FAILED if a write failed. */
int cli_finish(int status);

#endif /* DBF_UTIL_PROGRAM_H */
