// SPDX-License-Identifier: GPL-2.0-or-later
#define _GNU_SOURCE
#include "util/program.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>

#include "util/escape.h"

static void *checked(void *memory)
{
	if (!memory)
		errx(EXIT_FAILURE, "out of memory");
	return memory;
}

void *xcalloc(size_t count, size_t size)
{
	return checked(calloc(count ? count : 1, size));
}

char *xstrndup(const char *text, size_t length)
{
	return checked(strndup(text, length));
}

char *xstrdup(const char *text)
{
	return checked(strdup(text));
}

char *xasprintf(const char *format, ...)
{
	va_list args;
	char *text;
	int length;

	va_start(args, format);
	length = vasprintf(&text, format, args);
	va_end(args);
	return checked(length < 0 ? NULL : text);
}

/* The capacity is implied: the next power of two. */
void *xgrow(void *array, size_t count, size_t size)
{
	if (!(count & (count - 1)))
		array = checked(
			reallocarray(array, count ? 2 * count : 1, size));
	memset((char *)array + count * size, 0, size);
	return array;
}

void usage_error(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vwarnx(format, args);
	va_end(args);
	errx(EXIT_USAGE, "try --help");
}

int next_option(int argc, char **argv, const char *letters,
		const struct option *options)
{
	int option = getopt_long(argc, argv, letters, options, NULL);

	if (option == '?')
		errx(EXIT_USAGE, "try --help");
	return option;
}

unsigned long option_number(const char *option, const char *text,
			    unsigned long min, unsigned long max)
{
	unsigned long value;
	char *end;

	errno = 0;
	value = strtoul(text, &end, 10);
	if (!isdigit((unsigned char)*text) || *end || errno || value < min ||
	    value > max)
		usage_error("%s takes a number from %lu to %lu, not '%s'",
			    option, min, max, text);
	return value;
}

bool option_is_json(const char *format)
{
	if (strcmp(format, "json") != 0 && strcmp(format, "text") != 0)
		usage_error("--format takes text or json, not '%s'", format);
	return !strcmp(format, "json");
}

void print_escaped(FILE *stream, const char *text)
{
	dbf_terminal_text(stream, text, strlen(text));
}

void print_json_string(const char *text)
{
	if (text)
		dbf_json_string(stdout, text, strlen(text));
	else
		fputs("null", stdout);
}

void print_json_number(double value)
{
	if (isfinite(value))
		printf("%.12g", value);
	else
		fputs("null", stdout);
}

static void print_note(void *context, enum dbf_note_kind kind, const char *text)
{
	(void)context;
	(void)kind;
	warn_escaped(text);
}

void warn_escaped(const char *text)
{
	fprintf(stderr, "%s: ", program_invocation_short_name);
	print_escaped(stderr, text);
	fputc('\n', stderr);
}

void fail_with(const struct dbf_error *error)
{
	warn_escaped(error->text);
	exit(error->code);
}

struct dbf_source *open_source(const char *path)
{
	static const struct dbf_options options = {
		.size = sizeof(options),
		.note = print_note,
	};
	struct dbf_error error;
	struct dbf_source *source = dbf_open(path, &options, &error);

	if (!source)
		fail_with(&error);
	return source;
}

void read_source(struct dbf_source *source, const char *const *globs,
		 void (*take)(void *context, const struct dbf_record *record),
		 void *context)
{
	const struct dbf_record *record;
	struct dbf_reader *reader;
	struct dbf_query *query;
	struct dbf_error error;
	int more;

	query = dbf_query_new(&error);
	if (!query)
		fail_with(&error);
	for (; *globs; globs++)
		if (dbf_query_set(query, "log", *globs, &error))
			fail_with(&error);
	reader = dbf_read(source, query, &error);
	if (!reader)
		fail_with(&error);
	while ((more = dbf_next(reader, &record, &error)) > 0)
		take(context, record);
	if (more < 0)
		fail_with(&error);
	dbf_reader_free(reader);
	dbf_query_free(query);
}

int finish_output(int status)
{
	if (fflush(stdout) || ferror(stdout))
		err(EXIT_FAILURE, "standard output");
	return status;
}
