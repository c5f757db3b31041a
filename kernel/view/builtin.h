/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _DBF_FORMATS_H
#define _DBF_FORMATS_H

#include <linux/dbf.h>

/* The size of the buffer that a view's callbacks get. */
#define DBF_VIEW_BUFFER_SIZE 65536

/* The longest header without its caller, with room to spare. */
#define DBF_HEADER_SIZE 48

char *dbf_formats_put_header(char *out, int area, const debug_entry_t *entry);
int dbf_formats_header(int area, const debug_entry_t *entry, char *out,
		       size_t size);
int dbf_formats_hex_ascii(const debug_info_t *id, char *out, size_t size,
			  const char *in);
int dbf_formats_sprintf(const debug_info_t *id, char *out, size_t size,
			const char *in);
int dbf_formats_mark_cut(char *out, size_t size);

#endif /* _DBF_FORMATS_H */
