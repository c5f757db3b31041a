/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The physical memory of a crashed machine, whatever holds it. */
#ifndef DBF_DUMP_MEMORY_H
#define DBF_DUMP_MEMORY_H

#include "lib/dump/file.h"
#include "lib/dump/page.h"

/* Only @pages and @release may be used once the source is open. */
struct dump_memory {
	struct dbf_source *source;
	/* Several only for the parts of a split kdump file. */
	struct dbf_input **inputs;
	size_t nr_inputs;
	/* Holds the memory as it is, in segments; a kdump file reads unpacked. */
	struct dump_file file;
	struct dump_flaws flaws;
	/* The segments: from addresses to offsets in @file, and back. */
	struct dump_extents offsets, addresses;
	/* The size that @file should have. */
	uint64_t end;
	/* The file is as large as an address space, and empty between segments. */
	bool sparse;
	/* It has no segments, and nothing says that this is a dump at all. */
	bool raw;
	/* Then: the address less the offset, of the page that was last found. */
	uint64_t shift;
	bool has_usual_shift;
	/* Where a kdump file's bitmap does not fit it: the true size of @file. */
	uint64_t misplaced;
	/* It is that of the running kernel. */
	bool running;
	bool scanned;
	/* The address of the anchor page, if that is known. */
	uint64_t anchor;
	/* Of the kernel that was dumped, from its VMCOREINFO; else all 0. */
	char release[DBF_UTS_LEN];
	uint64_t uts_address;
	int64_t crash_seconds; /* only if it crashed into kdump */
	/* With a size, it is only the last boot's half of a reserved region. */
	struct {
		uint64_t address, size;
	} half;
	/* The genuine pages that have been found. */
	struct dump_pages pages;
	unsigned char buffer[DUMP_PAGE_MAX];
};

/* The numbers are below DUMP_NUMBER_MAX. */
void dbf_dump_add_segment(struct dump_memory *memory, uint64_t address,
			  uint64_t size, uint64_t offset);

/* VMCOREINFO lies in the @size bytes at @offset. */
void dbf_dump_read_vmcoreinfo(struct dump_memory *memory, uint64_t offset,
			      uint64_t size);

/* Returns how many of the bytes are there. */
size_t dbf_dump_read(struct dump_memory *memory, uint64_t address, void *to,
		     size_t size);

/* The page at @address, which is added if it is new; NULL unless it is genuine. */
struct dump_page *dbf_dump_fetch(struct dump_memory *memory, uint64_t address);

/* The first of its flaws other than truncation, or NULL. */
const char *dbf_dump_flaw(const struct dump_memory *memory);

/* In search.c. Both add to memory->pages: where an anchor may be, or from anywhere. */
void dbf_dump_probe(struct dump_memory *memory); /* not for a stream */
void dbf_dump_scan(struct dump_memory *memory);

/*
 * Where RAM starts, and the holes in it, are taken to be multiples of this; so
 * then is a page's "shift", its address less its offset.
 */
#define DUMP_RAM_ALIGN (UINT64_C(256) << 20)

static inline bool dump_fits_raw(uint64_t address, uint64_t offset)
{
	return address >= offset && (address - offset) % DUMP_RAM_ALIGN == 0;
}

/* In raw.c. */
size_t dbf_raw_read(struct dump_memory *memory, uint64_t address, void *to,
		    size_t size);

/* In half.c. Reports decay of memory->half, in which @page is one of dbf's. */
void dbf_dump_half_check(struct dump_memory *memory,
			 const struct dump_page *page);

#endif /* DBF_DUMP_MEMORY_H */
