/* SPDX-License-Identifier: GPL-2.0 */
/* From a message's arguments to its data. */
#ifndef _DBF_CAPTURE_H
#define _DBF_CAPTURE_H

/*
 * Turning a format and its arguments into the data of a message, which depends
 * on nothing that the caller might free. dbf_format.h has the encoding.
 *
 * For writers, in any context, with preemption off. What is common is inline.
 */

#include <linux/err.h>
#ifdef CONFIG_DCACHE_WORD_ACCESS
#include <asm/word-at-a-time.h>
#endif

#include "message/dictionary.h"

__printf(6, 0) size_t
	dbf_capture(void *buf, size_t size, const struct module *owner, u32 id,
		    u32 detail, const char *fmt, va_list *args);
char *dbf_capture_strings(unsigned long *word, unsigned int strings, char *tail,
			  const char *last, const struct module *owner);

/* A slot is aligned to 4 bytes only. */
static __always_inline void *dbf_capture_word(void *to, unsigned long word)
{
	__builtin_memcpy(to, &word, sizeof(word));
	return to + sizeof(word);
}

/* Not NULL, near it or an error code, for which vsnprintf() prints a word. */
static __always_inline bool dbf_capture_is_string(const char *string)
{
	return (unsigned long)string + MAX_ERRNO >= PAGE_SIZE + MAX_ERRNO;
}

/* strscpy() into DBF_STRING_MAX + 1 bytes, without the call where that pays. */
static __always_inline ssize_t dbf_capture_scan(char *to, const char *string)
{
#ifdef CONFIG_DCACHE_WORD_ACCESS
	const struct word_at_a_time constants = WORD_AT_A_TIME_CONSTANTS;
	unsigned long word, bits;
	size_t done;

	for (done = 0; done <= DBF_STRING_MAX; done += sizeof(word)) {
		word = load_unaligned_zeropad(string + done);
		dbf_capture_word(to + done, word);
		if (has_zero(word, &bits, &constants)) {
			bits = prep_zero_mask(word, bits, &constants);
			return done + find_zero(create_zero_mask(bits));
		}
	}
	return -E2BIG;
#else
	return strscpy(to, string, DBF_STRING_MAX + 1);
#endif
}

/*
 * Replaces the pointer of a %s by its reference, in the common cases. A copy goes
 * to *@tail, which moves on. It has room for DBF_STRING_MAX + 1 bytes.
 */
static __always_inline bool dbf_capture_string(unsigned long *word, char **tail,
					       const struct module *owner)
{
	const char *string = (const char *)*word;
	const struct dbf_index_value *known;
	ssize_t length;

	if (dbf_is_constant(owner, string)) {
		if (unlikely(!dbf_index_find(&dbf_addresses, *word, NULL, false,
					     &known) ||
			     (known->detail & DBF_DETAIL_NO_STRING)))
			return false;
		*word = known->id;
		return true;
	}
	if (unlikely(!dbf_capture_is_string(string)))
		return false;
	length = dbf_capture_scan(*tail, string);
	if (unlikely(length < 0))
		return false;
	*tail += length;
	*word = DBF_STRING_COPY | length;
	return true;
}

#endif /* _DBF_CAPTURE_H */
