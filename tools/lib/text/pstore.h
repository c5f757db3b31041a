/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Putting the parts of pstore's records back in order: Part1 is the newest. */
#ifndef DBF_TEXT_PSTORE_H
#define DBF_TEXT_PSTORE_H

#include "lib/model/source.h"
#include "util/lines.h"

/* Starts as all zeros. */
struct dbf_pstore {
	struct dbf_buf text; /* the lines, each with a newline */
	struct dbf_pstore_part *parts;
	size_t count, room, next;
	struct dbf_names seen; /* the parts of the current boot */
	unsigned long boot;
};

/* Whether @head starts with a line like "Panic#1 Part2". */
bool dbf_is_pstore_part(const unsigned char *head, size_t size);

/*
 * Like dbf_lines_next(). From the first such heading on, the lines are held to
 * the end of the text, and then come oldest first, with their own numbers.
 */
int dbf_pstore_next(struct dbf_pstore *pstore, struct dbf_lines *lines,
		    struct dbf_source *source, struct dbf_error *err);

void dbf_pstore_free(struct dbf_pstore *pstore);

#endif /* DBF_TEXT_PSTORE_H */
