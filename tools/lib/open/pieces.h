/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Files that together are one source: a split dump, or pstore's parts. */
#ifndef DBF_PIECES_H
#define DBF_PIECES_H

#include "lib/model/source.h"

/* Starts as all zeros. */
struct dbf_pieces {
	struct dbf_input **inputs;
	size_t count;
};

/* Whether @in belongs with @pieces. Only its head is looked at. */
bool dbf_pieces_continue(const struct dbf_pieces *pieces, struct dbf_input *in);

/* Takes over @in, also where @source fails, and has done with its stream. */
void dbf_pieces_add(struct dbf_source *source, struct dbf_pieces *pieces,
		    struct dbf_input *in);

/* Uses up the pieces. @name stands for several of pstore's. */
struct dbf_source *dbf_pieces_open(struct dbf_pieces *pieces, const char *name,
				   const struct dbf_options *options,
				   struct dbf_error *err);

void dbf_pieces_free(struct dbf_pieces *pieces);

#endif /* DBF_PIECES_H */
