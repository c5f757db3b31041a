/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The work of `dbf show`: printing a source's records, and following it. */
#ifndef DBF_LISTING_H
#define DBF_LISTING_H

#include "dbf/output/output.h"

/* What the command line asks for, beside cli_from and output. */
extern struct listing {
	struct dbf_query *query;
	const struct format *format;
	enum {
		COLOUR_ALWAYS,
		COLOUR_NEVER,
		COLOUR_AUTO
	} colour;
	const char *position; /* a path, or NULL */
	int follow, wait, no_pager;
	bool filtered; /* by something that a gap cannot answer */
} listing;

/*
 * In pager.c. Send standard output, and standard error if it is a terminal too,
 * through $DBF_PAGER, $PAGER or less until the program exits.
 */
void pager_start(void);

/* Returns the exit status. */
int listing_run(void);

#endif /* DBF_LISTING_H */
