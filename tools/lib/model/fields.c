// SPDX-License-Identifier: GPL-2.0-or-later
/* Decoding records by field; dbf_format.h has the rules. */
#include "lib/model/fields.h"

#include <inttypes.h>

#include "lib/model/render.h"

#define PAIR_HEAD 4

/* A named value of an enum, or a named bit. */
struct pair {
	uint32_t number;
	const char *name;
};

static uint64_t load(const void *data, size_t size, bool big_endian)
{
	const unsigned char *bytes = data;
	uint64_t number = 0;

	for (size_t i = 0; i < size; i++)
		number = number << 8 | bytes[big_endian ? i : size - 1 - i];
	return number;
}

#define LOAD(member) load(member, sizeof(member), false)

/* Start with a @pair of zeros. A description is followed by a NUL. */
static bool next_pair(const struct dbf_name *description, struct pair *pair)
{
	const char *last = pair->name ? pair->name :
					dbf_field_of(description)->names;
	size_t at = (size_t)(last - description->text) + strlen(last) + 1;

	if (at + PAIR_HEAD >= description->size)
		return false;
	pair->number = (uint32_t)load(description->text + at, PAIR_HEAD, false);
	pair->name = description->text + at + PAIR_HEAD;
	return true;
}

static const char *name_of(const struct dbf_name *description, uint64_t number)
{
	struct pair pair = { 0 };

	while (next_pair(description, &pair))
		if (pair.number == number)
			return pair.name;
	return NULL;
}

bool dbf_field_lookup(const struct dbf_name *description, const char *name,
		      size_t size, uint64_t *number)
{
	bool flags = dbf_field_of(description)->type == DBF_FIELD_IS_FLAGS;
	struct pair pair = { 0 };

	while (next_pair(description, &pair)) {
		if (strncmp(pair.name, name, size) != 0 || pair.name[size] ||
		    (flags && pair.number >= 64))
			continue;
		*number = flags ? UINT64_C(1) << pair.number : pair.number;
		return true;
	}
	return false;
}

static bool is_sound(const struct dbf_field_record *field, size_t size)
{
	uint64_t bytes;

	if (size < sizeof(*field))
		return false;
	if (!dbf_field_prints(field) && field->type != DBF_FIELD_IS_CASE)
		return true;
	bytes = LOAD(field->size);
	if (LOAD(field->offset) + bytes > DBF_MAX_BUF_SIZE)
		return false;
	if (field->type == DBF_FIELD_IS_TEXT ||
	    field->type == DBF_FIELD_IS_BYTES)
		return true;
	return bytes <= 8 && field->bits &&
	       (uint64_t)field->shift + field->bits <= 8 * bytes;
}

int dbf_log_add_field(struct dbf_log *log, const void *record, size_t size,
		      struct dbf_error *err)
{
	struct dbf_log_state *state = dbf_log_state(log);
	struct dbf_names *fields = &state->fields;

	if (state->bad_fields)
		return 0;
	if (fields->count == DBF_MAX_FIELDS || !is_sound(record, size)) {
		dbf_log_lose_fields(log);
		return 0;
	}
	if (dbf_names_add(fields, fields->count, record, size) < 0)
		return dbf_fail_memory(err);
	return 0;
}

/* Without one of its cases, the rest of a description would mislead. */
void dbf_log_lose_fields(struct dbf_log *log)
{
	struct dbf_log_state *state = dbf_log_state(log);

	if (!state->bad_fields)
		dbf_damage(
			state->source,
			"%s: the description of its fields is damaged, so its records are shown as hex",
			log->name);
	state->bad_fields = true;
	dbf_names_free(&state->fields);
}

static uint64_t number_in(const struct dbf_field_record *field,
			  const char *data)
{
	uint64_t number = load(data + LOAD(field->offset), LOAD(field->size),
			       field->big_endian);
	uint64_t sign = UINT64_C(1) << (field->bits - 1);

	number = number >> field->shift & (sign | (sign - 1));
	return field->type == DBF_FIELD_IS_SIGNED ? (number ^ sign) - sign :
						    number;
}

static void add_flags(struct dbf_buf *buf, const struct dbf_name *description,
		      uint64_t bits)
{
	const char *bar = "";

	for (unsigned int bit = 0; bit < 64; bit++) {
		const char *name = bits >> bit & 1 ? name_of(description, bit) :
						     NULL;

		if (!name)
			continue;
		dbf_buf_printf(buf, "%s%s", bar, name);
		bits &= ~(UINT64_C(1) << bit);
		bar = "|";
	}
	if (bits || !*bar)
		dbf_buf_printf(buf, "%s%#" PRIx64, bar, bits);
}

