/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Decoding a log's records by the description of their fields. */
#ifndef DBF_FIELDS_H
#define DBF_FIELDS_H

#include "codec/fields.h"
#include "lib/model/source.h"

/* A field of the record that was decoded last. */
struct dbf_decoded_field {
	struct dbf_value value;
	const struct dbf_name *description;
	size_t text_at; /* where the value's text starts in @texts */
};

/* Starts as all zeros. */
struct dbf_decoder {
	struct dbf_decoded_field fields[DBF_MAX_FIELDS];
	const struct dbf_value *values[DBF_MAX_FIELDS + 1];
	size_t count;
	struct dbf_buf line, texts;
};

/*
 * If @record is one that its log describes, set its @fields and @text, which
 * last until the next call. Returns false without memory.
 */
bool dbf_decode(struct dbf_decoder *decoder, struct dbf_record *record);
void dbf_decoder_free(struct dbf_decoder *decoder);

/* A description is an item of a log's @fields. */
static inline const struct dbf_field_record *
dbf_field_of(const struct dbf_name *description)
{
	return (const struct dbf_field_record *)description->text;
}

/* The value of an enum's name, or the mask of a flag's; false if it has none. */
bool dbf_field_lookup(const struct dbf_name *description, const char *name,
		      size_t size, uint64_t *number);

#endif /* DBF_FIELDS_H */
