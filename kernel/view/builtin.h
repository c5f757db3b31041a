/* SPDX-License-Identifier: GPL-2.0 */
/* The text of the built-in views. */
#ifndef _DBF_BUILTIN_H
#define _DBF_BUILTIN_H

#include <linux/dbf.h>

/* The size of the buffer that a view's callbacks get. */
#define DBF_VIEW_BUFFER_SIZE 65536

int dbf_builtin_header(int area, const debug_entry_t *entry, char *out,
		       size_t size);
int dbf_builtin_hex_ascii(const debug_info_t *id, char *out, size_t size,
			  const char *in);
int dbf_builtin_sprintf(const debug_info_t *id, char *out, size_t size,
			const char *in);
int dbf_builtin_mark_cut(char *out, size_t size);

#endif /* _DBF_BUILTIN_H */
