/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Conditions on the fields of records, like "queue=1". */
#ifndef DBF_WHERE_H
#define DBF_WHERE_H

#include "lib/model/fields.h"

struct dbf_feeds;

struct dbf_condition {
	struct dbf_condition *next;
	const char *name, *value; /* both in @text */
	/* The outcomes of a comparison that pass; none for a test of bits. */
	bool below, equal, above;
	char text[];
};

/* Add the condition in @text to @list. */
int dbf_where_add(struct dbf_condition **list, const char *text,
		  struct dbf_error *err);
void dbf_where_free(struct dbf_condition *list);

/* Whether the record that was decoded last meets them all. */
bool dbf_where_holds(const struct dbf_condition *list,
		     const struct dbf_decoder *decoder);

/* Fail if a condition makes sense for none of the @feeds. */
int dbf_where_check(const struct dbf_condition *list,
		    const struct dbf_feeds *feeds);

#endif /* DBF_WHERE_H */