static enum dbf_value_kind
add_number(struct dbf_buf *buf, const struct dbf_name *description, uint64_t n)
{
	const char *name;

	switch (dbf_field_of(description)->type) {
	case DBF_FIELD_IS_SIGNED:
		dbf_buf_printf(buf, "%" PRId64, (int64_t)n);
		return DBF_VALUE_SIGNED;
	case DBF_FIELD_IS_HEX:
		dbf_buf_printf(buf, "0x%" PRIx64, n);
		return DBF_VALUE_UNSIGNED;
	case DBF_FIELD_IS_BOOL:
		dbf_buf_printf(buf, "%s", n ? "true" : "false");
		return DBF_VALUE_BOOL;
	case DBF_FIELD_IS_FLAGS:
		add_flags(buf, description, n);
		return DBF_VALUE_NAMED;
	case DBF_FIELD_IS_ENUM:
		name = name_of(description, n);
		if (!name)
			break;
		dbf_buf_printf(buf, "%s", name);
		return DBF_VALUE_NAMED;
	default:
		break;
	}
	dbf_buf_printf(buf, "%" PRIu64, n);
	return DBF_VALUE_UNSIGNED;
}

static void add_value(struct dbf_decoder *decoder,
		      const struct dbf_name *description, const char *data)
{
	const struct dbf_field_record *field = dbf_field_of(description);
	const char *bytes = data + LOAD(field->offset);
	size_t size = LOAD(field->size), at = decoder->texts.size;
	struct dbf_value value = { .name = field->names };

	if (field->type == DBF_FIELD_IS_TEXT) {
		value.kind = DBF_VALUE_TEXT;
		dbf_buf_add(&decoder->texts, bytes, strnlen(bytes, size));
	} else if (field->type == DBF_FIELD_IS_BYTES) {
		value.kind = DBF_VALUE_BYTES;
		dbf_add_hex(&decoder->texts, bytes, size);
	} else {
		value.number = number_in(field, data);
		if (field->type == DBF_FIELD_IS_BOOL)
			value.number = value.number != 0;
		value.kind =
			add_number(&decoder->texts, description, value.number);
	}
	dbf_buf_add(&decoder->texts, "", 1);
	decoder->fields[decoder->count++] =
		(struct dbf_decoded_field){ value, description, at };
}

static void add_values(struct dbf_decoder *decoder,
		       const struct dbf_names *descriptions,
		       const struct dbf_record *record)
{
	bool applies = true, after_case = false;

	for (size_t i = 0; i < descriptions->count; i++) {
		const struct dbf_name *description = &descriptions->items[i];
		const struct dbf_field_record *field =
			dbf_field_of(description);
		bool fits = LOAD(field->offset) + LOAD(field->size) <=
			    record->size;

		if (field->type == DBF_FIELD_IS_CASE)
			applies = (after_case && applies) ||
				  (fits && number_in(field, record->data) ==
						   LOAD(field->value));
		else if (field->type == DBF_FIELD_IS_END_CASE)
			applies = true;
		else if (applies && fits && dbf_field_prints(field))
			add_value(decoder, description, record->data);
		after_case = field->type == DBF_FIELD_IS_CASE;
	}
}

static void add_quoted(struct dbf_buf *buf, const char *text)
{
	dbf_buf_add(buf, "\"", 1);
	for (; *text; text++) {
		if (*text < ' ' || *text > '~' || *text == '"' || *text == '\\')
			dbf_buf_printf(buf, "\\x%02x", (unsigned char)*text);
		else
			dbf_buf_add(buf, text, 1);
	}
	dbf_buf_add(buf, "\"", 1);
}

bool dbf_decode(struct dbf_decoder *decoder, struct dbf_record *record)
{
	const struct dbf_log_state *state = dbf_log_state(record->log);
	struct dbf_buf *line = &decoder->line;

	decoder->count = 0;
	if (!state->fields.count || record->kind != DBF_RECORD_DATA ||
	    (state->log.buf_size > 0 &&
	     record->size > (size_t)state->log.buf_size))
		return true;
	decoder->texts.size = 0;
	add_values(decoder, &state->fields, record);
	if (!decoder->count || decoder->texts.failed)
		return !decoder->texts.failed;
	line->size = 0;
	for (size_t i = 0; i < decoder->count; i++) {
		struct dbf_value *value = &decoder->fields[i].value;

		value->text = decoder->texts.data + decoder->fields[i].text_at;
		decoder->values[i] = value;
		dbf_buf_printf(line, "%s%s=", i ? " " : "", value->name);
		if (value->kind == DBF_VALUE_TEXT)
			add_quoted(line, value->text);
		else
			dbf_buf_add(line, value->text, strlen(value->text));
	}
	decoder->values[decoder->count] = NULL;
	record->fields = decoder->values;
	record->text = line->data;
	return !line->failed;
}

void dbf_decoder_free(struct dbf_decoder *decoder)
{
	dbf_buf_free(&decoder->line);
	dbf_buf_free(&decoder->texts);
}
