/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Turning one slot of the built-in s390dbf into a record. */
#ifndef DBF_DUMP_S390_ENTRY_H
#define DBF_DUMP_S390_ENTRY_H

#include "lib/dump/message.h"
#include "lib/dump/s390/native.h"

/* The bytes of a slot before its data. */
#define S390_SLOT_HEADER 18
#define S390_STRING_SIZE 1024

struct s390_decoder {
	struct s390_native *native;
	struct dbf_log *log;
	/* The views that the log has. */
	bool sprintf, hex_ascii;
	/* Of the log's entries. */
	uint64_t lost_formats;
	char format[S390_STRING_SIZE], string[S390_STRING_SIZE];
	struct dbf_message message;
};

bool dbf_s390_slot_is_empty(const unsigned char *slot);
bool dbf_s390_slot_is_sound(const unsigned char *slot);

/* Appends the entry in @slot, which is sound and not empty, to decoder->log. */
int dbf_s390_add_entry(struct s390_decoder *decoder, unsigned int area,
		       const unsigned char *slot, struct dbf_error *err);

#endif /* DBF_DUMP_S390_ENTRY_H */
