/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finding the instance of dbf.ko that was running at the crash. */
#ifndef DBF_DUMP_INSTANCE_H
#define DBF_DUMP_INSTANCE_H

#include "lib/dump/memory.h"

/* What following the links from an anchor has found amiss. */
struct dbf_dump_walk {
	/* Some link leads nowhere, or some page makes no sense. */
	bool broken;
	/* If not, a log that the list leaves out was being made or removed. */
	bool list_broken;
	bool dictionary_broken;
};

/* Whether an instance belongs to the kernel that was dumped. */
enum dump_boot {
	DUMP_EARLIER_BOOT,
	DUMP_UNKNOWN_BOOT,
	DUMP_THIS_BOOT,
};

struct dump_instance {
	/* Sorted. */
	struct dump_span pages;
	/* NULL if it is lost. */
	const struct dump_page *anchor;
	/* The last wall time at which it is known to have run, or 0. */
	uint64_t alive;
	/* As in its anchor. */
	uint32_t loads;
	enum dump_boot boot;
	struct dbf_dump_walk walk;
};

/* In walk.c. Fetches what @anchor leads to, and marks it as linked. */
struct dbf_dump_walk dbf_dump_walk(struct dump_memory *memory,
				   const struct dump_page *anchor);

/*
 * Fills memory->pages and @chosen, which has no pages if there is none to choose.
 * Reports its damage, and the other instances. Unless an instance is @expected,
 * only a page that the probe has found is a reason to scan.
 */
int dbf_dump_find_instance(struct dump_memory *memory, bool expected,
			   struct dump_instance *chosen);

#endif /* DBF_DUMP_INSTANCE_H */
