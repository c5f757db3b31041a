/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Putting a log together from those of its pages that have survived. */
#ifndef DBF_DUMP_DECODE_LOG_H
#define DBF_DUMP_DECODE_LOG_H

#include "lib/dump/ring.h"

/*
 * Adds the log that @pages, all of one owner, belong to, if anything is left of
 * it. If it has entries to load, its private pointer is one of those pages.
 */
void dbf_dump_log_add(const struct dump_dictionary *dictionary,
		      struct dump_span pages);

/* Appends the entries of @log, and frees the @pages that held them. */
void dbf_dump_log_load(struct dump_decoder *decoder, struct dbf_log *log,
		       struct dump_span pages);

#endif /* DBF_DUMP_DECODE_LOG_H */
