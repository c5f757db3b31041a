/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A dump that holds memory uncompressed, in segments whose addresses it gives. */
#ifndef DBF_DUMP_SEGMENTS_H
#define DBF_DUMP_SEGMENTS_H

#include "lib/dump/memory.h"

struct dump_segments {
	struct dump_memory memory;
	/* From addresses to offsets, and back. */
	struct dump_extents offsets, addresses;
	/* The size that the file should have. */
	uint64_t end;
};

/* Calls @read_headers, which adds the segments, to open the memory in @file. */
struct dump_memory *dbf_dump_open_segments(
	struct dump_file *file,
	int (*read_headers)(struct dump_segments *, struct dbf_error *),
	struct dbf_error *err);

/* The numbers are below DUMP_NUMBER_MAX. */
int dbf_dump_segments_add(struct dump_segments *segments, uint64_t address,
			  uint64_t size, uint64_t offset,
			  struct dbf_error *err);

#endif /* DBF_DUMP_SEGMENTS_H */
