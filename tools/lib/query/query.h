/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a reader was asked for. */
#ifndef DBF_QUERY_H
#define DBF_QUERY_H

#include <regex.h>

#include "lib/query/where.h"

#define DBF_UNSET (-1)

struct dbf_bound {
	int64_t time;
	bool is_wall; /* else it is comparable with dbf_entry.time */
};

struct dbf_query {
	struct dbf_names globs; /* with 1 as the number, from the key "name" */
	struct dbf_names callers;
	struct dbf_names texts; /* it holds the strings below */
	const char *view, *grep, *since, *until, *position;
	struct dbf_condition *where;
	size_t nr_where;
	unsigned int contexts; /* a bit for each enum dbf_context; 0 for all */
	/* Each may be DBF_UNSET. */
	int64_t level, cpu, area, pid, tail, exceptions, before, after;
	bool ignore_case, invert, dmesg, local, forget, reverse, incidents;
};

extern const struct dbf_query dbf_query_all;

/* A span counts back from @order, and a time of day is on the day of @wall. */
bool dbf_parse_bound(struct dbf_bound *bound, const char *value, bool local,
		     int64_t order, int64_t wall);

int dbf_compile_grep(regex_t *regex, const char *pattern, bool ignore_case,
		     struct dbf_error *err);

bool dbf_query_chooses(const struct dbf_query *query,
		       const struct dbf_log *log);

/* Whether it moved a chosen log, or is an exception in one: "LOG: text". */
bool dbf_query_concerns(const struct dbf_query *query,
			const struct dbf_source *source,
			const struct dbf_incident_info *incident);

/* Whether one of the query's callers is @symbol, which may be NULL. */
bool dbf_query_takes_caller(const struct dbf_query *query, const char *symbol);

/* Fail if its keys do not go together. */
int dbf_query_check(const struct dbf_query *query, struct dbf_error *err);

/* Fail, naming the nearest log, if some glob matches none. */
int dbf_query_check_globs(const struct dbf_query *query,
			  struct dbf_source *source, struct dbf_error *err);

#endif /* DBF_QUERY_H */
