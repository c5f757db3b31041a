// SPDX-License-Identifier: GPL-2.0
/*
 * Turning a format and its arguments into the data of a message, which depends
 * on nothing that the caller might free. dbf_format.h has the encoding.
 */

#include <linux/err.h>

#include "capture.h"
#include "conversion.h"

#define NO_PRECISION INT_MAX

/* Where the copies of strings go. */
struct tail {
	char *next;
	char *end;
};

static __always_inline struct dbf_index_value
look_up(const struct module *owner, const char *text)
{
	const struct dbf_index_value *known;

	if (!dbf_is_constant(owner, text))
		return (struct dbf_index_value){};
	known = dbf_index_peek(&dbf_addresses, (unsigned long)text);
	return known ? *known : dbf_dictionary_add_constant(text);
}

/* What vsnprintf() prints for a pointer that is plainly no string. */
static __always_inline const char *or_excuse(const char *string)
{
	if (likely((unsigned long)string >= PAGE_SIZE && !IS_ERR(string)))
		return string;
	return string ? "(efault)" : "(null)";
}

static __always_inline u32 copy_string(struct tail *tail, const char *string,
				       int precision)
{
	/* One byte is kept for the NUL of strscpy(). */
	size_t room = min_t(size_t, tail->end - tail->next - 1, DBF_STRING_MAX);
	u32 reference = DBF_STRING_COPY;
	size_t length;

	string = or_excuse(string);
	if (precision == NO_PRECISION) {
		/* A failure, being negative, is above any room. */
		length = strscpy(tail->next, string, room + 1);
	} else {
		/* There may be no NUL, and no memory, behind the precision. */
		length = strnlen(string, min_t(size_t, precision, room + 1));
		memcpy(tail->next, string, length);
	}
	if (length > room) {
		length = room;
		reference |= DBF_STRING_CUT;
	}
	tail->next += length;
	return reference | length;
}

static __always_inline u32 take_string(struct tail *tail,
				       const struct module *owner,
				       const char *string)
{
	u32 id = look_up(owner, string).id;

	if (id && dbf_dictionary_text(id)->length <= DBF_STRING_MAX)
		return id;
	return copy_string(tail, string, NO_PRECISION);
}

static size_t follow_plan(void *buf, size_t size, const struct module *owner,
			  struct dbf_index_value format, va_list *args)
{
	const struct dbf_plan *plan = (const void *)dbf_dictionary_text(
					      format.detail & ~DBF_DETAIL_PLAN)
					      ->bytes;
	const u16 *step, *end = plan->steps + plan->nr_steps;
	struct tail tail = { buf + plan->word_bytes, buf + size };
	void *to = dbf_capture_word(buf, format.id);
	unsigned long word = 0;

	for (step = plan->steps; step != end; step++) {
		int precision;

		if (sizeof(long) < sizeof(u64) && *step == DBF_STEP_U64) {
			u64 wide = va_arg(*args, u64);

			memcpy(to, &wide, sizeof(wide));
			to += sizeof(wide);
			continue;
		}
		precision = word;
		word = va_arg(*args, unsigned long);
		if (*step == DBF_STEP_STRING) {
			word = take_string(&tail, owner, (const char *)word);
		} else if (*step != DBF_STEP_WORD) {
			if (*step != DBF_STEP_STRING_STAR)
				precision = *step - DBF_STEP_STRING_LIMITED;
			word = copy_string(&tail, (const char *)word,
					   clamp(precision, 0,
						 DBF_PRECISION_MAX));
		}
		to = dbf_capture_word(to, word);
	}
	return tail.next - (char *)buf;
}

/* The one way out of all hard cases. */
static __printf(3, 0) size_t
	render_now(void *buf, size_t size, const char *fmt, va_list *args)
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
 * Fills @buf, which has at least DBF_SCRATCH_MIN bytes, and returns the length.
 * For writers, in any context, with preemption off.
 */
size_t dbf_capture(void *buf, size_t size, const struct module *owner,
		   const char *fmt, va_list *args)
{
	struct dbf_index_value format = look_up(owner, fmt);

	if (!format.id || format.detail == DBF_DETAIL_RENDER)
		return render_now(buf, size, fmt, args);
	if (format.detail & DBF_DETAIL_PLAN)
		return follow_plan(buf, size, owner, format, args);
	dbf_capture_plain(buf, format, args);
	return format.detail;
}
