/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Numbers as another machine stored them, at any alignment. */
#ifndef DBF_BYTEORDER_H
#define DBF_BYTEORDER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define DBF_HOST_IS_BIG (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

static inline uint32_t dbf_get32(const unsigned char *p, bool big_endian)
{
	if (big_endian)
		return (uint32_t)p[0] << 24 | (uint32_t)p[1] << 16 |
		       (uint32_t)p[2] << 8 | p[3];
	return (uint32_t)p[3] << 24 | (uint32_t)p[2] << 16 |
	       (uint32_t)p[1] << 8 | p[0];
}

static inline uint64_t dbf_get64(const unsigned char *p, bool big_endian)
{
	uint64_t first = dbf_get32(p, big_endian);
	uint64_t second = dbf_get32(p + 4, big_endian);

	return big_endian ? first << 32 | second : second << 32 | first;
}

/* @size is 1, 2, 4 or 8. */
static inline uint64_t dbf_get(const unsigned char *p, size_t size,
			       bool big_endian)
{
	switch (size) {
	case 1:
		return p[0];
	case 2:
		return (unsigned int)p[!big_endian] << 8 | p[big_endian];
	case 4:
		return dbf_get32(p, big_endian);
	default:
		return dbf_get64(p, big_endian);
	}
}

/* A member of the structure @type, whose bytes start at @p. */
#define DBF_GET(p, type, member, big_endian)                               \
	dbf_get((p) + offsetof(type, member), sizeof(((type *)0)->member), \
		big_endian)

static inline void dbf_put(unsigned char *p, size_t size, bool big_endian,
			   uint64_t value)
{
	for (size_t i = 0; i < size; i++, value >>= 8)
		p[big_endian ? size - 1 - i : i] = (unsigned char)value;
}

#endif /* DBF_BYTEORDER_H */
