/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Turning the slots of one ring into entries and gaps. */
#ifndef DBF_DUMP_RING_H
#define DBF_DUMP_RING_H

#include "lib/dump/anchor.h"
#include "lib/dump/dictionary.h"

/* One ring in one generation of its log. */
struct dump_ring {
	/* The entry pages that have survived. */
	struct dump_span pages;
	uint64_t nr_pages;
	size_t page_size;
	unsigned int area, buf_size;
	bool has_pid, is_checked;
	struct dbf_ring_counters counters;
	bool has_counters;
	/* It is the target of a resize, so that only its head counts. */
	bool resizing;
};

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

/* A caller of the dictionary that has been looked up. */
struct dump_caller {
	uint32_t id, index; /* in the dictionary, and in the source */
	bool known, lost;
};

struct dump_decoder {
	const struct dump_dictionary *dictionary;
	struct dump_clock clock;
	/* The memory has been through a reset. */
	bool after_reset;
	struct dump_caller callers[DUMP_RECENT];
	struct dbf_log *log;
	/* If set, it takes the records in place of @log, to be merged later. */
	struct dbf_store *store;
	struct dump_tally tally;
	/* The data of a split entry. */
	struct dbf_buf data;
	struct dbf_message message;
};

/* Appends the ring to decoder->log. */
int dbf_dump_ring_decode(struct dump_decoder *decoder,
			 const struct dump_ring *shape, struct dbf_error *err);

#endif /* DBF_DUMP_RING_H */
