/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _DBF_CAPTURE_H
#define _DBF_CAPTURE_H

#include <linux/stdarg.h>

#include "dictionary.h"

__printf(4, 0) size_t
	dbf_capture(void *buf, size_t size, const struct module *owner,
		    const char *fmt, va_list *args);

/* A slot is aligned to 4 bytes only. */
static __always_inline void *dbf_capture_word(void *to, unsigned long word)
{
	__builtin_memcpy(to, &word, sizeof(word));
	return to + sizeof(word);
}

/*
 * Captures a message whose arguments are all words. Every ABI of Linux passes
 * an int in the room of a long, with its value in the low bits.
 */
static __always_inline void
dbf_capture_plain(void *to, struct dbf_index_value format, va_list *args)
{
	const void *end = to + format.detail;

	to = dbf_capture_word(to, format.id);
	while (to != end)
		to = dbf_capture_word(to, va_arg(*args, unsigned long));
}

#endif /* _DBF_CAPTURE_H */
