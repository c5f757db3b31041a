/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Where things lie in a compressed kdump file. In blocks of the page size, it
 * has a header, a second header, a bitmap of RAM and one of the pages in the
 * file; then a descriptor for each such page, and then their data.
 */
#ifndef DBF_DUMP_KDUMP_H
#define DBF_DUMP_KDUMP_H

#include "lib/dump/formats.h"

/* The header up to the end of its time stamp, with the kernel's uname in it. */
#define KDUMP_IDENTITY_SIZE 412

struct kdump_index {
	struct dump_file file;
	bool big_endian;
	size_t block_size;
	/* The second bitmap. */
	uint64_t bitmap_at, bitmap_size;
	uint64_t descriptors_at, nr_descriptors;
	/* Unless the dump was split, this is all of the bitmap. */
	uint64_t first_frame, end_frame;
	bool split, incomplete;
	/* The same in all parts of a split dump. */
	uint64_t nr_frames;
	unsigned char identity[KDUMP_IDENTITY_SIZE];
	uint64_t vmcoreinfo_at, vmcoreinfo_size;
	/* Of its first page, among those of all parts. */
	uint64_t first_number;
};

struct kdump_descriptor {
	uint64_t offset;
	uint32_t size, compression;
};

/* Reads the headers of index->file. */
int dbf_kdump_index_read(struct kdump_index *index, struct dbf_error *err);

/* Appends its pages to memory->file, with a segment for each run of frames. */
void dbf_kdump_add_frames(struct kdump_index *index,
			  struct dump_memory *memory);

/* False unless it is sound and its data is in the file. */
bool dbf_kdump_descriptor_read(struct kdump_index *index, uint64_t number,
			       struct kdump_descriptor *descriptor);

/* How many descriptors there are, judged by where the data starts. */
uint64_t dbf_kdump_count_descriptors(struct kdump_index *index);

/*
 * In unpack.c. True if the @size bytes at @from unpack to exactly @page_size.
 * @method is the flag in the page's descriptor. If this build lacks that method,
 * @lack is set to a sentence that says so.
 */
bool dbf_dump_unpack(uint32_t method, const void *from, size_t size, void *page,
		     size_t page_size, const char **lack);

#endif /* DBF_DUMP_KDUMP_H */
