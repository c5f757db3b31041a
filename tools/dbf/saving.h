/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writing a saved file whole or not at all, for its owner alone. */
#ifndef DBF_SAVING_H
#define DBF_SAVING_H

#include "dbf/cli.h"

/* Part of the name of a file that is being written, where it needs one. */
#define SAVING_DRAFT ".draft-"

/* Whether the file at @path starts like a saved file. */
bool saving_recognises(const char *path);

/*
 * Write what @query chooses; NULL chooses all. A regular file is on the disk when
 * this returns. Whatever else happens, an old one stays as it was and no new one
 * is left. A device, a pipe or a link stays what it is; "-" is standard output.
 */
void saving_write(struct dbf_source *source, const struct dbf_query *query,
		  const char *path);

#endif /* DBF_SAVING_H */
