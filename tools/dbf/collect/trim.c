// SPDX-License-Identifier: GPL-2.0-or-later
/* Keeping the store within its limits. */
#include "dbf/collect/steps.h"

#include <unistd.h>

#include "dbf/collect/summary.h"

#define SEPARATORS " =#,;()[]"

struct file {
	const char *path, *pattern;
	int64_t size;
};

/* The store's, by number. */
static struct file *files;
static size_t count;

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
	char *pattern = xstrdup("");
	struct summary summary;

	summary_of_file(&summary, path);
	for (const char *word = summary.cause; *word;) {
		size_t size = strcspn(word, SEPARATORS);

		if (size && !is_number(word, size))
			xappend(&pattern, "%.*s", (int)size, word);
		word += size ? size : 1;
	}
	return pattern;
}

/* A newest file that is too large by itself is not made room for. */
static int64_t excess_bytes(void)
{
	int64_t excess = -collection.max_bytes;

	for (size_t i = 0; i < count; i++)
		if (i + 1 < count || files[i].size <= collection.max_bytes)
			excess += files[i].size;
	return excess;
}

static size_t choose_victim(void)
{
	size_t most = 1, first = 0, second = 0;

	for (size_t i = 0; i < count; i++)
		if (!files[i].pattern)
			files[i].pattern = pattern_of(files[i].path);
	for (size_t i = 0; i < count; i++) {
		size_t repeats = 0, next = 0;

		if (i + 1 < count && files[i].size > collection.max_bytes)
			return i;
		for (size_t j = i; j < count; j++)
			if (!strcmp(files[i].pattern, files[j].pattern) &&
			    ++repeats == 2)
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
	    excess_bytes() > files[first].size)
		return second;
	return first;
}

int trim_store(void)
{
	strings_t paths;

	store_lock(collection.store);
	paths = store_files();
	for (size_t i = 0; i < paths.count; i++)
		*APPEND(files, count) =
			(struct file){ paths.at[i],
				       .size = file_size(paths.at[i]) };
	while ((int64_t)count > collection.max_files || excess_bytes() > 0) {
		size_t victim = choose_victim();

		if (unlink(files[victim].path) && errno != ENOENT)
			return cli_fail_errno("cannot remove",
					      files[victim].path);
		memmove(files + victim, files + victim + 1,
			(--count - victim) * sizeof(*files));
	}
	return 0;
}
