/* SPDX-License-Identifier: GPL-2.0 */
/* Reserved memory, in which dbf's pages outlast a reset. */
#ifndef _DBF_REGION_H
#define _DBF_REGION_H

#include <linux/types.h>

struct dbf_half {
	void *start; /* NULL if there is no such half */
	phys_addr_t address;
	size_t size;
};

struct dbf_region {
	struct dbf_half own, previous;
	u32 loads; /* for the anchor */
	const char *problem; /* why persist= was refused, or NULL */
};

/* All zero without persist=. */
extern struct dbf_region dbf_region;

void dbf_region_init(void);
void dbf_region_exit(void);

unsigned long dbf_region_room(void);
void *dbf_region_alloc(bool is_essential);
void dbf_region_free(void *page);

/* Any context, unless it @may_sleep. */
void dbf_region_write_back(bool may_sleep);

static inline bool dbf_region_contains(const void *page)
{
	return (unsigned long)page - (unsigned long)dbf_region.own.start <
	       dbf_region.own.size;
}

#endif /* _DBF_REGION_H */
