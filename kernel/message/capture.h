/* SPDX-License-Identifier: GPL-2.0 */
/* From a message's arguments to its data. */
#ifndef _DBF_CAPTURE_H
#define _DBF_CAPTURE_H

/*
 * Turning a format and its arguments into the data of a message, which depends
 * on nothing that the caller might free. dbf_format.h has the encoding.
 *
 * For writers, in any context, with preemption off. What is common is inline.
 *
 * A message is put together in a buffer of scratch.h: its words first, and copies
 * of strings from @tail on.
 */

#include <linux/err.h>

#include "base/scratch.h"
#include "message/dictionary.h"
#include "message/names.h"

char *dbf_capture(char *buf, const struct dbf_call *call,
		  struct dbf_index_value site, bool withholds, va_list *args);
char *dbf_capture_strings(unsigned long *words, unsigned long strings,
			  char *tail, const struct module *owner);

/* A slot is aligned to 4 bytes only, and a nested message not at all. */
static __always_inline void *dbf_capture_word(void *to, unsigned long word)
{
	__builtin_memcpy(to, &word, sizeof(word));
	return to + sizeof(word);
}

/* Not NULL, near it or an error code, for which vsnprintf() prints a word. */
static __always_inline bool dbf_capture_can_follow(const void *pointer)
{
	return (unsigned long)pointer + MAX_ERRNO >= PAGE_SIZE + MAX_ERRNO;
}

/* Like strscpy() into DBF_STRING_MAX + 1 bytes, but cheaper, and with no NUL. */
static __always_inline ssize_t dbf_capture_scan(char *to, const char *string)
{
#ifdef CONFIG_DCACHE_WORD_ACCESS
	const struct word_at_a_time constants = WORD_AT_A_TIME_CONSTANTS;
	unsigned long word, bits;
	size_t done;

#pragma GCC unroll 4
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
	size_t length = strnlen(string, DBF_STRING_MAX + 1);

	if (length > DBF_STRING_MAX)
		return -E2BIG;
	memcpy(to, string, length);
	return length;
#endif
}

/* Replaces the pointer of a constant by its id, if that is known. */
static __always_inline bool dbf_capture_constant(unsigned long *word)
{
	const struct dbf_index_value *known;

	if (unlikely(!dbf_index_find(&dbf_addresses, *word, NULL, false,
				     &known) ||
		     (known->plan & DBF_PLAN_NO_STRING)))
		return false;
	*word = known->id;
	return true;
}

static_assert(DBF_PLAN_MAX_SIZE + DBF_PLAN_MAX_STRINGS *
					  (DBF_STRING_MAX + sizeof(long)) <
		      DBF_SCRATCH_SIZE,
	      "a simple plan never runs out of room");

/*
 * Replaces the pointer of a simple plan's %s by its reference, in the common cases.
 * A copy goes to *@tail, which moves on.
 */
static __always_inline bool dbf_capture_string(unsigned long *word, void **tail,
					       const struct module *owner)
{
	const char *string = (const char *)*word;
	ssize_t length;

	if (dbf_is_constant(owner, string))
		return dbf_capture_constant(word);
	if (unlikely(!dbf_capture_can_follow(string)))
		return false;
	length = dbf_capture_scan(*tail, string);
	if (unlikely(length < 0))
		return false;
	*tail += length;
	/* The copy went on to the end of a word, and maybe into a secret. */
	dbf_capture_word(*tail, 0);
	*word = DBF_STRING_COPY | length;
	return true;
}

/* Makes the word of a name. Returns 1 if it is still a %s, to be copied, else 0. */
static __always_inline unsigned int dbf_capture_name(unsigned long *word,
						     const char *name)
{
	bool is_stored = dbf_is_stored_name(name);

	*word = likely(is_stored) ? dbf_name_id(name) : (unsigned long)name;
	return !is_stored;
}

#endif /* _DBF_CAPTURE_H */
