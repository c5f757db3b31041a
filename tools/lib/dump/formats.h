/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Telling the formats of dumps apart. */
#ifndef DBF_DUMP_FORMATS_H
#define DBF_DUMP_FORMATS_H

#include "lib/dump/dump.h"
#include "lib/dump/memory.h"

#define KDUMP_SIGNATURE "KDUMP   "

bool dbf_dump_is_split_kdump(const unsigned char *head, size_t size);

/*
 * Sets up the file and segments of @memory from its inputs, which are taken for
 * raw memory if they are nothing else.
 */
int dbf_dump_read_headers(struct dump_memory *memory);

/* The parts of that, one for each format. */
bool dbf_dump_is_core(const unsigned char *head, size_t size);
bool dbf_dump_is_xen(const unsigned char *head, size_t size);
int dbf_dump_read_elf(struct dump_memory *memory);
int dbf_dump_read_kdump(struct dump_memory *memory);
int dbf_dump_read_lime(struct dump_memory *memory);
int dbf_dump_read_standalone(struct dump_memory *memory);
int dbf_dump_read_xen(struct dump_memory *memory);

#endif /* DBF_DUMP_FORMATS_H */
