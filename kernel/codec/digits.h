/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Numbers that readers print for every entry, where snprintf() is too slow. */
#ifndef _DBF_CODEC_DIGITS_H
#define _DBF_CODEC_DIGITS_H

#include "codec/codec.h"

/* Each returns the end of what it wrote. */
static inline char *dbf_put_digits(char *out, uint32_t value,
				   unsigned int width)
{
	/* Divides any u32 by 10; not all compilers keep to 64 bits for that. */
	const uint64_t tenth = 0xcccccccd;
	unsigned long rest = value, next;
	char *digit = out + width;

	for (; digit != out; rest = next) {
		next = (unsigned long)(rest * tenth >> 35);
		*--digit = (char)('0' + rest - next * 10);
	}
	return out + width;
}

/* Unlike the others, this writes more than @width digits if it must. */
static inline char *dbf_put_decimal(char *out, uint32_t value,
				    unsigned int width)
{
	unsigned int digits = 1;
	uint64_t limit;

	for (limit = 10; value >= limit; limit *= 10)
		digits++;
	return dbf_put_digits(out, value, digits > width ? digits : width);
}

static inline char *dbf_put_hex(char *out, uint64_t value, unsigned int width)
{
	char *digit = out + width;

	for (; digit != out; value >>= 4)
		*--digit = "0123456789abcdef"[value & 0xf];
	return out + width;
}

#endif /* _DBF_CODEC_DIGITS_H */
