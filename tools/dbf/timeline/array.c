// SPDX-License-Identifier: GPL-2.0-or-later
#include "dbf/timeline/array.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static void *or_exit(void *memory)
{
	if (!memory) {
		fputs("dbf: out of memory\n", stderr);
		exit(EXIT_FAILURE);
	}
	return memory;
}

void *array_grow(void *items, size_t *capacity, size_t size)
{
	if (*capacity > SIZE_MAX / 4 / size)
		return or_exit(NULL);
	*capacity = *capacity ? 2 * *capacity : 16;
	return or_exit(realloc(items, *capacity * size));
}

void *array_alloc(size_t count, size_t size)
{
	return or_exit(calloc(count ? count : 1, size));
}

void array_sort(void *items, size_t count, size_t size,
		int (*compare)(const void *, const void *))
{
	const char *bytes = items;

	for (size_t i = 1; i < count; i++) {
		if (compare(bytes + (i - 1) * size, bytes + i * size) > 0) {
			qsort(items, count, size, compare);
			return;
		}
	}
}

static int compare_doubles(const void *a, const void *b)
{
	return COMPARE(*(const double *)a, *(const double *)b);
}

void array_sort_doubles(double *values, size_t count)
{
	array_sort(values, count, sizeof(*values), compare_doubles);
}
