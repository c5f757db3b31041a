/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Laying the text of a driver's own view over a log's records. The view has the
 * driver's words; only the records have gaps, callers' names and exact times.
 */
#ifndef DBF_OVERLAY_H
#define DBF_OVERLAY_H

#include "lib/model/source.h"

/*
 * A copy of the records of @log, with the @lines that were parsed from a
 * view. With @replace, an entry gives way to its lines. Without, it keeps its
 * bytes and gains their text. One that the view does not show stays as it is.
 */
struct dbf_store dbf_overlay(const struct dbf_log *log,
			     const struct dbf_store *lines, bool replace);

/* For a record unpacked from an entry with @has_text: set its @size and @text. */
void dbf_overlay_unpack(struct dbf_record *record);

#endif /* DBF_OVERLAY_H */
