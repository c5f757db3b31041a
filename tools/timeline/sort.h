/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Sorting arrays that are mostly in order already. */
#ifndef DBF_TIMELINE_SORT_H
#define DBF_TIMELINE_SORT_H

#include <stdlib.h>

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* qsort(), at the cost of one pass for what is in order. */
static inline void array_sort(void *items, size_t count, size_t size,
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

static inline int compare_doubles(const void *a, const void *b)
{
	return COMPARE(*(const double *)a, *(const double *)b);
}

static inline void array_sort_doubles(double *values, size_t count)
{
	array_sort(values, count, sizeof(*values), compare_doubles);
}

#endif
