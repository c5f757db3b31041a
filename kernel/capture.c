// SPDX-License-Identifier: GPL-2.0
/* The uncommon cases of capture.h. */

#include "capture.h"

/* As dbf_capture_copy(), for any pointer, room and precision. */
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
