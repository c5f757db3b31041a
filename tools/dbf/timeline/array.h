/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Arrays that grow. Running out of memory ends the program with a message. */
#ifndef DBF_TIMELINE_ARRAY_H
#define DBF_TIMELINE_ARRAY_H

#include <stddef.h>

#define ARRAY(type)                     \
	struct {                        \
		type *at;               \
		size_t count, capacity; \
	}

#define array_push(array, ...)                                                 \
	do {                                                                   \
		if ((array).count == (array).capacity)                         \
			(array).at = array_grow((array).at, &(array).capacity, \
						sizeof(*(array).at));          \
		(array).at[(array).count++] = __VA_ARGS__;                     \
	} while (0)

void *array_grow(void *items, size_t *capacity, size_t size);

/* Zeroed. */
void *array_alloc(size_t count, size_t size);

/* qsort(), at the cost of one pass for what is in order already. */
void array_sort(void *items, size_t count, size_t size,
		int (*compare)(const void *, const void *));
void array_sort_doubles(double *values, size_t count);

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

#endif
