/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writing a part of a source as a saved file. */
#ifndef DBF_SAVED_WRITE_H
#define DBF_SAVED_WRITE_H

#include "lib/model/source.h"

struct dbf_selection {
	/* Whether to save @entry, or with NULL any of @log. */
	bool (*takes)(void *context, const struct dbf_log *log,
		      const struct dbf_entry *entry);
	/* Optional: what to save in place of a view's text. The writer frees it. */
	struct dbf_buf (*cut)(void *context, struct dbf_view *view);
	void *context;
};

/* As dbf_save(), which is this with a NULL @part. */
int dbf_save_part(struct dbf_source *source, const struct dbf_selection *part,
		  FILE *out, struct dbf_error *err);

#endif /* DBF_SAVED_WRITE_H */
