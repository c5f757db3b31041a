// SPDX-License-Identifier: GPL-2.0
/* Reserved memory, in which dbf's pages outlast a reset. */

#include "base/region.h"

static void *own;
static size_t half_size;

bool dbf_region_contains(const void *page)
{
	return (unsigned long)page - (unsigned long)own < half_size;
}
