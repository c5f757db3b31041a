/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Turning one slot of the built-in s390dbf into a record. */
#ifndef DBF_DUMP_S390_ENTRY_H
#define DBF_DUMP_S390_ENTRY_H

#include "codec/message.h"
#include "lib/dump/s390/native.h"

/* The bytes of a slot before its data. */
#define S390_SLOT_HEADER 18
#define S390_STRING_SIZE 1024

struct s390_decoder {
	struct s390_native *native;
	struct dbf_log *log;
	unsigned int area;
	/* The views that the log has. */
	bool sprintf, hex_ascii;
	/* Of the log's slots. */
	uint64_t lost_formats, damaged;
	/* Whether the area has had an entry, and the slots that are missing before. */
	bool started;
	uint64_t blank;
	/* The physical addresses of all pages so far, which cannot repeat. */
	struct dbf_names seen;
	/* How many more pages the dump may have links to. */
	uint64_t budget;
	char format[S390_STRING_SIZE], string[S390_STRING_SIZE];
	char text[DBF_TEXT_MAX + sizeof(DBF_CUT_MARK)];
};

/* In microseconds; 0 if it is empty. */
static inline uint64_t s390_slot_time(const unsigned char *slot)
{
	return dbf_get64(slot, true) >> 4;
}

/* Appends the entry in @slot, which is not empty, to decoder->log, if it is sound. */
bool dbf_s390_add_entry(struct s390_decoder *decoder,
			const unsigned char *slot);

#endif /* DBF_DUMP_S390_ENTRY_H */
