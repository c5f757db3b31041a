/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Decoding a record by the descriptions of its fields. */
#ifndef _DBF_CODEC_FIELDS_H
#define _DBF_CODEC_FIELDS_H

#include <uapi/dbf_format.h>

#include "codec/output.h"

#define DBF_FIELD_GET(member) dbf_codec_load(member, sizeof(member), false)
#define DBF_FIELD_PAIR_HEAD 4 /* the number before each of an enum's names */

/* A description has @size bytes, and a NUL behind them. */
struct dbf_description {
	const struct dbf_field_record *field;
	size_t size;
};

/* A named value of an enum, or a named bit. Starts as zeros. */
struct dbf_field_pair {
	uint32_t number;
	const char *name;
};

/* How far the cases of one record have got. Starts as zeros. */
struct dbf_field_cases {
	bool is_excluded, is_after_case;
};

/* Whether it has a name and a value: it is no case, nor of a later release. */
static inline bool dbf_field_prints(const struct dbf_field_record *field)
{
	return field->type >= DBF_FIELD_IS_UNSIGNED &&
	       field->type <= DBF_FIELD_IS_BYTES;
}

/* All other calls take only descriptions that have passed this. */
bool dbf_field_is_sound(struct dbf_description description);

/* Call it for each field in turn: whether it prints, for this record. */
bool dbf_field_applies(struct dbf_field_cases *cases,
		       const struct dbf_field_record *field, const void *record,
		       size_t size);

bool dbf_field_next_pair(struct dbf_description description,
			 struct dbf_field_pair *pair);
/* Of an enum's value or a flag's bit, or NULL. */
const char *dbf_field_name_of(struct dbf_description description,
			      uint64_t number);
/* With its sign extended, if it has one. */
uint64_t dbf_field_number(const struct dbf_field_record *field,
			  const void *record);

/* Prints "name=value". */
void dbf_field_print(struct dbf_output *out, struct dbf_description description,
		     const void *record);

#endif /* _DBF_CODEC_FIELDS_H */
