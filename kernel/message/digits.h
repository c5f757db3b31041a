/* SPDX-License-Identifier: GPL-2.0 */
/* Printing numbers faster than snprintf() does. */
#ifndef _DBF_DIGITS_H
#define _DBF_DIGITS_H

#include <linux/kernel.h>

/*
 * Numbers for what readers print for every entry, where snprintf() would take
 * most of their time. Each returns the end of what it wrote.
 */

static __always_inline char *dbf_put_digits(char *out, u32 value,
					    unsigned int width)
{
	/* Divides any u32 by 10; not all compilers keep to 64 bits for that. */
	const u64 tenth = 0xcccccccd;
	unsigned long rest = value, next;
	char *digit = out + width;

	for (; digit != out; rest = next) {
		next = rest * tenth >> 35;
		*--digit = '0' + rest - next * 10;
	}
	return out + width;
}

/* Unlike the others, this writes more than @width digits if it must. */
static inline char *dbf_put_decimal(char *out, u32 value, unsigned int width)
{
	unsigned int digits = 1;
	u64 limit;

	for (limit = 10; value >= limit; limit *= 10)
		digits++;
	return dbf_put_digits(out, value, max(digits, width));
}

/* All the digits of an address. */
static inline char *dbf_put_hex(char *out, unsigned long value)
{
	unsigned int i;

	for (i = sizeof(value); i--; value >>= BITS_PER_BYTE)
		hex_byte_pack(out + 2 * i, value);
	return out + 2 * sizeof(value);
}

#endif /* _DBF_DIGITS_H */
