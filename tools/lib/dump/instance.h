/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finding the pages of the load of dbf.ko that was running at the crash. */
#ifndef DBF_DUMP_LOAD_H
#define DBF_DUMP_LOAD_H

#include "lib/dump/memory.h"

/* What following the links from an anchor has found amiss. */
struct dump_walk {
	/* Some link leads nowhere, or some page makes no sense. */
	bool broken;
	/* If not, a log that the list leaves out was being made or removed. */
	bool list_broken;
	bool dictionary_broken;
};

struct dump_load {
	/* Sorted. */
	struct dump_span pages;
	/* NULL if it is lost. */
	const struct dump_page *anchor;
	/* Some time at which it was loaded, or 0. */
	uint64_t time;
	struct dump_walk walk;
};

/* In walk.c. Fetches what @anchor leads to, and marks it as linked. */
int dump_walk(struct dump_memory *memory, struct dump_pages *pages,
	      const struct dump_page *anchor, struct dump_walk *walk,
	      struct dbf_error *err);

/* Fills @pages and @load, and reports damage and the other loads. */
int dump_find_load(struct dump_memory *memory, struct dump_pages *pages,
		   struct dump_load *load, struct dbf_error *err);

#endif /* DBF_DUMP_LOAD_H */
