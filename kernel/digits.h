/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _DBF_DIGITS_H
#define _DBF_DIGITS_H

#include <linux/kernel.h>

/* Numbers for what readers print for every entry; snprintf() is slow. */

/* Writes at least @width digits, and returns their end. */
static inline char *dbf_put_decimal(char *out, u32 value, unsigned int width)
{
	unsigned int digits = 1;
	char *end;
	u32 rest;

	for (rest = value; rest >= 10; rest /= 10)
		digits++;
	end = out + max(digits, width);
	for (rest = end - out; rest--; value /= 10)
		out[rest] = '0' + value % 10;
	return end;
}

/* Writes exactly @width digits, and returns their end. */
static inline char *dbf_put_hex(char *out, unsigned long value,
				unsigned int width)
{
	unsigned int i;

	for (i = width; i--; value >>= 4)
		out[i] = hex_asc_lo(value);
	return out + width;
}

#endif /* _DBF_DIGITS_H */
