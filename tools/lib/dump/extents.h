/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A map from ranges of numbers to others, such as addresses to file offsets. */
#ifndef DBF_DUMP_EXTENTS_H
#define DBF_DUMP_EXTENTS_H

#include "util/buf.h"

/* No real address or offset is greater, and sums of a few cannot overflow. */
#define DUMP_NUMBER_MAX (UINT64_C(1) << 56)

struct dump_extent {
	uint64_t start, size, target;
};

/* Starts as all zeros. Add, then seal, then look up; in the end, free @items. */
struct dump_extents {
	struct dump_extent *items;
	size_t count;
	bool failed;
};

/* The numbers are at most DUMP_NUMBER_MAX. */
void dbf_dump_extents_add(struct dump_extents *map, uint64_t start,
			  uint64_t size, uint64_t target);

/*
 * Sorts the extents. Where they overlap, the one added last counts. False if
 * memory has run out, now or in adding.
 */
bool dbf_dump_extents_seal(struct dump_extents *map);

/* The extent that holds @number, or else the next one, or NULL. */
const struct dump_extent *dbf_dump_extents_from(const struct dump_extents *map,
						uint64_t number);

/* Returns how many numbers from @number on map to those from @target on. */
uint64_t dbf_dump_extents_map(const struct dump_extents *map, uint64_t number,
			      uint64_t *target);

#endif /* DBF_DUMP_EXTENTS_H */
