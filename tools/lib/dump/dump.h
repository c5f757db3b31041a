/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Crash dumps as a source. */
#ifndef DBF_DUMP_H
#define DBF_DUMP_H

#include "lib/model/source.h"

/* A dump that says what it is, and any other binary file, as raw memory. */
extern const struct dbf_source_type dbf_dump_source;

/* Whether these first bytes say that a dump follows. */
bool dbf_dump_has_format(const unsigned char *head, size_t size);

/* Whether @in is a plain file with a page of dbf.ko where raw memory has its anchor. */
bool dbf_raw_has_anchor(struct dbf_input *in);

/*
 * For two inputs that are dumps or raw memory: is @next a further part of the
 * dump that @first starts?  Only their heads are looked at.
 */
bool dbf_dump_continues(struct dbf_input *first, struct dbf_input *next);

/* Takes over the @count inputs, also on failure. */
struct dbf_source *dbf_open_dump_parts(struct dbf_input **parts, size_t count,
				       const struct dbf_options *options,
				       struct dbf_error *err);

/*
 * Fills a new @source of the type dbf_dump_source. @describe sets up the file and
 * segments of the memory: from the @count @inputs, or as a debugger knows them.
 */
struct dump_memory;
void dbf_dump_open(struct dbf_source *source,
		   int (*describe)(struct dump_memory *memory),
		   struct dbf_input **inputs, size_t count);

#endif /* DBF_DUMP_H */
