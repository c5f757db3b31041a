/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Conditions on the fields of records, like "queue=1". */
#ifndef DBF_WHERE_H
#define DBF_WHERE_H

#include "lib/model/fields.h"

struct dbf_feeds;

struct dbf_condition {
	const char *name, *value;
	/* The outcomes of a comparison that pass; none for a test of bits. */
	bool below, equal, above;
};

/* Fill @condition from @text, which this changes and which must last. */
bool dbf_where_parse(struct dbf_condition *condition, char *text);

/* Whether the record that was decoded last meets it. */
bool dbf_where_holds(const struct dbf_condition *condition,
		     const struct dbf_decoder *decoder);

/* Fail if it makes sense for none of the @feeds. */
int dbf_where_check(const struct dbf_condition *condition,
		    const struct dbf_feeds *feeds);

#endif /* DBF_WHERE_H */
