/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Memory for programs, which end with a message when it runs out. */
#ifndef DBF_UTIL_ALLOC_H
#define DBF_UTIL_ALLOC_H

#include <stdlib.h>
#include <string.h>

#include "util/error.h"

void *xcalloc(size_t count, size_t size);
char *xstrndup(const char *text, size_t length);
char *xstrdup(const char *text);
char *xasprintf(const char *format, ...) DBF_PRINTF(1, 2);

/* Print to the end of *@text, which starts as NULL and is moved. */
void xappend(char **text, const char *format, ...) DBF_PRINTF(2, 3);

/* For what another allocator returned. */
void *xchecked(void *memory);

/* Makes room for item @count, zeroed, in an array that only grows by one. */
void *xgrow(void *array, size_t count, size_t size);

/* Adds a zeroed item to @array, and gives its address. */
#define APPEND(array, count) \
	((array) = xgrow(array, count, sizeof(*(array))), &(array)[(count)++])

/* The same with the count beside the array. It starts as all zeros. */
#define ARRAY(type)           \
	struct {              \
		type *at;     \
		size_t count; \
	}
#define array_push(array, ...) \
	((void)(*APPEND((array).at, (array).count) = __VA_ARGS__))

typedef ARRAY(char *) strings_t;

bool strings_have(const strings_t *strings, const char *text);

#endif /* DBF_UTIL_ALLOC_H */
