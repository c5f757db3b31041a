/* SPDX-License-Identifier: GPL-2.0 */
/* From the data of a message to its text. */
#ifndef _DBF_RENDER_H
#define _DBF_RENDER_H

#include <linux/types.h>

/* A buffer of this size holds any message, a newline and a NUL. */
#define DBF_RENDER_SIZE 65536

size_t dbf_render(char *out, size_t out_size, const void *data, size_t size,
		  bool hash_pointers);

/* As dbf_render(), with %p hashed as printk hashes it. */
static inline size_t dbf_render_message(char *out, size_t out_size,
					const void *data, size_t size)
{
	return dbf_render(out, out_size, data, size, true);
}

#endif /* _DBF_RENDER_H */
