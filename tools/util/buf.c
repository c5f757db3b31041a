// SPDX-License-Identifier: GPL-2.0-or-later
/* Growing byte buffers and arrays. */
#include "util/buf.h"

#include <stdarg.h>
#include <stdlib.h>

void *dbf_array_grow(void *array, size_t *room, size_t count, size_t item_size)
{
	size_t want;
	void *grown;

	if (count < *room)
		return array;
	if (count > SIZE_MAX / 4 / item_size)
		return NULL;
	want = count + count / 2 + 8;
	grown = realloc(array, want * item_size);
	if (grown)
		*room = want;
	return grown;
}

bool dbf_array_reserve(void *array, size_t *room, size_t count,
		       size_t item_size)
{
	void *items;

	memcpy(&items, array, sizeof(items));
	items = dbf_array_grow(items, room, count, item_size);
	if (items)
		memcpy(array, &items, sizeof(items));
	return items;
}

char *dbf_buf_grow(struct dbf_buf *buf, size_t more)
{
	char *data = NULL;

	if (more < SIZE_MAX - buf->size)
		data = dbf_array_grow(buf->data, &buf->room, buf->size + more,
				      1);
	if (!data) {
		buf->failed = true;
		return NULL;
	}
	buf->data = data;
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
