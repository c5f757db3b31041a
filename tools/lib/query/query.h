/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a reader was asked for. */
#ifndef DBF_QUERY_H
#define DBF_QUERY_H

#include <regex.h>

#include "lib/query/where.h"

#define DBF_UNSET (-1)

struct dbf_bound {
	enum {
		DBF_BOUND_NONE,
		DBF_BOUND_WALL,
		DBF_BOUND_DATE, /* a wall time that named no zone, as if in UTC */
		DBF_BOUND_TIME_OF_DAY, /* since midnight */
		DBF_BOUND_DAY, /* since today's midnight, whatever the source */
		DBF_BOUND_AGO, /* how long before now, or a copy's last entry */
		DBF_BOUND_ORDER, /* comparable with dbf_entry.time */
	} kind;
	int64_t time;
};

struct dbf_query {
	struct dbf_names globs; /* with 1 as the number, from the key "name" */
	struct dbf_names callers;
	char *view, *pattern, *position;
	regex_t *grep;
	struct dbf_condition *where;
	struct dbf_bound since, until;
	unsigned int contexts; /* a bit for each enum dbf_context; 0 for all */
	/* Each may be DBF_UNSET. */
	int64_t level, cpu, area, pid, tail, exceptions, before, after;
	bool ignore_case, invert, dmesg, local, forget, reverse, incidents;
};

extern const struct dbf_query dbf_query_all;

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
			  const struct dbf_source *source,
			  struct dbf_error *err);

#endif /* DBF_QUERY_H */
