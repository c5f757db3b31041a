/* SPDX-License-Identifier: GPL-2.0-or-later */
/* How far a follower has come, kept in a file between its runs. */
#ifndef DBF_POSITION_H
#define DBF_POSITION_H

#include "dbf/cli.h"

/* Make @query go on from there. Returns 1 if so, 0 without the file, or -1. */
int position_load(const char *path, struct dbf_query *query,
		  struct dbf_error *err);

/* Replace the file with the position of @reader. */
int position_store(const char *path, struct dbf_reader *reader,
		   struct dbf_error *err);

#endif /* DBF_POSITION_H */
