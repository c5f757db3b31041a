/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Crash dumps as a source. */
#ifndef DBF_DUMP_H
#define DBF_DUMP_H

#include "lib/dump/extents.h"
#include "lib/model/source.h"

/* A dump that says what it is, and any other binary file, as raw memory. */
extern const struct dbf_source_type dbf_dump_source, dbf_raw_source;

/* Whether @in is a plain file with a page of dbf.ko where raw memory has its anchor. */
bool dbf_raw_has_anchor(const struct dbf_input *in);

/*
 * For two inputs that are dumps or raw memory: is @next a further part of the
 * dump that @first starts? Both are only peeked at.
 */
bool dbf_dump_continues(struct dbf_input *first, struct dbf_input *next);

/* Takes over the @count inputs, also on failure. */
struct dbf_source *dbf_open_dump_parts(struct dbf_input **parts, size_t count,
				       const struct dbf_options *options,
				       struct dbf_error *err);

/* Physical memory that another program reads, such as a debugger. */
struct dbf_foreign_memory {
	/* Reads within one page of 4 KiB; false if that page is not there. */
	bool (*read)(uint64_t address, void *to, size_t size);
	/* Where RAM is; sealed. */
	struct dump_extents ram;
	/* The address of the anchor page, or 0 to have it looked for. */
	uint64_t anchor;
};

/* @from is used only during the call. */
struct dbf_source *dbf_open_foreign(const char *name,
				    const struct dbf_foreign_memory *from,
				    const struct dbf_options *options,
				    struct dbf_error *err);

/* For the constructors above: reads the logs out of @memory, and frees it. */
struct dump_memory;
int dbf_dump_read_logs(struct dump_memory *memory, struct dbf_error *err);

#endif /* DBF_DUMP_H */
