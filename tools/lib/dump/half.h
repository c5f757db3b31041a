/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a reset has done to the last boot's half of a reserved region. */
#ifndef DBF_DUMP_HALF_H
#define DBF_DUMP_HALF_H

#include "lib/dump/memory.h"

/* Reports decay of memory->half, in which @page is one of dbf's. */
void dbf_dump_half_check(struct dump_memory *memory,
			 const struct dump_page *page);

#endif /* DBF_DUMP_HALF_H */
