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
u32 dbf_capture_limited(char *to, size_t room, const char *string,
			int precision);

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
 * Returns the reference to a %s without a precision. A copy goes to *@tail,
 * which moves on, but not beyond @last.
 */
static __always_inline u32 dbf_capture_string(char **tail, const char *last,
					      const struct module *owner,
					      const char *string)
{
	const struct dbf_index_value *known;
	struct dbf_index_value added;
	ssize_t length = -E2BIG;
	u32 reference;

	if (dbf_is_constant(owner, string)) {
		if (dbf_index_find(&dbf_addresses, (unsigned long)string, NULL,
				   false, &known) &&
		    !(known->detail & DBF_DETAIL_NO_STRING))
			return known->id;
		added = dbf_dictionary_add_constant(string);
		if (!(added.detail & DBF_DETAIL_NO_STRING))
			return added.id;
	}
	if (likely(last - *tail >= DBF_STRING_MAX &&
		   dbf_capture_is_string(string)))
		length = dbf_capture_scan(*tail, string);
	if (likely(length >= 0)) {
		*tail += length;
		return DBF_STRING_COPY | length;
	}
	reference = dbf_capture_limited(*tail, last - *tail, string, INT_MAX);
	*tail += DBF_STRING_LENGTH(reference);
	return reference;
}

/*
 * @buf, a buffer of scratch.h, holds the words of a message whose format has
 * neither DBF_DETAIL_RENDER nor DBF_DETAIL_PLAN. Replaces the pointer of each %s
 * by its reference, and returns the length of the message.
 */
static __always_inline size_t dbf_capture_strings(unsigned long *buf,
						  size_t size,
						  const struct module *owner,
						  u32 detail)
{
	char *tail = (char *)buf + DBF_DETAIL_SIZE(detail);
	unsigned long *word = buf;
	unsigned int strings;

	for (strings = DBF_DETAIL_STRINGS(detail); strings; strings >>= 1) {
		word++;
		if (strings & 1)
			*word = dbf_capture_string(&tail,
						   (char *)buf + size - 1,
						   owner, (const char *)*word);
	}
	return tail - (char *)buf;
}

#endif /* _DBF_CAPTURE_H */
