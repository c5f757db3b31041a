/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Telling the containers of dumps apart. */
#ifndef DBF_DUMP_CONTAINER_H
#define DBF_DUMP_CONTAINER_H

#include "lib/dump/memory.h"

/* Whether these first bytes say that a dump follows. */
bool dbf_dump_is_container(const unsigned char *head, size_t size);

/* The memory in @file, which is taken for raw memory if it is nothing else. */
struct dump_memory *dbf_dump_open_container(struct dump_file *file,
					    struct dbf_error *err);

#endif /* DBF_DUMP_CONTAINER_H */
