/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The work of `dbf show`: printing a source's records, and following it. */
#ifndef DBF_LISTING_H
#define DBF_LISTING_H

#include "dbf/output/output.h"

enum listing_colour {
	COLOUR_AUTO,
	COLOUR_ALWAYS,
	COLOUR_NEVER
};

/* What the command line asks for. */
struct listing {
	struct cli_source from;
	struct dbf_query *query;
	const struct format *format;
	struct output output;
	enum listing_colour colour;
	const char *position; /* a path, or NULL */
	bool follow, wait, reverse, no_pager;
	bool filtered; /* by something that a gap cannot answer */
};

/* Returns the exit status. */
int listing_run(struct listing *listing);

#endif /* DBF_LISTING_H */
