/* SPDX-License-Identifier: GPL-2.0 */
/* The text of a message, as it may leave the running kernel. */
#ifndef _DBF_RENDER_H
#define _DBF_RENDER_H

#include <linux/types.h>

/* A buffer of this size holds any message, a newline and a NUL. */
#define DBF_RENDER_SIZE 65536

size_t dbf_render_message(char *out, size_t out_size, const void *data,
			  size_t size);

#endif /* _DBF_RENDER_H */
