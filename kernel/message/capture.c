// SPDX-License-Identifier: GPL-2.0
/* The uncommon cases of capture.h. */

#include "message/capture.h"
#include "message/conversion.h"

/* Copies a string, whatever its pointer and length. Returns its reference. */
u32 dbf_capture_limited(char *to, size_t room, const char *string,
			int precision)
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

/* For precisions on strings, and values wider than a word. */
size_t dbf_capture_planned(void *buf, size_t size, const struct module *owner,
			   struct dbf_index_value format, va_list *args)
{
	const struct dbf_plan *plan = dbf_dictionary_plan(format);
	char *tail = buf + plan->word_bytes, *last = buf + size - 1;
	void *to = dbf_capture_word(buf, format.id);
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
			word = dbf_capture_string(&tail, last, owner,
						  (const char *)word);
		} else if (step != DBF_STEP_WORD) {
			if (step != DBF_STEP_STRING_STAR)
				precision = step - DBF_STEP_STRING_LIMITED;
			word = dbf_capture_limited(
				tail, last - tail, (const char *)word,
				clamp(precision, 0, DBF_PRECISION_MAX));
			tail += DBF_STRING_LENGTH(word);
		}
		to = dbf_capture_word(to, word);
	}
	return tail - (char *)buf;
}

/* The one way out of all hard cases. */
size_t dbf_capture_rendered(void *buf, size_t size, const char *fmt,
			    va_list *args)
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
