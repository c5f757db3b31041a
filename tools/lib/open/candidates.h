/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Choosing among the sources that lie in one directory or archive. */
#ifndef DBF_CANDIDATES_H
#define DBF_CANDIDATES_H

#include "lib/open/pieces.h"

/* Start one as { .tree = source }. */
struct dbf_candidates {
	/* The bundle's own logs, if any. It takes the notes and the error. */
	struct dbf_source *tree;

	/* The rest is private. */
	struct dbf_names names; /* each with its rank as the number */
	unsigned int rank; /* the best so far */
	/* The first of that rank: not yet opened, or open with its notes held. */
	struct dbf_pieces pieces;
	struct dbf_source *opened;
	struct dbf_names notes;
	struct dbf_pieces pstore;
	struct dbf_names missed; /* why files could not be read, with the codes */
	struct dbf_names strange; /* files of no kind that is known */
};

/* Both take over @in, and have done with its stream when they return. */
void dbf_candidates_add(struct dbf_candidates *all, struct dbf_input *in);
/* The user has named this file, so it counts whatever it holds. */
void dbf_candidates_choose(struct dbf_candidates *all, struct dbf_input *in);

/* The file at @path could not be read, so nobody knows what it holds. */
void dbf_candidates_miss(struct dbf_candidates *all, const char *path,
			 const struct dbf_error *cause);

/* Frees @all, but for the tree or one best candidate. Fails if there is no such. */
struct dbf_source *dbf_candidates_best(struct dbf_candidates *all,
				       struct dbf_error *err);

#endif /* DBF_CANDIDATES_H */
