/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Numbers as another machine stored them, at any alignment. */
#ifndef DBF_BYTEORDER_H
#define DBF_BYTEORDER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define DBF_HOST_IS_BIG (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

/* @size is 1 to 8. */
static inline uint64_t dbf_get(const unsigned char *p, size_t size,
			       bool big_endian)
{
	uint64_t number = 0;

	memcpy(&number, p, size);
	if (big_endian != DBF_HOST_IS_BIG)
		number = __builtin_bswap64(number);
	return big_endian ? number >> (64 - 8 * size) : number;
}

#define dbf_get32(p, big_endian) ((uint32_t)dbf_get(p, 4, big_endian))
#define dbf_get64(p, big_endian) dbf_get(p, 8, big_endian)

/* A member of the structure @type, whose bytes start at @p. */
#define DBF_GET(p, type, member, big_endian)                               \
	dbf_get((p) + offsetof(type, member), sizeof(((type *)0)->member), \
		big_endian)

#endif /* DBF_BYTEORDER_H */
