/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Looking up texts and callers by id, in the pages that have survived. */
#ifndef DBF_DUMP_DICTIONARY_H
#define DBF_DUMP_DICTIONARY_H

#include "codec/message.h"
#include "lib/dump/page.h"
#include "lib/model/source.h"

/* A few callers and texts make most entries; so many are remembered. */
#define DUMP_RECENT 1024

struct dump_caller {
	uint32_t id, index; /* in the dictionary, and in the source */
	bool known, lost;
};

struct dump_dictionary {
	struct dbf_source *source;
	struct dump_span texts, callers;
	struct dump_text {
		uint32_t id;
		const char *bytes;
	} recent_texts[DUMP_RECENT];
	struct dump_caller recent_callers[DUMP_RECENT];
	unsigned int version, page_shift;
	struct dbf_message_origin origin;
};

/* @instance is not empty. The dictionary must not move afterwards. */
void dbf_dump_dictionary_init(struct dump_dictionary *dictionary,
			      struct dbf_source *source,
			      struct dump_span instance);

/* A text that may hold any bytes, and its @length; NULL if it is lost. */
const char *dbf_dump_dictionary_bytes(const struct dump_dictionary *dictionary,
				      uint32_t id, size_t *length);

const struct dump_caller *
dbf_dump_dictionary_caller(struct dump_dictionary *dictionary, uint32_t id);

#endif /* DBF_DUMP_DICTIONARY_H */
