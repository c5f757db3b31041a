/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Growing byte buffers and arrays, and putting things in order. */
#ifndef DBF_UTIL_BUF_H
#define DBF_UTIL_BUF_H

#include <string.h>

#include "util/error.h"

/*
 * Starts as all zeros. Once an allocation has failed, @failed stays set, so
 * one check after many additions is enough.
 */
struct dbf_buf {
	char *data;
	size_t size, room;
	bool failed;
};

char *dbf_buf_grow(struct dbf_buf *buf, size_t more);

/* Room for @more bytes and a NUL, or NULL. The caller advances @size. */
static inline char *dbf_buf_reserve(struct dbf_buf *buf, size_t more)
{
	if (buf->data && more < buf->room - buf->size)
		return buf->data + buf->size;
	return dbf_buf_grow(buf, more);
}

/* Leaves a NUL after the content, as dbf_buf_printf() does. */
static inline void dbf_buf_add(struct dbf_buf *buf, const void *data,
			       size_t size)
{
	char *to = dbf_buf_reserve(buf, size);

	if (!to)
		return;
	if (size)
		memcpy(to, data, size);
	to[size] = '\0';
	buf->size += size;
}

/* Whether each of @size bytes, of which there is at least one, is @value. */
static inline bool dbf_is_all(const void *data, size_t size,
			      unsigned char value)
{
	const unsigned char *bytes = data;

	return *bytes == value && !memcmp(bytes, bytes + 1, size - 1);
}

void dbf_buf_printf(struct dbf_buf *buf, const char *format, ...)
	DBF_PRINTF(2, 3);
void dbf_buf_free(struct dbf_buf *buf);

/* Make room for item @count in *@array, which has only ever grown by this. */
bool dbf_array_reserve(void *array, size_t count, size_t item_size);

/* Copy an item to the end of @array, and advance @count; false without memory. */
#define dbf_append(array, count, ...)                                        \
	(dbf_array_reserve(&(array), count, sizeof(__typeof__(*(array)))) && \
	 ((array)[count] = (__VA_ARGS__), (count) += 1))

static inline uint64_t dbf_min(uint64_t a, uint64_t b)
{
	return a < b ? a : b;
}

static inline uint64_t dbf_max(uint64_t a, uint64_t b)
{
	return a > b ? a : b;
}

/* qsort(), at the cost of one pass for what is in order or empty. */
void dbf_sort(void *items, size_t count, size_t size,
	      int (*compare)(const void *, const void *));

#define DBF_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

#endif /* DBF_UTIL_BUF_H */
