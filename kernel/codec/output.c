// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Numbers as the kernel prints them, which is not as the C library does: "%#x"
 * of 0 is "0x0", "%.0d" of 0 is "0", and a precision does not cancel the 0 flag.
 */

#include <uapi/dbf_format.h>

#include "codec/output.h"

/* Writes backwards from @end, and returns the first digit. */
static char *make_digits(char *end, uint64_t value, char type)
{
	const char *digits = type == 'X' ? "0123456789ABCDEF" :
					   "0123456789abcdef";
	unsigned int bits = type == 'o' ? 3 : 4;

	if (type == 'd' || type == 'u') {
		do {
			*--end = (char)('0' + dbf_codec_divide(&value, 10));
		} while (value);
	} else {
		do {
			*--end = digits[value & ((1U << bits) - 1)];
		} while (value >>= bits);
	}
	return end;
}

static const char *prefix_of(const struct dbf_conversion *c, uint64_t value)
{
	if (c->type == 'd' && value >> 63)
		return "-";
	if (c->type == 'd')
		return c->plus ? "+" : c->blank ? " " : "";
	if (!c->alternate || c->type == 'u')
		return "";
	if (c->type == 'o')
		return value ? "0" : "";
	return c->type == 'x' ? "0x" : "0X";
}

void dbf_output_number(struct dbf_output *out, const struct dbf_conversion *c,
		       uint64_t value)
{
	const char *prefix = prefix_of(c, value);
	char room[24], *end = room + sizeof(room);
	char *digits =
		make_digits(end, *prefix == '-' ? -value : value, c->type);
	long count = end - digits,
	     prefix_length = !*prefix ? 0 : 1 + !!prefix[1];
	long zeros = c->precision > count ? c->precision - count : 0;
	long spare = c->width - prefix_length - zeros - count;

	if (spare > 0 && !c->left) {
		if (c->zeros)
			zeros += spare;
		else
			dbf_output_fill(out, ' ', spare);
	}
	if (prefix_length)
		dbf_output_bytes(out, prefix, (size_t)prefix_length);
	dbf_output_fill(out, '0', zeros);
	dbf_output_bytes(out, digits, (size_t)count);
	dbf_output_fill(out, ' ', c->left ? spare : 0);
}

void dbf_output_plain(struct dbf_output *out, char type, uint64_t value)
{
	const struct dbf_conversion c = { .alternate = true, .type = type };

	dbf_output_number(out, &c, value);
}

void dbf_output_end(struct dbf_output *out)
{
	const char *mark = out->is_cut ? DBF_CUT_MARK : "";

	memcpy(out->text + out->length, mark, strlen(mark) + 1);
	out->length += strlen(mark);
}
