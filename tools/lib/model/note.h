/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a source tells its user, and the texts that it keeps. */
#ifndef DBF_NOTE_H
#define DBF_NOTE_H

#include "lib/libdbf.h"
#include "util/error.h"

/* Both put the source's name in front. Damage makes dbf(1) exit with 3. */
void dbf_note(struct dbf_source *source, const char *format, ...)
	DBF_PRINTF(2, 3);
void dbf_damage(struct dbf_source *source, const char *format, ...)
	DBF_PRINTF(2, 3);

/* Cheap enough to call often. End with a NULL @what. */
void dbf_progress(struct dbf_source *source, const char *what, uint64_t done,
		  uint64_t total);

/* A copy of at most @max bytes that lasts until close(); NULL without memory. */
const char *dbf_keep(struct dbf_source *source, const char *text, size_t max);

/* A copy that lasts as long as @log; NULL for NULL, or without memory. */
const char *dbf_log_keep(struct dbf_log *log, const char *text);

#endif /* DBF_NOTE_H */
