// SPDX-License-Identifier: GPL-2.0-or-later
/* From a record to text, by the rules in dbf_format.h. */

#include "codec/digits.h"
#include "codec/fields.h"

bool dbf_field_is_sound(struct dbf_description description)
{
	const struct dbf_field_record *field = description.field;
	uint64_t bytes;

	if (description.size < sizeof(*field))
		return false;
	if (!dbf_field_prints(field) && field->type != DBF_FIELD_IS_CASE)
		return true;
	bytes = DBF_FIELD_GET(field->size);
	if (DBF_FIELD_GET(field->offset) + bytes > DBF_MAX_BUF_SIZE)
		return false;
	if (field->type == DBF_FIELD_IS_TEXT ||
	    field->type == DBF_FIELD_IS_BYTES)
		return true;
	return bytes <= 8 && field->bits &&
	       (uint64_t)field->shift + field->bits <= 8 * bytes;
}

static const uint8_t *bytes_in(const struct dbf_field_record *field,
			       const void *record)
{
	return (const uint8_t *)record + DBF_FIELD_GET(field->offset);
}

uint64_t dbf_field_number(const struct dbf_field_record *field,
			  const void *record)
{
	uint64_t sign = (uint64_t)1 << (field->bits - 1);
	uint64_t number = dbf_codec_load(bytes_in(field, record),
					 DBF_FIELD_GET(field->size),
					 field->big_endian);

	number = number >> field->shift & (sign | (sign - 1));
	return field->type == DBF_FIELD_IS_SIGNED ? (number ^ sign) - sign :
						    number;
}

bool dbf_field_applies(struct dbf_field_cases *cases,
		       const struct dbf_field_record *field, const void *record,
		       size_t size)
{
	bool fits = DBF_FIELD_GET(field->offset) + DBF_FIELD_GET(field->size) <=
		    size;

	if (field->type == DBF_FIELD_IS_END_CASE)
		cases->is_excluded = false;
	else if (field->type == DBF_FIELD_IS_CASE &&
		 (cases->is_excluded || !cases->is_after_case))
		cases->is_excluded = !fits ||
				     dbf_field_number(field, record) !=
					     DBF_FIELD_GET(field->value);
	cases->is_after_case = field->type == DBF_FIELD_IS_CASE;
	return !cases->is_excluded && fits && dbf_field_prints(field);
}

bool dbf_field_next_pair(struct dbf_description description,
			 struct dbf_field_pair *pair)
{
	const char *start = (const char *)description.field;
	const char *last = pair->name ? pair->name : description.field->names;
	size_t at = (size_t)(last - start) + strlen(last) + 1;

	if (at + DBF_FIELD_PAIR_HEAD >= description.size)
		return false;
	pair->number = (uint32_t)dbf_codec_load(start + at, DBF_FIELD_PAIR_HEAD,
						false);
	pair->name = start + at + DBF_FIELD_PAIR_HEAD;
	return true;
}

const char *dbf_field_name_of(struct dbf_description description,
			      uint64_t number)
{
	struct dbf_field_pair pair = { 0 };

	while (dbf_field_next_pair(description, &pair))
		if (pair.number == number)
			return pair.name;
	return NULL;
}

static void put_flags(struct dbf_output *out,
		      struct dbf_description description, uint64_t bits)
{
	const char *bar = "", *name;
	unsigned int bit;

	if (!bits)
		dbf_output_text(out, "0");
	for (bit = 0; bit < 64; bit++) {
		name = bits >> bit & 1 ? dbf_field_name_of(description, bit) :
					 NULL;
		if (!name)
			continue;
		dbf_output_text(out, bar);
		dbf_output_text(out, name);
		bits &= ~((uint64_t)1 << bit);
		bar = "|";
	}
	if (bits) {
		dbf_output_text(out, bar);
		dbf_output_plain(out, 'x', bits);
	}
}

static void put_number(struct dbf_output *out,
		       struct dbf_description description, uint64_t number)
{
	uint8_t type = description.field->type;
	const char *name = NULL;

	if (type == DBF_FIELD_IS_BOOL)
		name = number ? "true" : "false";
	else if (type == DBF_FIELD_IS_ENUM)
		name = dbf_field_name_of(description, number);

	if (name)
		dbf_output_text(out, name);
	else if (type == DBF_FIELD_IS_FLAGS)
		put_flags(out, description, number);
	else if (type == DBF_FIELD_IS_SIGNED)
		dbf_output_plain(out, 'd', number);
	else
		dbf_output_plain(out, type == DBF_FIELD_IS_HEX ? 'x' : 'u',
				 number);
}

static void put_byte(struct dbf_output *out, uint8_t byte)
{
	char digits[2];

	dbf_put_hex(digits, byte, sizeof(digits));
	dbf_output_bytes(out, digits, sizeof(digits));
}

static void put_quoted(struct dbf_output *out, const uint8_t *at,
		       const uint8_t *end)
{
	dbf_output_text(out, "\"");
	for (; at != end && *at; at++) {
		if (*at < ' ' || *at > '~' || *at == '"' || *at == '\\') {
			dbf_output_text(out, "\\x");
			put_byte(out, *at);
		} else {
			dbf_output_bytes(out, at, 1);
		}
	}
	dbf_output_text(out, "\"");
}

void dbf_field_print(struct dbf_output *out, struct dbf_description description,
		     const void *record)
{
	const struct dbf_field_record *field = description.field;
	const uint8_t *at = bytes_in(field, record);
	const uint8_t *end = at + DBF_FIELD_GET(field->size);

	dbf_output_text(out, field->names);
	dbf_output_text(out, "=");
	if (field->type == DBF_FIELD_IS_TEXT)
		put_quoted(out, at, end);
	else if (field->type != DBF_FIELD_IS_BYTES)
		put_number(out, description, dbf_field_number(field, record));
	else
		for (; at != end; at++)
			put_byte(out, *at);
}
