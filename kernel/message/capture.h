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
#include <linux/stdarg.h>
#ifdef CONFIG_DCACHE_WORD_ACCESS
#include <asm/word-at-a-time.h>
#endif

#include "message/dictionary.h"

__printf(3, 0) size_t dbf_capture_rendered(void *buf, size_t size,
					   const char *fmt, va_list *args);
size_t dbf_capture_planned(void *buf, size_t size, const struct module *owner,
			   struct dbf_index_value format, va_list *args);
u32 dbf_capture_limited(char *to, size_t room, const char *string,
			int precision);

/* Returns a constant's value in the dictionary; for other text, the id is 0. */
static __always_inline struct dbf_index_value
dbf_capture_look_up(const struct module *owner, const char *text)
{
	const struct dbf_index_value *known;

	if (!dbf_is_constant(owner, text))
		return DBF_NOT_IN_DICTIONARY;
	if (dbf_index_peek(&dbf_addresses, (unsigned long)text, &known))
		return *known;
	return dbf_dictionary_add_constant(text);
}

/* A slot is aligned to 4 bytes only. */
static __always_inline void *dbf_capture_word(void *to, unsigned long word)
{
	__builtin_memcpy(to, &word, sizeof(word));
	return to + sizeof(word);
}

/*
 * Every ABI of Linux passes an int in the room of a long, with its value in the
 * low bits. With a constant @count, and no store between the loads, the
 * compiler knows where each argument lies.
 */
static __always_inline void dbf_capture_words(void *to, u32 id,
					      unsigned int count, va_list *args)
{
	unsigned long a = count > 0 ? va_arg(*args, unsigned long) : 0;
	unsigned long b = count > 1 ? va_arg(*args, unsigned long) : 0;
	unsigned long c = count > 2 ? va_arg(*args, unsigned long) : 0;
	unsigned long d = count > 3 ? va_arg(*args, unsigned long) : 0;

	to = dbf_capture_word(to, id);
	if (count > 0)
		to = dbf_capture_word(to, a);
	if (count > 1)
		to = dbf_capture_word(to, b);
	if (count > 2)
		to = dbf_capture_word(to, c);
	if (count > 3)
		to = dbf_capture_word(to, d);
	for (; count > 4; count--)
		to = dbf_capture_word(to, va_arg(*args, unsigned long));
}

/* Captures a message whose arguments are all words. */
static __always_inline void
dbf_capture_plain(void *to, struct dbf_index_value format, va_list *args)
{
	dbf_capture_words(to, format.id,
			  DBF_DETAIL_SIZE(format.detail) / sizeof(long) - 1,
			  args);
}

/* Whether a pointer is not one of those for which vsnprintf() has an excuse. */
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
	struct dbf_index_value known = dbf_capture_look_up(owner, string);
	ssize_t length = -E2BIG;
	u32 reference;

	if (!(known.detail & DBF_DETAIL_NO_STRING))
		return known.id;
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
 * Fills @buf, a buffer of scratch.h, and returns the length.
 * @format is what dbf_capture_look_up() says of @fmt.
 */
static __always_inline __printf(5, 0) size_t
	dbf_capture(void *buf, size_t size, const struct module *owner,
		    struct dbf_index_value format, const char *fmt,
		    va_list *args)
{
	char *tail = buf + DBF_DETAIL_SIZE(format.detail);
	unsigned long *word = buf;
	unsigned int strings;

	if (unlikely(format.detail & (DBF_DETAIL_RENDER | DBF_DETAIL_PLAN))) {
		if (format.detail & DBF_DETAIL_RENDER)
			return dbf_capture_rendered(buf, size, fmt, args);
		return dbf_capture_planned(buf, size, owner, format, args);
	}

	dbf_capture_plain(buf, format, args);
	for (strings = DBF_DETAIL_STRINGS(format.detail); strings;
	     strings >>= 1) {
		word++;
		if (strings & 1)
			*word = dbf_capture_string(&tail, buf + size - 1, owner,
						   (const char *)*word);
	}
	return tail - (char *)buf;
}

#endif /* _DBF_CAPTURE_H */
