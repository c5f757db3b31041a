// SPDX-License-Identifier: GPL-2.0-or-later
/* Growing byte buffers and arrays. */
#include "util/buf.h"

#include <stdarg.h>
#include <stdlib.h>

bool dbf_array_reserve(void *array, size_t count, size_t item_size)
{
	void *old, *items;

	/* The room is not kept: each power of two makes room up to the next. */
	if (count & (count - 1))
		return true;
	if (count > SIZE_MAX / 4 / item_size)
		return false;
	memcpy(&old, array, sizeof(old));
	items = realloc(old, (count ? 2 * count : 1) * item_size);
	if (items)
		memcpy(array, &items, sizeof(items));
	return items;
}

void dbf_sort(void *items, size_t count, size_t size,
	      int (*compare)(const void *, const void *))
{
	const char *bytes = items;
	size_t i = 1;

	while (i < count &&
	       compare(bytes + (i - 1) * size, bytes + i * size) <= 0)
		i++;
	if (i < count)
		qsort(items, count, size, compare);
}

char *dbf_buf_grow(struct dbf_buf *buf, size_t more)
{
	size_t room = (buf->size + more) / 2 * 3 + 8;
	char *data = NULL;

	if ((buf->size | more) < SIZE_MAX / 4)
		data = realloc(buf->data, room);
	if (!data) {
		buf->failed = true;
		return NULL;
	}
	buf->data = data;
	buf->room = room;
	return data + buf->size;
}

void dbf_buf_printf(struct dbf_buf *buf, const char *format, ...)
{
	size_t size = 0, room;

	/* What does not fit the first time does the second. */
	do {
		char *to = dbf_buf_reserve(buf, size);
		va_list args;

		if (!to)
			return;
		room = buf->room - buf->size;
		va_start(args, format);
		size = (size_t)vsnprintf(to, room, format, args);
		va_end(args);
	} while (size >= room);
	buf->size += size;
}

void dbf_buf_free(struct dbf_buf *buf)
{
	free(buf->data);
	*buf = (struct dbf_buf){ 0 };
}
