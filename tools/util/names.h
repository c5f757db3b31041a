/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A set of (number, text) pairs, numbered from 0 as they are first seen. */
#ifndef DBF_UTIL_NAMES_H
#define DBF_UTIL_NAMES_H

#include <stddef.h>
#include <stdint.h>

struct dbf_name {
	uint64_t number;
	char *text; /* never moves; NULL for an empty one */
	union { /* for the user; starts as 0 */
		void *value;
		uint64_t count;
	};
	uint32_t size, hash;
};

/* Starts as all zeros. */
struct dbf_names {
	struct dbf_name *items;
	size_t count;
	uint32_t *slots;
	size_t nr_slots;
};

/* The pair's item, or NULL. It moves when another is added. */
struct dbf_name *dbf_names_find(const struct dbf_names *names, uint64_t number,
				const char *text, size_t size);
/* The same, adding it if it is new; NULL without memory. */
struct dbf_name *dbf_names_add(struct dbf_names *names, uint64_t number,
			       const char *text, size_t size);
void dbf_names_free(struct dbf_names *names);

#endif /* DBF_UTIL_NAMES_H */
