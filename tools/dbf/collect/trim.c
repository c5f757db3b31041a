// SPDX-License-Identifier: GPL-2.0-or-later
/* Keeping the store within its limits. */
#include "dbf/collect/steps.h"

#include <string.h>

#include "dbf/collect/summary.h"

#define SEPARATORS " =#,;()[]"

/* Sectors, tags and pids differ between repeats. "nvme0" and "2-1:" count. */
static bool is_number(const char *word, size_t size)
{
	size_t at = *word == '-';

	if (word[size - 1] == ':' || word[size - 1] == '.')
		size--;
	if (!strncmp(word + at, "0x", 2))
		at += 2;
	return strspn(word + at, "0123456789abcdefABCDEF") + at >= size &&
	       strcspn(word, "0123456789") < size;
}

/* What all repeats of the file's cause have in common. */
static char *pattern_of(const char *path)
{
	struct summary summary;
	char *pattern, *to;

	summary_of_file(&summary, path, NULL);
	pattern = to = xcalloc(strlen(summary.cause) + 1, 1);
	for (const char *word = summary.cause; *word;) {
		size_t size = strcspn(word, SEPARATORS);

		if (size && !is_number(word, size))
			to = (char *)memcpy(to, word, size) + size;
		word += size ? size : 1;
	}
	summary_free(&summary);
	return pattern;
}

/* A newest file that is too large by itself is not made room for. */
static int64_t excess_bytes(const struct store *store,
			    const struct trim_limits *limits)
{
	int64_t excess = -(int64_t)limits->bytes;

	for (size_t i = 0; i < store->files.count; i++)
		if (i + 1 < store->files.count ||
		    store->files.at[i].size <= (int64_t)limits->bytes)
			excess += store->files.at[i].size;
	return excess;
}

static bool fits(const struct store *store, const struct trim_limits *limits)
{
	return store->files.count <= limits->files &&
	       excess_bytes(store, limits) <= 0;
}

static size_t choose_victim(const struct store *store, char *const *patterns,
			    const struct trim_limits *limits)
{
	const struct store_file *files = store->files.at;
	size_t count = store->files.count, most = 1, first = 0, second = 0;

	for (size_t i = 0; i < count; i++) {
		size_t repeats = 0, next = 0;

		if (i + 1 < count && files[i].size > (int64_t)limits->bytes)
			return i;
		for (size_t j = i; j < count; j++)
			if (!strcmp(patterns[i], patterns[j]) && ++repeats == 2)
				next = j;
		if (repeats > most) {
			most = repeats;
			first = i;
			second = next;
		}
	}
	/* The first and the latest of a cause stay longest. */
	if (most > 2)
		return second;
	/* The later of two goes if it could stay only at another's expense. */
	if (most == 2 && files[second].size > files[first].size &&
	    excess_bytes(store, limits) > files[first].size)
		return second;
	return first;
}

int trim_store(struct store *store, const struct trim_limits *limits,
	       struct dbf_error *err)
{
	size_t count = store->files.count;
	char **patterns;
	int ret = 0;

	if (fits(store, limits))
		return 0;
	patterns = xcalloc(count, sizeof(*patterns));
	for (size_t i = 0; i < count; i++)
		patterns[i] = pattern_of(store->files.at[i].path);
	while (!ret && !fits(store, limits)) {
		size_t victim = choose_victim(store, patterns, limits);
		char *pattern = patterns[victim];

		/* Behind the others, to be freed with them. */
		memmove(patterns + victim, patterns + victim + 1,
			(count - 1 - victim) * sizeof(*patterns));
		patterns[count - 1] = pattern;
		ret = store_remove(store, victim, err);
	}
	while (count--)
		free(patterns[count]);
	free(patterns);
	return ret;
}
