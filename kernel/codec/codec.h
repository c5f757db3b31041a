/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * All that the codec takes from its surroundings.
 *
 * The files of this folder are compiled into the module and into libdbf, so that
 * each format is coded once. They never allocate, write only to a buffer that
 * their caller owns, and use nothing but this header and those of uapi/.
 */
#ifndef _DBF_CODEC_H
#define _DBF_CODEC_H

#ifdef __KERNEL__
#include <linux/math64.h>
#include <linux/stddef.h>
#include <linux/string.h>
#include <linux/types.h>
#else
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#endif

/* Divides *@number, and returns the remainder. A 32-bit kernel has no "/" for it. */
static inline uint32_t dbf_codec_divide(uint64_t *number, uint32_t divisor)
{
	uint32_t remainder;

#ifdef __KERNEL__
	*number = div_u64_rem(*number, divisor, &remainder);
#else
	remainder = (uint32_t)(*number % divisor);
	*number /= divisor;
#endif
	return remainder;
}

/* A number of up to 8 bytes, at any address. */
static inline uint64_t dbf_codec_load(const void *from, size_t size,
				      bool big_endian)
{
	const uint8_t *bytes = from;
	uint64_t number = 0;
	size_t i;

	if (size == sizeof(number) &&
	    big_endian == (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)) {
		__builtin_memcpy(&number, from, sizeof(number));
		return number;
	}
	for (i = 0; i < size; i++)
		number = number << 8 | bytes[big_endian ? i : size - 1 - i];
	return number;
}

/* Little-endian, as is all that travels between machines. */
static inline void dbf_codec_store(void *to, size_t size, uint64_t number)
{
	uint8_t *bytes = to;

	for (; size--; number >>= 8)
		*bytes++ = (uint8_t)number;
}

#endif /* _DBF_CODEC_H */
