// SPDX-License-Identifier: GPL-2.0-or-later
/* A map from ranges of numbers to others, such as addresses to file offsets. */
#include "lib/dump/extents.h"

#include <stdlib.h>

static uint64_t end_of(const struct dump_extent *extent)
{
	return extent->start + extent->size;
}

void dbf_dump_extents_add(struct dump_extents *map, uint64_t start,
			  uint64_t size, uint64_t target)
{
	struct dump_extent *last = map->count ? &map->items[map->count - 1] :
						NULL;

	if (last && end_of(last) == start &&
	    last->target + last->size == target)
		last->size += size;
	else if (size &&
		 !dbf_append(map->items, map->count,
			     (struct dump_extent){ start, size, target }))
		map->failed = true;
}

/* Adds what @from, which is sealed, has between @start and @end. */
static void copy(struct dump_extents *to, const struct dump_extents *from,
		 uint64_t start, uint64_t end)
{
	const struct dump_extent *extent;

	while (start < end && (extent = dbf_dump_extents_from(from, start)) &&
	       extent->start < end) {
		uint64_t first = dbf_max(start, extent->start);

		start = dbf_min(end, end_of(extent));
		dbf_dump_extents_add(to, first, start - first,
				     extent->target + first - extent->start);
	}
}

/* A merge sort, in which the later half covers the earlier. */
static struct dump_extents sort(const struct dump_extent *items, size_t count)
{
	struct dump_extents map = { 0 }, below, above;
	uint64_t at = 0;

	if (count == 1) {
		dbf_dump_extents_add(&map, items->start, items->size,
				     items->target);
		return map;
	}
	below = sort(items, count / 2);
	above = sort(items + count / 2, count - count / 2);
	for (size_t i = 0; i < above.count; i++) {
		const struct dump_extent *extent = &above.items[i];

		copy(&map, &below, at, extent->start);
		dbf_dump_extents_add(&map, extent->start, extent->size,
				     extent->target);
		at = end_of(extent);
	}
	copy(&map, &below, at, UINT64_MAX);
	map.failed |= below.failed || above.failed;
	free(below.items);
	free(above.items);
	return map;
}

bool dbf_dump_extents_seal(struct dump_extents *map)
{
	struct dump_extent *items = map->items;

	for (size_t i = 1; i < map->count && !map->failed; i++) {
		if (items[i].start < end_of(&items[i - 1])) {
			*map = sort(items, map->count);
			free(items);
			break;
		}
	}
	return !map->failed;
}

const struct dump_extent *dbf_dump_extents_from(const struct dump_extents *map,
						uint64_t number)
{
	size_t low = 0, high = map->count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (end_of(&map->items[middle]) > number)
			high = middle;
		else
			low = middle + 1;
	}
	return low < map->count ? &map->items[low] : NULL;
}

uint64_t dbf_dump_extents_map(const struct dump_extents *map, uint64_t number,
			      uint64_t *target)
{
	const struct dump_extent *extent = dbf_dump_extents_from(map, number);

	if (!extent || extent->start > number)
		return 0;
	*target = extent->target + number - extent->start;
	return end_of(extent) - number;
}
