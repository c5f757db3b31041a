/* SPDX-License-Identifier: GPL-2.0 */
/* Records by field: a driver's description, and the text that it gives. */
#ifndef _DBF_FIELDS_H
#define _DBF_FIELDS_H

#include <linux/dbf.h>

#include "base/ring.h"

/* In process context. Returns what is wrong with the field *@culprit, or NULL. */
const char *dbf_fields_describe(struct dbf_log_page *page,
				const struct dbf_field *fields,
				const struct dbf_field **culprit);

/* Any context. Returns the length of the text, or 0 if the entry is no record. */
size_t dbf_fields_render(char *out, size_t size,
			 const struct dbf_log_page *page,
			 const struct dbf_ring_entry *entry);

#endif /* _DBF_FIELDS_H */
