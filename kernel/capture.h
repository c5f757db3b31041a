/* SPDX-License-Identifier: GPL-2.0 */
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

#include "conversion.h"
#include "dictionary.h"

__printf(3, 0) size_t dbf_capture_rendered(void *buf, size_t size,
					   const char *fmt, va_list *args);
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
	dbf_capture_words(to, format.id, format.detail / sizeof(long) - 1,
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

/* Copies to @to, which has @room bytes and one more. Returns the reference. */
static __always_inline u32 dbf_capture_copy(char *to, size_t room,
					    const char *string)
{
	ssize_t length;

	if (unlikely(room < DBF_STRING_MAX || !dbf_capture_is_string(string)))
		return dbf_capture_limited(to, room, string, INT_MAX);
	length = dbf_capture_scan(to, string);
	if (unlikely(length < 0))
		return DBF_STRING_COPY | DBF_STRING_CUT | DBF_STRING_MAX;
	return DBF_STRING_COPY | length;
}

static __always_inline size_t dbf_capture_planned(void *buf, size_t size,
						  const struct module *owner,
						  struct dbf_index_value format,
						  va_list *args)
{
	const struct dbf_plan *plan = dbf_dictionary_plan(format);
	char *tail = buf + plan->word_bytes, *last = buf + size - 1;
	void *to = dbf_capture_word(buf, format.id);
	unsigned long word = 0;
	const u16 *step;

	for (step = plan->steps; *step != DBF_STEP_END;
	     step++, to = dbf_capture_word(to, word)) {
		int star = word;
		const char *string;

		if (sizeof(long) < sizeof(u64) && *step == DBF_STEP_U64) {
			u64 wide = va_arg(*args, u64);

			to = dbf_capture_word(to, ((unsigned long *)&wide)[0]);
			word = ((unsigned long *)&wide)[1];
			continue;
		}
		word = va_arg(*args, unsigned long);
		if (*step == DBF_STEP_WORD)
			continue;

		string = (const char *)word;
		if (likely(*step == DBF_STEP_STRING)) {
			struct dbf_index_value known =
				dbf_capture_look_up(owner, string);

			word = known.id;
			if (!(known.detail & DBF_DETAIL_NO_STRING))
				continue;
			word = dbf_capture_copy(tail, last - tail, string);
		} else {
			word = dbf_capture_limited(
				tail, last - tail, string,
				*step == DBF_STEP_STRING_STAR ?
					clamp(star, 0, DBF_PRECISION_MAX) :
					*step - DBF_STEP_STRING_LIMITED);
		}
		tail += DBF_STRING_LENGTH(word);
	}
	return tail - (char *)buf;
}

/*
 * Fills @buf, which has at least DBF_SCRATCH_MIN bytes, and returns the length.
 * @format is what dbf_capture_look_up() says of @fmt.
 */
static __always_inline __printf(5, 0) size_t
	dbf_capture(void *buf, size_t size, const struct module *owner,
		    struct dbf_index_value format, const char *fmt,
		    va_list *args)
{
	if (likely(format.detail & DBF_DETAIL_PLAN))
		return dbf_capture_planned(buf, size, owner, format, args);
	if (format.detail & DBF_DETAIL_RENDER)
		return dbf_capture_rendered(buf, size, fmt, args);
	format.detail = DBF_DETAIL_VALUE(format.detail);
	dbf_capture_plain(buf, format, args);
	return format.detail;
}

#endif /* _DBF_CAPTURE_H */
