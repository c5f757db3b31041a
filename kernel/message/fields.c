// SPDX-License-Identifier: GPL-2.0
/*
 * Records by field, as dbf_format.h specifies them. A description is copied to
 * the dictionary, and is used from there alone, so it outlives its driver.
 */

#include <linux/ctype.h>

#include "base/alloc.h"
#include "codec/fields.h"
#include "message/dictionary.h"
#include "message/fields.h"

/* dbf.h stands alone, and so has its own names for the types of the format. */
#define IS_SAME(a, b) ((int)DBF_AS_##a == (int)DBF_FIELD_IS_##b)
static_assert(IS_SAME(UNSIGNED, UNSIGNED) && IS_SAME(HEX, HEX) &&
	      IS_SAME(TEXT, TEXT) && IS_SAME(END, END_CASE));

#define STORE(member, number) dbf_codec_store(member, sizeof(member), number)

static bool is_number(const struct dbf_field *field)
{
	return field->kind != DBF_AS_TEXT && field->kind != DBF_AS_BYTES &&
	       field->kind != DBF_AS_END;
}

static bool is_printed(const struct dbf_field *field)
{
	return field->kind != DBF_AS_CASE && field->kind != DBF_AS_END;
}

static unsigned int bits_of(const struct dbf_field *field)
{
	return DBF_BITS_COUNT(field->options, field->size);
}

/* Whether "name=value" and flags joined by "|" can be taken apart again. */
static bool is_word(const char *name)
{
	const char *c;

	for (c = name; *c; c++)
		if (!isascii(*c) || !isgraph(*c) || strchr("=|\"", *c))
			return false;
	return *name;
}

/* Whether one record can have both, which cases of different values rule out. */
static bool may_meet(const struct dbf_field *fields, const struct dbf_field *a,
		     const struct dbf_field *b)
{
	bool a_is_in_case = false, b_is_in_case = false, is_same_case = true;

	for (; fields != b; fields++) {
		if (fields == a)
			a_is_in_case = b_is_in_case;
		if (is_printed(fields))
			continue;
		b_is_in_case = fields->kind == DBF_AS_CASE;
		is_same_case &= fields < a;
	}
	return !a_is_in_case || !b_is_in_case || is_same_case;
}

static const char *check(const struct dbf_field *fields,
			 const struct dbf_field *field, u32 buf_size)
{
	const struct dbf_field *other;
	unsigned int i;

	if (field - fields == DBF_MAX_FIELDS)
		return "is past the limit of " __stringify(DBF_MAX_FIELDS);
	if (field->kind > DBF_AS_END || !field->name)
		return "was not made by a DBF_FIELD macro";
	if (field->record_size > buf_size ||
	    field->offset + field->size > buf_size)
		return "is of a record that is larger than buf_size";
	if (is_number(field) &&
	    (field->size > sizeof(u64) || !bits_of(field) ||
	     DBF_BITS_SHIFT(field->options) + bits_of(field) > 8 * field->size))
		return "has bits outside its member";
	if (!is_printed(field))
		return NULL;
	if (!is_word(field->name))
		return "has a name that is empty, or has a blank, =, | or a quote";
	for (i = 0; i < field->nr_names; i++)
		if (field->names[i] && !is_word(field->names[i]))
			return "has a value whose name is empty, or has a blank, =, | or a quote";
	for (other = fields; other != field; other++)
		if (is_printed(other) && !strcmp(other->name, field->name) &&
		    may_meet(fields, other, field))
			return "has the name of another";
	return NULL;
}

/* Returns the length of the record, or a negative number if it is too long. */
static ssize_t encode(struct dbf_field_record *record,
		      const struct dbf_field *field)
{
	char *at = record->names, *end = (char *)record + DBF_MAX_TEXT_LENGTH;
	ssize_t length = strscpy(at, field->name, end - at);
	unsigned int i;

	record->type = field->kind;
	record->big_endian =
		(field->options & DBF_BIG_ENDIAN) ||
		(DBF_RING_BIG_ENDIAN && !(field->options & DBF_LITTLE_ENDIAN));
	record->shift = DBF_BITS_SHIFT(field->options);
	record->bits = is_number(field) ? bits_of(field) : 0;
	STORE(record->offset, field->offset);
	STORE(record->size, field->size);
	STORE(record->value, field->value);

	for (i = 0; length >= 0 && i < field->nr_names; i++) {
		if (!field->names[i])
			continue;
		at += length + 1 + DBF_FIELD_PAIR_HEAD;
		if (at >= end)
			return -E2BIG;
		dbf_codec_store(at - DBF_FIELD_PAIR_HEAD, DBF_FIELD_PAIR_HEAD,
				i);
		length = strscpy(at, field->names[i], end - at);
	}
	return length < 0 ? length : at + length + 1 - (char *)record;
}

static const char *add(struct dbf_log_page *page, const struct dbf_field *field)
{
	struct dbf_field_record *record = kmalloc(DBF_MAX_TEXT_LENGTH, DBF_GFP);
	ssize_t length = record ? encode(record, field) : 0;
	u32 id = length > 0 ? dbf_dictionary_add_bytes(record, length) : 0;

	kfree(record);
	if (length < 0)
		return "has names of more than " __stringify(
			DBF_MAX_TEXT_LENGTH) " bytes in all";
	if (!id)
		return "finds no room in the dictionary";
	page->fields[page->nr_fields++] = id;
	dbf_seal_page(&page->header);
	return NULL;
}

const char *dbf_fields_describe(struct dbf_log_page *page,
				const struct dbf_field *fields,
				const struct dbf_field **culprit)
{
	const char *fault = NULL;
	const struct dbf_field *field;

	for (field = fields; !fault && field->kind; field++) {
		*culprit = field;
		fault = check(fields, field, page->buf_size) ?:
							       add(page, field);
	}
	return fault;
}

size_t dbf_fields_render(char *out, size_t size,
			 const struct dbf_log_page *page,
			 const struct dbf_ring_entry *entry)
{
	struct dbf_output line = { out, size - sizeof(DBF_CUT_MARK) - 1 };
	struct dbf_field_cases cases = {};
	unsigned int i;

	if (entry->slots != 1 || (entry->flags & DBF_SLOT_MESSAGE))
		return 0;
	for (i = 0; i < page->nr_fields; i++) {
		const struct dbf_text *text =
			dbf_dictionary_text(page->fields[i]);
		struct dbf_description description = {
			(const void *)text->bytes, text->length
		};

		if (!dbf_field_applies(&cases, description.field, entry->data,
				       entry->size))
			continue;
		if (line.length)
			dbf_output_text(&line, " ");
		dbf_field_print(&line, description, entry->data);
	}
	dbf_output_end(&line);
	return line.length;
}
