/* SPDX-License-Identifier: GPL-2.0 */
/* From a snapshot to a view's text. */
#ifndef _DBF_PRINTER_H
#define _DBF_PRINTER_H

#include "log/snapshot.h"
#include "view/abi.h"

/* Runs a view's callbacks over a snapshot, one piece of text at a time. */
struct dbf_printer {
	struct dbf_snapshot *snapshot;
	char *out; /* the last piece */

	debug_info_t *id;
	struct debug_view *view;
	const struct dbf_abi *abi;
	bool show_callers;

	/* The entry in hand, and the line of it that the callbacks see. */
	const struct dbf_ring_entry *entry;
	debug_entry_t *line;
	char *text;
	const u8 *rest;
	size_t rest_size;
	bool is_whole_text;
	bool has_more_lines;
	bool header_is_done;
};

int dbf_printer_init(struct dbf_printer *printer, struct dbf_live_log *log,
		     struct debug_view *view, bool sized, bool show_callers,
		     enum dbf_snapshot_kind order);
void dbf_printer_destroy(struct dbf_printer *printer);
size_t dbf_printer_prolog(struct dbf_printer *printer);
int dbf_printer_start(struct dbf_printer *printer);
size_t dbf_printer_next(struct dbf_printer *printer);
void dbf_printer_decode(debug_entry_t *line,
			const struct dbf_ring_entry *entry);

/* Whether dbf_printer_next() has another piece of the entry in hand. */
static inline bool dbf_printer_has_next(const struct dbf_printer *printer)
{
	return printer->has_more_lines || printer->header_is_done;
}

#endif /* _DBF_PRINTER_H */
