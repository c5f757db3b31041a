/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writing a saved file whole or not at all, for its owner alone. */
#ifndef DBF_SAVING_H
#define DBF_SAVING_H

#include "dbf/cli.h"

/* Part of the name of a file that is being written, where it needs one. */
#define SAVING_DRAFT ".draft-"

/*
 * Make or replace the regular file @path with what @query chooses; NULL chooses
 * all. It is on the disk when this returns 0. Whatever else happens, an old file
 * stays as it was and no new one is left.
 */
int saving_replace(struct dbf_source *source, const struct dbf_query *query,
		   const char *path, struct dbf_error *err);

/* The same for any @path, or "-": a device, a pipe or a link stays what it is. */
int saving_write(struct dbf_source *source, const struct dbf_query *query,
		 const char *path, struct dbf_error *err);

#endif /* DBF_SAVING_H */
