// SPDX-License-Identifier: GPL-2.0-or-later
/* Memory for programs, which end with a message when it runs out. */
#define _GNU_SOURCE
#include "cli/alloc.h"

#include <err.h>
#include <stdarg.h>

#include "util/buf.h"

static void *checked(void *memory)
{
	if (!memory)
		errx(EXIT_FAILURE, "out of memory");
	return memory;
}

void *xcalloc(size_t count, size_t size)
{
	return checked(calloc(count ? count : 1, size));
}

char *xstrndup(const char *text, size_t length)
{
	return checked(strndup(text, length));
}

char *xstrdup(const char *text)
{
	return checked(strdup(text));
}

char *xasprintf(const char *format, ...)
{
	va_list args;
	char *text;
	int length;

	va_start(args, format);
	length = vasprintf(&text, format, args);
	va_end(args);
	return checked(length < 0 ? NULL : text);
}

/* The room is not kept: at each power of two, make room up to the next. */
void *xgrow(void *array, size_t count, size_t size)
{
	size_t room = 0;

	if (!(count & (count - 1)))
		array = checked(dbf_array_grow(array, &room, 2 * count, size));
	memset((char *)array + count * size, 0, size);
	return array;
}
