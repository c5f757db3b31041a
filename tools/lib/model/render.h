/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Records as the text of views. */
#ifndef DBF_RENDER_H
#define DBF_RENDER_H

#include "lib/libdbf.h"
#include "util/buf.h"

/* The views that need no driver: each changes a record in its own way. */
enum dbf_rendering {
	DBF_RENDER_CUSTOM = -1,
	DBF_RENDER_FIELDS, /* also what a record gets without a view */
	DBF_RENDER_SPRINTF,
	DBF_RENDER_HEX_ASCII,
	DBF_RENDER_ASCII,
	DBF_RENDER_EBCDIC,
	DBF_RENDER_HEX,
};

enum dbf_rendering dbf_rendering_of(const char *view);

/* Change @record, whose data may then lie in @scratch; false without memory. */
bool dbf_apply_view(struct dbf_record *record, enum dbf_rendering rendering,
		    struct dbf_buf *scratch);

/* "45 43 4b 44 | ECKD" */
void dbf_add_hex_ascii(struct dbf_buf *buf, const char *data, size_t size);
/* "45434b44" */
void dbf_add_hex(struct dbf_buf *buf, const char *data, size_t size);

/* The lines that s390dbf prints for a record: none for a gap or incident. */
void dbf_add_view_lines(struct dbf_buf *buf, const struct dbf_record *record);

/* How many hex digits the callers of @log are printed with. */
static inline int dbf_caller_digits(const struct dbf_log *log)
{
	return log->word_size == 4 ? 8 : 16;
}

#endif /* DBF_RENDER_H */
