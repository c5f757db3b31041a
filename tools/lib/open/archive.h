/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The members of a tar or zip file, in one pass. */
#ifndef DBF_ARCHIVE_H
#define DBF_ARCHIVE_H

#include "lib/model/source.h"

bool dbf_is_archive(const unsigned char *head, size_t size);

/* @path is the member's behind the archive's. @member is NULL for a link. */
typedef void dbf_member_fn(void *context, char *path, struct dbf_input *member);

/*
 * Call @take for each file or link in @in, until @source has failed, and tell
 * @source of damage. @take closes the member.
 * Fails only if no archive can be read at all.
 */
int dbf_archive_walk(struct dbf_source *source, struct dbf_input *in,
		     dbf_member_fn *take, void *context, struct dbf_error *err);

#endif /* DBF_ARCHIVE_H */
