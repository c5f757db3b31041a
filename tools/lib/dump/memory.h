/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The physical memory of a crashed machine, whatever holds it. */
#ifndef DBF_DUMP_MEMORY_H
#define DBF_DUMP_MEMORY_H

#include "lib/dump/file.h"
#include "lib/dump/page.h"

#define DUMP_SCANNING "scanning for logs"

struct dump_memory;

/* @probe and @scan add the genuine pages that they find to @pages. */
struct dump_memory_ops {
	/* Reads from the start of a header; returns how many bytes are there. */
	size_t (*read)(struct dump_memory *memory, uint64_t address, void *to,
		       size_t size);
	/* Looks where an anchor may be. */
	int (*probe)(struct dump_memory *memory, struct dump_pages *pages,
		     struct dbf_error *err);
	/* Looks everywhere. */
	int (*scan)(struct dump_memory *memory, struct dump_pages *pages,
		    struct dbf_error *err);
	/* Optional. */
	void (*release)(struct dump_memory *memory);
};

struct dump_memory {
	const struct dump_memory_ops *ops;
	struct dbf_source *source;
	/* None where another program reads the memory; several if it is split. */
	struct dump_file *file;
	size_t nr_files;
	/* For dbf_info.kind. */
	const char *kind;
	/* Of the kernel that was dumped, from its VMCOREINFO; else all 0. */
	char release[DBF_UTS_LEN];
	uint64_t uts_address;
	int64_t crash_seconds; /* only if it crashed into kdump */
	/* Nothing says that this is a dump at all, or where its memory is. */
	bool unrecognised;
	/* Its addresses are known to be wrong, and only the pages know theirs. */
	bool misplaced;
	/* It is that of the running kernel. */
	bool running;
	bool scanned;
	/* With a size, it is only the last boot's half of a reserved region. */
	struct {
		uint64_t address, size;
	} half;
	/* Why pages that are there cannot be decoded, and the way out. */
	const char *undecodable;
	/* The same for pages that are in a file that was not given. */
	const char *incomplete;
	unsigned char buffer[DUMP_PAGE_MAX];
};

/* Allocates @size zeroed bytes, of which the &struct dump_memory is the start. */
struct dump_memory *dbf_dump_memory_new(struct dbf_source *source,
					struct dump_file *file,
					const struct dump_memory_ops *ops,
					size_t size, struct dbf_error *err);
void dbf_dump_memory_free(struct dump_memory *memory);

/*
 * Adds the page at @address to @pages if it is a genuine one. The first read is
 * of @ahead bytes: a header to probe, or the size that the page should have.
 */
int dbf_dump_memory_fetch(struct dump_memory *memory, uint64_t address,
			  size_t ahead, struct dump_pages *pages,
			  struct dbf_error *err);

/* Does so at every multiple of @step in @ranges, which count in @unit bytes. */
int dbf_dump_memory_visit(struct dump_memory *memory,
			  const struct dump_extents *ranges, uint64_t unit,
			  uint64_t step, struct dump_pages *pages,
			  struct dbf_error *err);

bool dbf_dump_memory_is_truncated(const struct dump_memory *memory);

/* Whether all that was dumped can be read, at its address. */
bool dbf_dump_memory_is_whole(const struct dump_memory *memory);

/* Why a read of one of its files has failed, or NULL. */
const char *dbf_dump_memory_error(const struct dump_memory *memory);

/* VMCOREINFO lies in the @size bytes at @offset. */
void dbf_dump_memory_read_vmcoreinfo(struct dump_memory *memory,
				     uint64_t offset, uint64_t size);

bool dbf_dump_is_elf(const unsigned char *head, size_t size);
bool dbf_dump_is_s390_elf(const unsigned char *head, size_t size);
bool dbf_dump_is_kdump(const unsigned char *head, size_t size);
bool dbf_dump_is_split_kdump(const unsigned char *head, size_t size);
bool dbf_dump_is_lime(const unsigned char *head, size_t size);
bool dbf_dump_is_xen(const unsigned char *head, size_t size);
bool dbf_dump_is_standalone(const unsigned char *head, size_t size);
struct dump_memory *dbf_dump_open_elf(struct dump_file *file,
				      struct dbf_error *err);
struct dump_memory *dbf_dump_open_kdump(struct dump_file *files, size_t count,
					struct dbf_error *err);
struct dump_memory *dbf_dump_open_standalone(struct dump_file *file,
					     struct dbf_error *err);
struct dump_memory *dbf_dump_open_lime(struct dump_file *file,
				       struct dbf_error *err);
struct dump_memory *dbf_dump_open_xen(struct dump_file *file,
				      struct dbf_error *err);
struct dump_memory *dbf_dump_open_raw(struct dump_file *file,
				      struct dbf_error *err);

#endif /* DBF_DUMP_MEMORY_H */
