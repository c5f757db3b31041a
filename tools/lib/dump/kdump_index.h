/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Where things lie in a compressed kdump file. In blocks of the page size, it
 * has a header, a second header, a bitmap of RAM and one of the pages in the
 * file; then a descriptor for each such page, and then their data.
 */
#ifndef DBF_DUMP_KDUMP_INDEX_H
#define DBF_DUMP_KDUMP_INDEX_H

#include "lib/dump/memory.h"

#define KDUMP_DESCRIPTOR_SIZE 24
#define KDUMP_HEADER_SIZE 464

struct kdump_index {
	struct dump_file *file;
	bool big_endian;
	size_t block_size;
	/* The second bitmap. */
	uint64_t bitmap_at, bitmap_size;
	uint64_t descriptors_at, nr_descriptors;
	/* Unless the dump was split, this is all of the bitmap. */
	uint64_t first_frame, end_frame;
	bool split;
	uint64_t vmcoreinfo_at, vmcoreinfo_size;
	/* From page frames to the numbers of their descriptors. */
	struct dump_extents frames;
};

struct kdump_descriptor {
	uint64_t offset;
	uint32_t size, compression;
};

int kdump_index_read(struct kdump_index *index, struct dump_file *file,
		     struct dbf_error *err);

/* False unless it is sound and its data is in the file. */
bool kdump_descriptor_read(const struct kdump_index *index, uint64_t number,
			   struct kdump_descriptor *descriptor);

/* How many descriptors there are, judged by where the data starts. */
uint64_t kdump_count_descriptors(const struct kdump_index *index);

/* Writes the headers of a file with the same index, and nothing more in them. */
int kdump_write_headers(const struct kdump_index *index, int fd);

#endif /* DBF_DUMP_KDUMP_INDEX_H */
