// SPDX-License-Identifier: GPL-2.0
/* A run's row, and appending it to the table. */
#define _GNU_SOURCE
#include "run.h"

#include <ctype.h>
#include <err.h>
#include <string.h>
#include <sys/file.h>

#include "cli/alloc.h"
#include "stats.h"

#define HEADER                                              \
	"timestamp, governor, metric_value, outlier_flag, " \
	"cstate_residencies, benchmark_id, excluded\n"

/* Quartiles of fewer runs than this say nothing. */
#define MIN_RUNS_TO_FLAG 5

void run_free(struct run *run)
{
	for (size_t i = 0; i < run->nr_residencies; i++)
		free(run->residencies[i].state);
	free(run->residencies);
	free(run->governor);
	free(run->id);
	free(run->excluded);
}

void run_exclude(struct run *run, const char *reason)
{
	if (!run->excluded)
		run->excluded = xstrdup(reason);
}

/* Nothing that needs quotes, or that a spreadsheet takes for a formula. */
bool run_name_is_valid(const char *name)
{
	if (!isalnum((unsigned char)*name))
		return false;
	while (*name &&
	       (isalnum((unsigned char)*name) || strchr("._-+/:", *name)))
		name++;
	return !*name;
}

void run_format_time(const struct run *run, char text[32])
{
	struct tm utc;

	if (!gmtime_r(&run->time, &utc) ||
	    !strftime(text, 32, "%Y-%m-%dT%H:%M:%SZ", &utc))
		text[0] = '\0';
}

void run_print(FILE *stream, const struct run *run)
{
	char time[32];

	run_format_time(run, time);
	fprintf(stream, "%s, %s, %.7g, %d, {", time, run->governor, run->metric,
		run->flag);
	for (size_t i = 0; i < run->nr_residencies; i++)
		fprintf(stream, "%s%s=%.0f%%", i ? "," : "",
			run->residencies[i].state, run->residencies[i].percent);
	fputc('}', stream);
	if (run->id || run->excluded)
		fprintf(stream, ", %s", run->id ? run->id : "");
	if (run->excluded)
		fprintf(stream, ", %s", run->excluded);
	fputc('\n', stream);
}

static bool same_group(const struct run *a, const struct run *b)
{
	return !a->excluded && !b->excluded &&
	       !strcasecmp(a->governor, b->governor) &&
	       !strcmp(a->id ? a->id : "", b->id ? b->id : "");
}

static bool is_outlier_so_far(const struct runs *runs, const struct run *run)
{
	double *values = xcalloc(runs->count + 1, sizeof(*values));
	struct summary summary;
	size_t n = 0;

	for (size_t i = 0; i < runs->count; i++)
		if (same_group(&runs->runs[i], run))
			values[n++] = runs->runs[i].metric;
	values[n++] = run->metric;
	summary = stats_summarise(values, n);
	free(values);
	return n >= MIN_RUNS_TO_FLAG && stats_is_outlier(&summary, run->metric);
}

static bool is_utf16(FILE *file)
{
	unsigned char head[4] = { 0 };
	size_t length = fread(head, 1, sizeof(head), file);

	return head[0] >= 0xfe || memchr(head, 0, length);
}

/* Opens and locks the table, reads it, and ends its last line or heads it. */
static FILE *open_table(const char *path, struct runs *runs)
{
	FILE *file = fopen(path, "a+e");
	bool empty, open_line;

	if (!file || flock(fileno(file), LOCK_EX))
		err(EXIT_FAILURE, "%s", path);
	runs_load(runs, path);
	if (!runs->appendable || is_utf16(file))
		errx(EXIT_FAILURE,
		     "%s: not a table with the delimiter, columns and encoding of dbf-cstate, so rows cannot be added (name a new file with --output)",
		     path);
	empty = fseek(file, -1, SEEK_END);
	open_line = !empty && fgetc(file) != '\n';
	fseek(file, 0, SEEK_END);
	if (empty)
		fputs(HEADER, file);
	if (open_line)
		fputc('\n', file);
	return file;
}

static void close_table(const char *path, FILE *file, struct runs *runs)
{
	runs_free(runs);
	if (fclose(file))
		err(EXIT_FAILURE, "%s", path);
}

void runs_check_appendable(const char *path)
{
	struct runs runs;
	FILE *file = open_table(path, &runs);

	close_table(path, file, &runs);
}

void runs_append(const char *path, struct run *run)
{
	struct runs runs;
	FILE *file = open_table(path, &runs);

	run->flag = is_outlier_so_far(&runs, run);
	run_print(file, run);
	close_table(path, file, &runs);
}
