// SPDX-License-Identifier: GPL-2.0-or-later
/* Building a query, and choosing logs by it. */
#include "lib/query/query.h"

#include <ctype.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

#include "lib/live/live.h"
#include "util/times.h"

#define MAX_LEVEL 6

const struct dbf_query dbf_query_all = {
	.level = DBF_UNSET,
	.cpu = DBF_UNSET,
	.area = DBF_UNSET,
	.pid = DBF_UNSET,
	.tail = DBF_UNSET,
	.before = DBF_UNSET,
	.after = DBF_UNSET,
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

void dbf_query_free(struct dbf_query *query)
{
	if (!query)
		return;
	dbf_names_free(&query->globs);
	dbf_names_free(&query->callers);
	free(query->where);
	dbf_names_free(&query->texts);
	free(query);
}

/* Times come from files, so their sums may wrap. */
static uint64_t midnight_before(int64_t time, bool local)
{
	if (local)
		time = (int64_t)((uint64_t)time +
				 (uint64_t)(dbf_local_offset(time) *
					    DBF_SECOND));
	return (uint64_t)(time - time % DBF_DAY);
}

bool dbf_parse_bound(struct dbf_bound *bound, const char *value, bool local,
		     int64_t order, int64_t wall)
{
	char date[96], of_day[96], span[96];
	int size = (int)strnlen(value, 64);
	int64_t time = 0;

	/* Only a time that names no zone can be given one. */
	snprintf(date, sizeof(date), "%.*s UTC", size, value);
	snprintf(of_day, sizeof(of_day), "1970-01-01T%s%.*s UTC",
		 size > 1 && value[1] == ':' ? "0" : "", size, value);
	/* journalctl's "-5min" and "5min ago" are in people's fingers. */
	snprintf(span, sizeof(span), "%.*s",
		 size > 4 && !strcmp(value + size - 4, " ago") ? size - 4 :
								 size,
		 value);
	*bound = (struct dbf_bound){ dbf_now(), true };
	if (value[size] || !strcmp(value, "now"))
		return !value[size];
	if (!strcmp(value, "today") || !strcmp(value, "yesterday")) {
		time = (int64_t)midnight_before(bound->time, local) -
		       (*value == 'y') * DBF_DAY;
	} else if (dbf_parse_time(of_day, &time)) {
		time = (int64_t)(midnight_before(wall, local) + (uint64_t)time);
	} else if (!dbf_parse_time(date, &time)) {
		if (dbf_parse_time(value, &bound->time))
			return true;
		if (!dbf_parse_duration(span + (*span == '-'), &time))
			return false;
		*bound = (struct dbf_bound){
			(int64_t)((uint64_t)order - (uint64_t)time), false
		};
		return true;
	}
	bound->time = local ? dbf_from_local(time) : time;
	return true;
}

int dbf_compile_grep(regex_t *regex, const char *pattern, bool ignore_case,
		     struct dbf_error *err)
{
	int ret = regcomp(regex, pattern,
			  REG_EXTENDED | REG_NOSUB | REG_NEWLINE |
				  (ignore_case ? REG_ICASE : 0));
	char cause[128];

	if (!ret)
		return 0;
	regerror(ret, regex, cause, sizeof(cause));
	return dbf_fail_as(
		err, DBF_ERR_USAGE,
		"grep: '%s' is not an extended regular expression: %s", pattern,
		cause);
}

/* What a text means depends on other keys and on the source, so it is only checked. */
static int set_text(struct dbf_query *query, const char **field,
		    const char *key, const char *value, struct dbf_error *err)
{
	const struct dbf_name *kept;
	struct dbf_bound bound;
	regex_t regex;

	if ((!strcmp(key, "since") || !strcmp(key, "until")) &&
	    !dbf_parse_bound(&bound, value, false, 0, 0))
		return dbf_fail_as(
			err, DBF_ERR_USAGE,
			"%s: '%s' is not a time like 2024-02-12T10:15:33Z, 10:15, yesterday, 1707732933 or 5min",
			key, value);
	if (!strcmp(key, "position") && dbf_position_check(value, err))
		return -1;
	if (!strcmp(key, "grep")) {
		if (dbf_compile_grep(&regex, value, false, err))
			return -1;
		regfree(&regex);
	}
	kept = dbf_names_add(&query->texts, 0, value, strlen(value) + 1);
	if (!kept)
		return dbf_fail_memory(err);
	*field = kept->text;
	return 0;
}

static int add_context(struct dbf_query *query, const char *value,
		       struct dbf_error *err)
{
	for (int i = DBF_CONTEXT_TASK; i <= DBF_CONTEXT_NMI; i++) {
		if (!strcasecmp(value, dbf_context_name(i))) {
			query->contexts |= 1U << i;
			return 0;
		}
	}
	return dbf_fail_as(
		err, DBF_ERR_USAGE,
		"context: '%s' is not task, softirq, hardirq or nmi%s", value,
		isdigit((unsigned char)*value) ?
			"; -C gives the entries around a match" :
			"");
}

static int add_condition(struct dbf_query *query, const char *value,
			 struct dbf_error *err)
{
	/* Under a number of its own, since parsing changes it. */
	struct dbf_name *copy = dbf_names_add(&query->texts,
					      1 + query->texts.count, value,
					      strlen(value) + 1);
	struct dbf_condition new;

	if (copy && !dbf_where_parse(&new, copy->text))
		return dbf_fail_as(
			err, DBF_ERR_USAGE,
			"where: '%s' is not a field, one of = != < <= > >= &, and a value",
			value);
	if (!copy || !dbf_append(query->where, query->nr_where, new))
		return dbf_fail_memory(err);
	return 0;
}

static int add_glob(struct dbf_names *globs, const char *key, const char *value,
		    struct dbf_error *err)
{
	if (!*value)
		return dbf_fail_as(err, DBF_ERR_USAGE,
				   "%s: a name cannot be empty", key);
	if (!dbf_names_add(globs, !strcmp(key, "name"), value, strlen(value)))
		return dbf_fail_memory(err);
	return 0;
}

int dbf_query_set(struct dbf_query *query, const char *key, const char *value,
		  struct dbf_error *err)
{
	const struct {
		const char *key;
		int64_t max, *count;
		bool *flag;
		const char **text;
	} keys[] = {
		{ "level", MAX_LEVEL, .count = &query->level },
		{ "cpu", UINT16_MAX, .count = &query->cpu },
		{ "area", DBF_MAX_AREAS - 1, .count = &query->area },
		{ "pid", INT32_MAX, .count = &query->pid },
		{ "tail", INT32_MAX, .count = &query->tail },
		{ "exceptions", INT32_MAX, .count = &query->exceptions },
		{ "before", INT32_MAX, .count = &query->before },
		{ "after", INT32_MAX, .count = &query->after },
		{ "ignore-case", 1, .flag = &query->ignore_case },
		{ "invert-match", 1, .flag = &query->invert },
		{ "dmesg", 1, .flag = &query->dmesg },
		{ "local", 1, .flag = &query->local },
		{ "forget", 1, .flag = &query->forget },
		{ "reverse", 1, .flag = &query->reverse },
		{ "incidents", 1, .flag = &query->incidents },
		{ "view", .text = &query->view },
		{ "grep", .text = &query->grep },
		{ "since", .text = &query->since },
		{ "until", .text = &query->until },
		{ "position", .text = &query->position },
	};
	uint64_t count;

	for (size_t i = 0; i < ARRAY_SIZE(keys); i++) {
		if (strcmp(key, keys[i].key) != 0)
			continue;
		if (keys[i].text)
			return set_text(query, keys[i].text, key, value, err);
		if (!dbf_parse_count(value, (uint64_t)keys[i].max, &count))
			return dbf_fail_as(
				err, DBF_ERR_USAGE,
				"%s: '%s' is not a number from 0 to %" PRId64,
				key, value, keys[i].max);
		if (keys[i].flag)
			*keys[i].flag = count;
		else
			*keys[i].count = (int64_t)count;
		return 0;
	}
	if (!strcmp(key, "log") || !strcmp(key, "name"))
		return add_glob(&query->globs, key, value, err);
	if (!strcmp(key, "caller"))
		return add_glob(&query->callers, key, value, err);
	if (!strcmp(key, "context"))
		return add_context(query, value, err);
	if (!strcmp(key, "where"))
		return add_condition(query, value, err);
	return dbf_fail_as(err, DBF_ERR_USAGE, "a query has no key '%s'", key);
}

int dbf_query_check(const struct dbf_query *query, struct dbf_error *err)
{
	bool around = query->before != DBF_UNSET || query->after != DBF_UNSET;

	if (query->invert && !query->grep)
		return dbf_fail_as(err, DBF_ERR_USAGE,
				   "--invert-match needs --grep");
	if (around && !query->grep && !query->nr_where)
		return dbf_fail_as(err, DBF_ERR_USAGE,
				   "-A, -B and -C need --grep or --where");
	if (around && query->exceptions != DBF_UNSET)
		return dbf_fail_as(
			err, DBF_ERR_USAGE,
			"-A, -B and -C do not go with --exceptions, which takes a number of its own");
	return 0;
}

/* A name with brackets in it still matches itself. */
static bool glob_matches(const char *glob, const char *name)
{
	return !strcmp(glob, name) || !fnmatch(glob, name, 0);
}

/* A module's name has underscores where its driver's may have dashes. */
static int as_module(char c)
{
	return c == '-' ? '_' : c;
}

static bool chooses_name(const struct dbf_name *glob,
			 const struct dbf_source *source, const char *name)
{
	const struct dbf_log *log;
	size_t at = 0;

	if (glob_matches(glob->text, name))
		return true;
	while (glob->text[at] &&
	       as_module(glob->text[at]) == as_module(name[at]))
		at++;
	if (!glob->number || glob->text[at])
		return false;
	if (name[at] != '_')
		return !name[at] || name[at] == '-';
	if (source->merged)
		source = source->merged;
	for (size_t i = 0; (log = dbf_log_at(source, i)); i++)
		if (!strcmp(log->name, glob->text))
			return false;
	return true;
}

/* The log of that name need not be in @source any more. */
static bool names_log(const struct dbf_query *query,
		      const struct dbf_source *source, const char *name)
{
	for (size_t i = 0; i < query->globs.count; i++)
		if (chooses_name(&query->globs.items[i], source, name))
			return true;
	return !query->globs.count;
}

bool dbf_query_chooses(const struct dbf_query *query, const struct dbf_log *log)
{
	if (log->kernel)
		return dbf_log_lists_incidents(log) ? query->incidents :
						      query->dmesg;
	return names_log(query, dbf_log_state(log)->source, log->name);
}

bool dbf_query_concerns(const struct dbf_query *query,
			const struct dbf_source *source,
			const struct dbf_incident_info *incident)
{
	const char *end = strstr(incident->words, ": ");
	char name[DBF_NAME_LEN];

	for (const char *const *log = incident->logs; *log; log++)
		if (names_log(query, source, *log))
			return true;
	if (!end || strcmp(incident->kind, "exception") != 0)
		return !query->globs.count;
	snprintf(name, sizeof(name), "%.*s", (int)(end - incident->words),
		 incident->words);
	return names_log(query, source, name);
}

/* A glob may match the whole of "function+0x1a [module]", or the function. */
bool dbf_query_takes_caller(const struct dbf_query *query, const char *symbol)
{
	char function[512];

	if (!symbol)
		return false;
	snprintf(function, sizeof(function), "%.*s", (int)strcspn(symbol, "+ "),
		 symbol);
	for (size_t i = 0; i < query->callers.count; i++)
		if (glob_matches(query->callers.items[i].text, symbol) ||
		    glob_matches(query->callers.items[i].text, function))
			return true;
	return false;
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
			row[j + 1] =
				dbf_min(swap, dbf_min(row[j], diagonal) + 1);
		}
	}
	return row[size];
}

