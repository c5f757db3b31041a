// SPDX-License-Identifier: GPL-2.0
/* The uncommon cases of capture.h. */

#include "message/capture.h"
#include "message/conversion.h"

/* Copies a string, whatever its pointer and length. Returns its reference. */
static u32 copy_string(char *to, size_t room, const char *string, int precision)
{
	u32 reference = DBF_STRING_COPY;
	size_t length;

	if (!dbf_capture_is_string(string))
		string = string ? "(efault)" : "(null)";
	room = min_t(size_t, room, DBF_STRING_MAX);
	/* There may be no NUL, and no memory, behind the precision. */
	length = strnlen(string, min_t(size_t, precision, room + 1));
	if (length > room) {
		length = room;
		reference |= DBF_STRING_CUT;
	}
	memcpy(to, string, length);
	return reference | length;
}

/*
 * Replaces the pointer of each %s by its reference. @strings has a bit for each
 * such word, from @word on. Copies go to @tail, but not beyond @last, and their
 * end is returned.
 */
char *dbf_capture_strings(unsigned long *word, unsigned int strings, char *tail,
			  const char *last, const struct module *owner)
{
	for (; strings; strings >>= 1, word++) {
		struct dbf_index_value known = { .detail = DBF_DETAIL_UNKNOWN };
		const char *string = (const char *)*word;

		if (!(strings & 1))
			continue;
		if (dbf_is_constant(owner, string))
			known = dbf_dictionary_add_constant(string);
		if (known.detail & DBF_DETAIL_NO_STRING) {
			*word = copy_string(tail, last - tail, string, INT_MAX);
			tail += DBF_STRING_LENGTH(*word);
		} else {
			*word = known.id;
		}
	}
	return tail;
}

/* For precisions on strings, and values wider than a word. */
static size_t capture_planned(void *buf, size_t size,
			      const struct module *owner, u32 id, u32 detail,
			      va_list *args)
{
	const struct dbf_plan *plan = dbf_dictionary_plan(detail);
	char *tail = buf + plan->word_bytes, *last = buf + size - 1;
	void *to = dbf_capture_word(buf, id);
	unsigned long word = 0;
	unsigned int i;

	for (i = 0; i < plan->nr_steps; i++) {
		int step = plan->steps[i], precision = word;

		if (step == DBF_STEP_U64) {
			u64 wide = va_arg(*args, u64);

			memcpy(to, &wide, sizeof(wide));
			to += sizeof(wide);
			continue;
		}
		word = va_arg(*args, unsigned long);
		if (step == DBF_STEP_STRING) {
			tail = dbf_capture_strings(&word, 1, tail, last, owner);
		} else if (step != DBF_STEP_WORD) {
			if (step != DBF_STEP_STRING_STAR)
				precision = step - DBF_STEP_STRING_LIMITED;
			word = copy_string(
				tail, last - tail, (const char *)word,
				clamp(precision, 0, DBF_PRECISION_MAX));
			tail += DBF_STRING_LENGTH(word);
		}
		to = dbf_capture_word(to, word);
	}
	return tail - (char *)buf;
}

/* The one way out of all hard cases. */
static __printf(3, 0) size_t
	capture_rendered(void *buf, size_t size, const char *fmt, va_list *args)
{
	size_t room = size - sizeof(long) - 1;
	size_t length = vsnprintf(buf + sizeof(long), room + 1, fmt, *args);
	u32 reference = DBF_STRING_COPY;

	if (length > room) {
		length = room;
		reference |= DBF_STRING_CUT;
	}
	dbf_capture_word(buf, reference | length);
	return sizeof(long) + length;
}

/*
 * Fills @buf, a buffer of scratch.h, with any message, and returns the length.
 * @id and @detail are what the dictionary says of @fmt.
 */
size_t dbf_capture(void *buf, size_t size, const struct module *owner, u32 id,
		   u32 detail, const char *fmt, va_list *args)
{
	unsigned long *words = buf;
	unsigned int i;

	if (detail & DBF_DETAIL_RENDER)
		return capture_rendered(buf, size, fmt, args);
	if (detail & DBF_DETAIL_PLAN)
		return capture_planned(buf, size, owner, id, detail, args);
	words[0] = id;
	/* Every ABI of Linux passes an int as a long, with its value in the low bits. */
	for (i = 1; i < DBF_DETAIL_SIZE(detail) / sizeof(long); i++)
		words[i] = va_arg(*args, unsigned long);
	return dbf_capture_strings(words + 1, DBF_DETAIL_STRINGS(detail),
				   (char *)(words + i), buf + size - 1, owner) -
	       (char *)buf;
}
