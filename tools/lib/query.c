// SPDX-License-Identifier: GPL-2.0-or-later
#include "lib/query.h"

#include <ctype.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>

#include <uapi/dbf_format.h>

#include "util/times.h"

#define MAX_LEVEL 6

const struct dbf_query dbf_query_all = {
	.since.time = INT64_MIN,
	.until.time = INT64_MAX,
	.level = DBF_UNSET,
	.cpu = DBF_UNSET,
	.area = DBF_UNSET,
	.tail = DBF_UNSET,
	.exceptions = DBF_UNSET,
};

struct dbf_query *dbf_query_new(struct dbf_error *err)
{
	struct dbf_query *query = malloc(sizeof(*query));

	if (query)
		*query = dbf_query_all;
	else
		dbf_fail_memory(err);
	return query;
}

static void free_regex(regex_t *regex)
{
	if (regex)
		regfree(regex);
	free(regex);
}

void dbf_query_free(struct dbf_query *query)
{
	if (!query)
		return;
	dbf_names_free(&query->globs);
	free(query->view);
	free_regex(query->grep);
	free(query);
}

static int set_count(int64_t *field, int64_t max, const char *key,
		     const char *value, struct dbf_error *err)
{
	uint64_t count;

	if (!dbf_parse_count(value, (uint64_t)max, &count))
		return dbf_fail_as(
			err, DBF_ERR_USAGE,
			"%s: '%s' is not a number from 0 to %" PRId64, key,
			value, max);
	*field = (int64_t)count;
	return 0;
}

static int set_bound(struct dbf_bound *bound, const char *key,
		     const char *value, struct dbf_error *err)
{
	size_t size = strlen(value);
	char duration[64];
	int64_t time;

	if (dbf_parse_time(value, &time)) {
		*bound = (struct dbf_bound){ time, false };
		return 0;
	}
	/* journalctl's "-5min" and "5min ago" are in people's fingers. */
	if (size > 4 && !strcmp(value + size - 4, " ago"))
		size -= 4;
	snprintf(duration, sizeof(duration), "%.*s", (int)size, value);
	if (size < sizeof(duration) &&
	    dbf_parse_duration(duration + (*value == '-'), &time)) {
		*bound = (struct dbf_bound){ time, true };
		return 0;
	}
	return dbf_fail_as(
		err, DBF_ERR_USAGE,
		"%s: '%s' is not a time like 2024-02-12T10:15:33Z, 1707732933 or 5min",
		key, value);
}

static int set_grep(struct dbf_query *query, const char *value,
		    struct dbf_error *err)
{
	regex_t *regex = malloc(sizeof(*regex));
	char cause[128];
	int ret;

	if (!regex)
		return dbf_fail_memory(err);
	ret = regcomp(regex, value, REG_EXTENDED | REG_NOSUB | REG_NEWLINE);
	if (ret) {
		regerror(ret, regex, cause, sizeof(cause));
		free(regex);
		return dbf_fail_as(
			err, DBF_ERR_USAGE,
			"grep: '%s' is not an extended regular expression: %s",
			value, cause);
	}
	free_regex(query->grep);
	query->grep = regex;
	return 0;
}

static int set_view(struct dbf_query *query, const char *value,
		    struct dbf_error *err)
{
	free(query->view);
	query->view = strdup(value);
	return query->view ? 0 : dbf_fail_memory(err);
}

static int add_glob(struct dbf_query *query, const char *value,
		    struct dbf_error *err)
{
	if (!*value)
		return dbf_fail_as(err, DBF_ERR_USAGE,
				   "the name of a log cannot be empty");
	if (dbf_names_add(&query->globs, 0, value, strlen(value)) < 0)
		return dbf_fail_memory(err);
	return 0;
}

int dbf_query_set(struct dbf_query *query, const char *key, const char *value,
		  struct dbf_error *err)
{
	const struct {
		const char *key;
		int64_t *field, max;
	} counts[] = {
		{ "level", &query->level, MAX_LEVEL },
		{ "cpu", &query->cpu, UINT16_MAX },
		{ "area", &query->area, DBF_MAX_AREAS - 1 },
		{ "tail", &query->tail, INT32_MAX },
		{ "exceptions", &query->exceptions, INT32_MAX },
	};

	for (size_t i = 0; i < ARRAY_SIZE(counts); i++)
		if (!strcmp(key, counts[i].key))
			return set_count(counts[i].field, counts[i].max, key,
					 value, err);
	if (!strcmp(key, "log"))
		return add_glob(query, value, err);
	if (!strcmp(key, "view"))
		return set_view(query, value, err);
	if (!strcmp(key, "grep"))
		return set_grep(query, value, err);
	if (!strcmp(key, "since"))
		return set_bound(&query->since, key, value, err);
	if (!strcmp(key, "until"))
		return set_bound(&query->until, key, value, err);
	return dbf_fail_as(err, DBF_ERR_USAGE, "a query has no key '%s'", key);
}

/* A name with brackets in it still matches itself. */
static bool glob_matches(const char *glob, const struct dbf_log *log)
{
	return !strcmp(glob, log->name) || !fnmatch(glob, log->name, 0);
}

bool dbf_query_chooses(const struct dbf_query *query, const struct dbf_log *log)
{
	for (size_t i = 0; i < query->globs.count; i++)
		if (glob_matches(query->globs.items[i].text, log))
			return true;
	return !query->globs.count;
}

static size_t least(size_t a, size_t b)
{
	return a < b ? a : b;
}

/* Levenshtein's, blind to case, of as much as a log's name can hold. */
static size_t edit_distance(const char *a, const char *b)
{
	size_t row[DBF_NAME_LEN + 1], size = strnlen(b, DBF_NAME_LEN);

	for (size_t j = 0; j <= DBF_NAME_LEN; j++)
		row[j] = j;
	for (size_t i = 0; a[i] && i < DBF_NAME_LEN; i++) {
		size_t diagonal = row[0]++;

		for (size_t j = 0; j < size; j++) {
			size_t swap =
				diagonal + (tolower((unsigned char)a[i]) !=
					    tolower((unsigned char)b[j]));

			diagonal = row[j + 1];
			row[j + 1] = least(swap, least(row[j], diagonal) + 1);
		}
	}
	return row[size];
}

static int check_glob(const char *glob, const struct dbf_source *source,
		      struct dbf_error *err)
{
	size_t best = SIZE_MAX;
	const char *nearest = NULL;

	for (size_t i = 0; i < source->nr_logs; i++)
		if (glob_matches(glob, source->logs[i]))
			return 0;
	for (size_t i = 0; i < source->nr_logs; i++) {
		const char *name = source->logs[i]->name;
		/* Any name that holds what was typed beats a lookalike. */
		size_t distance = edit_distance(glob, name) +
				  (strstr(name, glob) ? 0 : DBF_NAME_LEN);

		if (distance < best) {
			best = distance;
			nearest = name;
		}
	}
	if (!nearest)
		return dbf_fail(
			err,
			"%s: no such log '%s', nor any other (is its driver loaded?)",
			source->info.name, glob);
	return dbf_fail(
		err,
		"%s: no such log '%s' (the nearest is '%s'; `dbf list` shows all)",
		source->info.name, glob, nearest);
}

int dbf_query_check_globs(const struct dbf_query *query,
			  const struct dbf_source *source,
			  struct dbf_error *err)
{
	for (size_t i = 0; i < query->globs.count; i++)
		if (check_glob(query->globs.items[i].text, source, err))
			return -1;
	return 0;
}
