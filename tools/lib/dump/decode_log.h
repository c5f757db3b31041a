/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Putting a log together from those of its pages that have survived. */
#ifndef DBF_DUMP_DECODE_LOG_H
#define DBF_DUMP_DECODE_LOG_H

#include "lib/dump/ring.h"

struct dump_generation {
	struct dump_span tables, entries;
	uint64_t pages_per_ring;
	unsigned int nr_rings;
	bool has_pid, is_checked;
	/* That gave the two numbers; NULL if they were guessed. */
	const struct dump_page *table;
};

struct dump_log {
	/* The second is the target of a resize that was under way. */
	struct dump_generation generations[2];
	unsigned int nr_generations, nr_areas, buf_size;
	size_t page_size;
};

/*
 * Adds the log that @pages, all of one owner, belong to, if anything is left of
 * it. @log is filled in and must last as long as @source.
 */
int dbf_dump_log_add(struct dbf_source *source, struct dump_log *log,
		     struct dump_span pages,
		     const struct dump_dictionary *dictionary,
		     struct dbf_error *err);

/* Appends the entries of decoder->log, and frees the pages that held them. */
int dbf_dump_log_load(struct dbf_source *source, struct dump_decoder *decoder,
		      struct dbf_error *err);

#endif /* DBF_DUMP_DECODE_LOG_H */
