/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a reader was asked for. */
#ifndef DBF_QUERY_H
#define DBF_QUERY_H

#include <regex.h>

#include "lib/source.h"

#define DBF_UNSET (-1)

struct dbf_bound {
	int64_t time;
	bool relative; /* @time is how long before the last entry */
};

struct dbf_query {
	struct dbf_names globs;
	char *view;
	regex_t *grep;
	struct dbf_bound since, until;
	int64_t level, cpu, area, tail, exceptions; /* or DBF_UNSET */
};

extern const struct dbf_query dbf_query_all;

bool dbf_query_chooses(const struct dbf_query *query,
		       const struct dbf_log *log);

/* Fail, naming the nearest log, if some glob matches none. */
int dbf_query_check_globs(const struct dbf_query *query,
			  const struct dbf_source *source,
			  struct dbf_error *err);

#endif /* DBF_QUERY_H */
