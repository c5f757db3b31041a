/* SPDX-License-Identifier: GPL-2.0 */
/* Finding the memory that persist= names, and making sure that it is ours. */
#ifndef _DBF_RESERVED_H
#define _DBF_RESERVED_H

#include <linux/sizes.h>
#include <linux/types.h>

/* All of it is wiped, and written back from a timer. */
#define DBF_RESERVED_MAX SZ_256M

/* Whole pages. */
struct dbf_reserved {
	void *start;
	phys_addr_t address;
	size_t size;
	bool is_ram; /* it is System RAM, and so part of a dump */
};

const char *dbf_reserved_map(struct dbf_reserved *memory, const char *name);
void dbf_reserved_unmap(struct dbf_reserved *memory);

#endif /* _DBF_RESERVED_H */
