// SPDX-License-Identifier: GPL-2.0-or-later
/* A map from ranges of numbers to others, such as addresses to file offsets. */
#include "lib/dump/extents.h"

#include <stdlib.h>

#include "util/buf.h"

int dbf_dump_extents_add(struct dump_extents *map, uint64_t start,
			 uint64_t size, uint64_t target, struct dbf_error *err)
{
	if (size && !dbf_append(map->items, map->count, map->room,
				(struct dump_extent){ start, size, target }))
		return dbf_fail_memory(err);
	return 0;
}

/* The stretch from one start or end of an extent to the next. */
struct piece {
	uint64_t start;
	/* Leads to the first piece from here on that no extent has taken. */
	uint32_t next_free;
	/* The index of the extent that has taken it, plus 1. */
	uint32_t taker;
};

static int compare_pieces(const void *a, const void *b)
{
	return dump_order(((const struct piece *)a)->start,
			  ((const struct piece *)b)->start);
}

static uint32_t cut_into_pieces(const struct dump_extents *map,
				struct piece *pieces)
{
	uint32_t count = 0;

	for (size_t i = 0; i < map->count; i++) {
		pieces[2 * i].start = map->items[i].start;
		pieces[2 * i + 1].start =
			map->items[i].start + map->items[i].size;
	}
	qsort(pieces, 2 * map->count, sizeof(*pieces), compare_pieces);
	for (size_t i = 0; i < 2 * map->count; i++) {
		if (count && pieces[count - 1].start == pieces[i].start)
			continue;
		pieces[count] = (struct piece){ pieces[i].start, count, 0 };
		count++;
	}
	return count;
}

/* Shortens the paths that it follows, so that no piece is passed often. */
static uint32_t first_free(struct piece *pieces, uint32_t i)
{
	while (pieces[i].next_free != i) {
		pieces[i].next_free = pieces[pieces[i].next_free].next_free;
		i = pieces[i].next_free;
	}
	return i;
}

static void take_pieces(struct piece *pieces, uint32_t count,
			const struct dump_extent *extent, uint32_t taker)
{
	struct piece key = { .start = extent->start };
	const struct piece *first =
		bsearch(&key, pieces, count, sizeof(key), compare_pieces);
	uint32_t i = first_free(pieces, (uint32_t)(first - pieces));

	while (pieces[i].start < extent->start + extent->size) {
		pieces[i].taker = taker;
		pieces[i].next_free = i + 1;
		i = first_free(pieces, i);
	}
}

static bool is_sealed(const struct dump_extents *map)
{
	for (size_t i = 1; i < map->count; i++)
		if (map->items[i].start <
		    map->items[i - 1].start + map->items[i - 1].size)
			return false;
	return true;
}

int dbf_dump_extents_seal(struct dump_extents *map, struct dbf_error *err)
{
	struct dump_extents sealed = { 0 };
	struct piece *pieces = NULL;
	uint32_t count;
	int ret = 0;

	if (map->count < 2 || is_sealed(map))
		return 0;
	if (map->count < UINT32_MAX / 2)
		pieces = calloc(2 * map->count, sizeof(*pieces));
	if (!pieces)
		return dbf_fail_memory(err);
	count = cut_into_pieces(map, pieces);
	for (uint32_t i = (uint32_t)map->count; i; i--)
		take_pieces(pieces, count, &map->items[i - 1], i);

	for (uint32_t i = 0; i + 1 < count && !ret; i++) {
		const struct dump_extent *from;
		uint64_t start = pieces[i].start;

		if (!pieces[i].taker)
			continue;
		from = &map->items[pieces[i].taker - 1];
		ret = dbf_dump_extents_add(&sealed, start,
					   pieces[i + 1].start - start,
					   from->target + start - from->start,
					   err);
	}
	free(pieces);
	dbf_dump_extents_free(map);
	*map = sealed;
	return ret;
}

const struct dump_extent *dbf_dump_extents_from(const struct dump_extents *map,
						uint64_t number)
{
	size_t low = 0, high = map->count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (map->items[middle].start + map->items[middle].size > number)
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
	return extent->start + extent->size - number;
}

void dbf_dump_extents_free(struct dump_extents *map)
{
	free(map->items);
	*map = (struct dump_extents){ 0 };
}
