/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Telling the formats of dumps apart. */
#ifndef DBF_DUMP_FORMATS_H
#define DBF_DUMP_FORMATS_H

#include "lib/dump/memory.h"

/* Whether these first bytes say that a dump follows. */
bool dbf_dump_has_format(const unsigned char *head, size_t size);

/* The memory in @file, which is taken for raw memory if it is nothing else. */
struct dump_memory *dbf_dump_open_format(struct dump_file *file,
					 struct dbf_error *err);

#endif /* DBF_DUMP_FORMATS_H */
