// SPDX-License-Identifier: GPL-2.0
/*
 * The text of the built-in views, which dbf_format.h specifies. Each function
 * that takes a size writes a NUL too, and returns the length without it.
 */

#include <linux/math64.h>
#include <uapi/dbf_format.h>

#include "codec/digits.h"
#include "view/builtin.h"

/* The longest header without its caller, with room to spare. */
#define HEADER_SIZE 48

/* Ends a full buffer with the mark that says that there was more. */
int dbf_builtin_mark_cut(char *out, size_t size)
{
	static const char mark[] = DBF_CUT_MARK "\n";

	if (size < sizeof(mark))
		return scnprintf(out, size, "%s", mark);
	memcpy(out + size - sizeof(mark), mark, sizeof(mark));
	return size - 1;
}

/* The default header up to the caller. Returns its end. */
static char *put_header(char *out, int area, const debug_entry_t *entry)
{
	u32 microseconds, seconds;
	u32 billions = div_u64_rem(div_u64_rem(entry->clock, USEC_PER_SEC,
					       &microseconds),
				   1000000000, &seconds);

	out = dbf_put_decimal(out, area, 2);
	*out++ = ' ';
	out = dbf_put_digits(out, billions, 2);
	out = dbf_put_digits(out, seconds, 9);
	*out++ = ':';
	out = dbf_put_digits(out, microseconds, 6);
	*out++ = ' ';
	*out++ = '0' + entry->level;
	*out++ = ' ';
	*out++ = entry->exception ? '*' : '-';
	*out++ = ' ';
	out = dbf_put_digits(out, entry->cpu, 4);
	*out++ = ' ';
	return out;
}

int dbf_builtin_header(int area, const debug_entry_t *entry, char *out,
		       size_t size)
{
	char header[HEADER_SIZE + 2 * sizeof(long) + 2];
	char *start = size < sizeof(header) ? header : out;
	char *end = put_header(start, area, entry);

	end = dbf_put_hex(end, (unsigned long)entry->caller, 2 * sizeof(long));
	*end++ = ' ';
	*end++ = ' ';
	*end = '\0';
	return start == out ? end - out : scnprintf(out, size, "%s", header);
}

int dbf_builtin_hex_ascii(const debug_info_t *id, char *out, size_t size,
			  const char *in)
{
	const size_t frame = sizeof("| \n");
	size_t count = id->buf_size, i;
	char *hex = out, *ascii;

	if (size < frame)
		return dbf_builtin_mark_cut(out, size);
	count = min(count, (size - frame) / 4);
	ascii = out + 3 * count;
	*ascii++ = '|';
	*ascii++ = ' ';
	for (i = 0; i < count; i++) {
		u8 byte = in[i];

		hex = hex_byte_pack(hex, byte);
		*hex++ = ' ';
		*ascii++ = byte >= ' ' && byte <= '~' ? byte : '.';
	}
	*ascii++ = '\n';
	*ascii = '\0';
	if (count < id->buf_size)
		return dbf_builtin_mark_cut(out, ascii - out + 1);
	return ascii - out;
}

int dbf_builtin_sprintf(const debug_info_t *id, char *out, size_t size,
			const char *in)
{
	int length = ((const debug_entry_t *)in - 1)->text_length;

	if (length < 0)
		return dbf_builtin_hex_ascii(id, out, size, in);
	if (length && in[length - 1] == '\n')
		length--;
	memcpy(out, in, min_t(size_t, length, size));
	if (length + sizeof("\n") > size)
		return dbf_builtin_mark_cut(out, size);
	out[length++] = '\n';
	out[length] = '\0';
	return length;
}
