/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finding pages without a link to them. Both add to memory->pages. */
#ifndef DBF_DUMP_SEARCH_H
#define DBF_DUMP_SEARCH_H

#include "lib/dump/memory.h"

/* Looks where an anchor may be. Not for a stream. */
void dbf_dump_probe(struct dump_memory *memory);

/* Looks everywhere, in one pass. */
void dbf_dump_scan(struct dump_memory *memory);

#endif /* DBF_DUMP_SEARCH_H */
