/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Files of "key value" lines: dbf/LOG/stats and dbf/.status. */
#ifndef DBF_LIVE_KEYS_H
#define DBF_LIVE_KEYS_H

#include "lib/libdbf.h"
#include "util/buf.h"

/* Read the small file @dir/@name into @keys, with a NUL for each newline. */
int dbf_keys_read(struct dbf_buf *keys, const char *dir, const char *name,
		  struct dbf_error *err);

/* The value of @key, searching behind the value @after unless that is NULL. */
const char *dbf_keys_find(const struct dbf_buf *keys, const char *key,
			  const char *after);

/* The value of @key, or DBF_UNKNOWN if it is no number from @min to @max. */
int64_t dbf_keys_number(const struct dbf_buf *keys, const char *key,
			int64_t min, int64_t max);

#endif /* DBF_LIVE_KEYS_H */
