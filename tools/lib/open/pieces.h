/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Files that together are one source: a split dump, or pstore's parts. */
#ifndef DBF_PARTS_H
#define DBF_PARTS_H

#include "lib/model/source.h"

/* Starts as all zeros. */
struct dbf_parts {
	struct dbf_input **inputs;
	size_t count, room;
};

/* Whether @in belongs with @parts. It is only peeked at. */
bool dbf_parts_continue(const struct dbf_parts *parts, struct dbf_input *in);

/* Takes over @in, also on failure, and has done with its stream. */
int dbf_parts_add(struct dbf_parts *parts, struct dbf_input *in,
		  struct dbf_error *err);

/* Uses up the parts. @name stands for several of pstore's. */
struct dbf_source *dbf_parts_open(struct dbf_parts *parts, const char *name,
				  const struct dbf_options *options,
				  struct dbf_error *err);

void dbf_parts_free(struct dbf_parts *parts);

#endif /* DBF_PARTS_H */
