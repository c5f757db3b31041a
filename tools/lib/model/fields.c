// SPDX-License-Identifier: GPL-2.0-or-later
/* Decoding records by field; dbf_format.h has the rules. */
#include "lib/model/fields.h"

/* "name=value" at its longest: text of the largest size, with every byte escaped. */
#define FIELD_ROOM (5 * DBF_MAX_BUF_SIZE + sizeof("=\"\""))

static struct dbf_description description_of(const struct dbf_name *name)
{
	return (struct dbf_description){ dbf_field_of(name), name->size };
}

bool dbf_field_lookup(const struct dbf_name *description, const char *name,
		      size_t size, uint64_t *number)
{
	bool flags = dbf_field_of(description)->type == DBF_FIELD_IS_FLAGS;
	struct dbf_field_pair pair = { 0 };

	while (dbf_field_next_pair(description_of(description), &pair)) {
		if (strncmp(pair.name, name, size) != 0 || pair.name[size] ||
		    (flags && pair.number >= 64))
			continue;
		*number = flags ? UINT64_C(1) << pair.number : pair.number;
		return true;
	}
	return false;
}

void dbf_log_add_field(struct dbf_log *log, const void *record, size_t size)
{
	struct dbf_log_state *state = dbf_log_state(log);
	struct dbf_names *fields = &state->fields;

	if (state->bad_fields || fields->count == DBF_MAX_FIELDS ||
	    !dbf_field_is_sound((struct dbf_description){ record, size }))
		dbf_log_lose_fields(log);
	else
		dbf_index_of(state->source, fields, fields->count, record,
			     size);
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

static const enum dbf_value_kind kinds[UINT8_MAX + 1] = {
	[DBF_FIELD_IS_SIGNED] = DBF_VALUE_SIGNED,
	[DBF_FIELD_IS_BOOL] = DBF_VALUE_BOOL,
	[DBF_FIELD_IS_FLAGS] = DBF_VALUE_NAMED,
	[DBF_FIELD_IS_TEXT] = DBF_VALUE_TEXT,
	[DBF_FIELD_IS_BYTES] = DBF_VALUE_BYTES,
};

static void add_field(struct dbf_decoder *decoder, const struct dbf_name *name,
		      const char *data)
{
	struct dbf_description description = description_of(name);
	const struct dbf_field_record *field = description.field;
	struct dbf_value value = { .name = field->names,
				   .kind = kinds[field->type] };
	size_t skip = strlen(value.name) + 1, size;
	char printed[FIELD_ROOM];
	struct dbf_output out = { .text = printed, .room = sizeof(printed) };
	const char *text;

	dbf_field_print(&out, description, data);
	dbf_buf_add(&decoder->line, " ", decoder->count ? 1 : 0);
	dbf_buf_add(&decoder->line, printed, out.length);
	skip = skip < out.length ? skip : out.length;
	text = printed + skip;
	size = out.length - skip;

	if (field->type == DBF_FIELD_IS_TEXT) {
		text = data + DBF_FIELD_GET(field->offset);
		size = strnlen(text, DBF_FIELD_GET(field->size));
	} else if (field->type != DBF_FIELD_IS_BYTES) {
		value.number = dbf_field_number(field, data);
	}
	if (field->type == DBF_FIELD_IS_BOOL)
		value.number = value.number != 0;
	if (field->type == DBF_FIELD_IS_ENUM &&
	    dbf_field_name_of(description, value.number))
		value.kind = DBF_VALUE_NAMED;
	decoder->fields[decoder->count++] =
		(struct dbf_decoded_field){ value, name, decoder->texts.size };
	dbf_buf_add(&decoder->texts, text, size);
	dbf_buf_add(&decoder->texts, "", 1);
}

bool dbf_decode(struct dbf_decoder *decoder, struct dbf_record *record)
{
	const struct dbf_log_state *state = dbf_log_state(record->log);
	struct dbf_buf *line = &decoder->line;
	struct dbf_field_cases cases = { 0 };

	decoder->count = 0;
	if (!state->fields.count || record->kind != DBF_RECORD_DATA ||
	    (state->log.buf_size > 0 &&
	     record->size > (size_t)state->log.buf_size))
		return true;
	decoder->texts.size = 0;
	line->size = 0;
	for (size_t i = 0; i < state->fields.count; i++)
		if (dbf_field_applies(&cases,
				      dbf_field_of(&state->fields.items[i]),
				      record->data, record->size))
			add_field(decoder, &state->fields.items[i],
				  record->data);
	if (!decoder->count || decoder->texts.failed)
		return !decoder->texts.failed;
	for (size_t i = 0; i < decoder->count; i++) {
		struct dbf_value *value = &decoder->fields[i].value;

		value->text = decoder->texts.data + decoder->fields[i].text_at;
		decoder->values[i] = value;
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
