/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Decompressing one page of a kdump file. */
#ifndef DBF_DUMP_UNPACK_H
#define DBF_DUMP_UNPACK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/*
 * True if the @size bytes at @from unpack to exactly @page_size. @method is the
 * flag in the page's descriptor. If this build lacks that method, @lack is set
 * to a sentence that says so.
 */
bool dbf_dump_unpack(uint32_t method, const void *from, size_t size, void *page,
		     size_t page_size, const char **lack);

#endif /* DBF_DUMP_UNPACK_H */