static int check_glob(const struct dbf_name *choice,
		      const struct dbf_source *source)
{
	size_t best = SIZE_MAX;
	const char *glob = choice->text, *nearest = NULL;
	const struct dbf_log *log;

	for (size_t i = 0; (log = dbf_log_at(source, i)); i++)
		if (chooses_name(choice, source, log->name))
			return 0;
	for (size_t i = 0; (log = dbf_log_at(source, i)); i++) {
		const char *name = log->name;
		/* Any name that holds what was typed beats a lookalike. */
		size_t distance = edit_distance(glob, name) +
				  (strstr(name, glob) ? 0 : DBF_NAME_LEN);

		if (distance < best) {
			best = distance;
			nearest = name;
		}
	}
	if (!nearest)
		return dbf_refuse(
			source,
			"no such log '%s', nor any other (is its driver loaded?)",
			glob);
	return dbf_refuse(
		source,
		"no such log '%s' (the nearest is '%s'; `dbf list` shows all)",
		glob, nearest);
}

int dbf_query_check_globs(const struct dbf_query *query,
			  struct dbf_source *source, struct dbf_error *err)
{
	for (size_t i = 0; i < query->globs.count; i++)
		if (check_glob(&query->globs.items[i], source))
			return dbf_take_error(source, err);
	return 0;
}
