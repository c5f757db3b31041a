/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The members of a tar or zip file, in one pass. */
#ifndef DBF_ARCHIVE_H
#define DBF_ARCHIVE_H

#include "lib/model/source.h"

bool dbf_is_archive(const unsigned char *head, size_t size);

/*
 * Call @take for each file or link in @in, until @source has failed, and tell
 * @source of damage. @path is the member's behind the archive's. @member is NULL
 * for a link; @take closes it. Fails only if no archive can be read at all.
 */
int dbf_archive_walk(struct dbf_source *source, struct dbf_input *in,
		     void (*take)(void *context, char *path,
				  struct dbf_input *member),
		     void *context, struct dbf_error *err);

#endif /* DBF_ARCHIVE_H */
