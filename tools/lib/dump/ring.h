/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Turning the slots of one ring into entries and gaps. */
#ifndef DBF_DUMP_RING_H
#define DBF_DUMP_RING_H

#include "lib/dump/anchor.h"
#include "lib/dump/dictionary.h"

/* The pages of a log between two resizes, and their shape. */
struct dump_generation {
	/* Those that have survived. */
	struct dump_span tables, entries;
	uint64_t pages_per_ring;
	size_t page_size;
	unsigned int nr_areas, nr_rings, buf_size;
	bool has_pid, is_checked;
	/* That gave the rings and their pages; NULL if those were guessed. */
	const struct dump_page *table;
	/* It is the target of a resize, so that only the heads of its rings count. */
	bool resizing;
};

static inline bool dump_table_fits(const struct dump_generation *generation,
				   const struct dump_page *page)
{
	return page && page->is_sound &&
	       page->table->nr_areas == generation->nr_areas;
}

/* What the rings of a log add up to. */
struct dump_tally {
	uint64_t written, overwritten;
	/* In slots. */
	uint64_t unfinished, damaged;
	/* In entries. */
	uint64_t lost_texts, lost_callers;
	/* In rings. */
	uint64_t lost_counters, lost_heads;
};

struct dump_decoder {
	struct dump_dictionary dictionary;
	struct dump_clock clock;
	struct dbf_log *log;
	/* That of @log, or one that takes its records to be merged later. */
	struct dbf_store *store;
	struct dump_tally tally;
	/* The data of a split entry. */
	struct dbf_buf data;
	char text[DBF_TEXT_MAX + sizeof(DBF_CUT_MARK)];
};

/* Appends that ring to decoder->log, and frees the pages that held it. */
void dbf_dump_ring_decode(struct dump_decoder *decoder,
			  const struct dump_generation *shape,
			  unsigned int area, unsigned int number);

#endif /* DBF_DUMP_RING_H */
