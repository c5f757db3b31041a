// SPDX-License-Identifier: GPL-2.0-or-later
/* Memory for programs, which end with a message when it runs out. */
#define _GNU_SOURCE
#include "cli/alloc.h"

#include <err.h>
#include <stdarg.h>

#include "util/buf.h"

void *xchecked(void *memory)
{
	if (!memory)
		errx(EXIT_FAILURE, "out of memory");
	return memory;
}

void *xcalloc(size_t count, size_t size)
{
	return xchecked(calloc(count ? count : 1, size));
}

char *xstrndup(const char *text, size_t length)
{
	return xchecked(strndup(text, length));
}

char *xstrdup(const char *text)
{
	return xchecked(strdup(text));
}

char *xasprintf(const char *format, ...)
{
	va_list args;
	char *text;
	int length;

	va_start(args, format);
	length = vasprintf(&text, format, args);
	va_end(args);
	return xchecked(length < 0 ? NULL : text);
}

void xappend(char **text, const char *format, ...)
{
	char *head = *text, *tail;
	va_list args;
	int length;

	va_start(args, format);
	length = vasprintf(&tail, format, args);
	va_end(args);
	xchecked(length < 0 ? NULL : tail);
	*text = xasprintf("%s%s", head ? head : "", tail);
	free(head);
	free(tail);
}

void *xgrow(void *array, size_t count, size_t size)
{
	array = xchecked(dbf_array_reserve(&array, count, size) ? array : NULL);
	memset((char *)array + count * size, 0, size);
	return array;
}

bool strings_have(const strings_t *strings, const char *text)
{
	for (size_t i = 0; i < strings->count; i++)
		if (!strcmp(strings->at[i], text))
			return true;
	return false;
}
