/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The members of a tar or zip file, in one pass. */
#ifndef DBF_ARCHIVE_H
#define DBF_ARCHIVE_H

#include "lib/model/source.h"

struct dbf_archive;

bool dbf_is_archive(const unsigned char *head, size_t size);

/* @in stays the caller's, and must outlive the archive. */
struct dbf_archive *dbf_archive_open(struct dbf_input *in,
				     struct dbf_error *err);

/*
 * Returns 1 with the next file or link, named by its path behind the archive's;
 * 0 at the end, and -1 on failure. The caller closes @member, and can read it
 * until the next call.
 */
int dbf_archive_next(struct dbf_archive *archive, struct dbf_input **member,
		     bool *is_link, struct dbf_error *err);

/* Tells @source if the archive was damaged. */
void dbf_archive_close(struct dbf_archive *archive, struct dbf_source *source);

#endif /* DBF_ARCHIVE_H */
