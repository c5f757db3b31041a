/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What the analysers share. They are short-lived programs, so an error ends
 * them on the spot, with a message and one of dbf's exit statuses.
 */
#ifndef SAMPLES_PROGRAM_H
#define SAMPLES_PROGRAM_H

#include <err.h>
#include <getopt.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

#include "lib/libdbf.h"

#define EXIT_USAGE DBF_ERR_USAGE
#define EXIT_DAMAGED DBF_ERR_DAMAGED

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

void *xcalloc(size_t count, size_t size);
char *xstrndup(const char *text, size_t length);
char *xstrdup(const char *text);
char *xasprintf(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Makes room for element @count of an array that only ever grows by one. */
void *xgrow(void *array, size_t count, size_t size);

/* Adds a zeroed element to @array, and gives its address. */
#define APPEND(array, count) \
	((array) = xgrow(array, count, sizeof(*(array))), &(array)[(count)++])

_Noreturn void usage_error(const char *format, ...)
	__attribute__((format(printf, 1, 2)));

/* getopt_long(), which ends the program at an option that it does not know. */
int next_option(int argc, char **argv, const char *letters,
		const struct option *options);

unsigned long option_number(const char *option, const char *text,
			    unsigned long min, unsigned long max);

/* Whether the argument of --format asks for JSON rather than text. */
bool option_is_json(const char *format);

/* These two escape control characters. */
void print_escaped(FILE *stream, const char *text);
void warn_escaped(const char *text);

/* To standard output. NULL and NAN become null. */
void print_json_string(const char *text);
void print_json_number(double value);

_Noreturn void fail_with(const struct dbf_error *error);

/* dbf_open(), with its notes going to standard error. */
struct dbf_source *open_source(const char *path);

/* Hands @take each record of the logs that match @globs; none means all. */
void read_source(struct dbf_source *source, const char *const *globs,
		 void (*take)(void *context, const struct dbf_record *record),
		 void *context);

/* Returns @status, unless standard output could not be written. */
int finish_output(int status);

#endif
