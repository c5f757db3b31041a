// SPDX-License-Identifier: GPL-2.0
/*
 * Records by field, as dbf_format.h specifies them. A description is copied to
 * the dictionary, and is used from there alone, so it outlives its driver.
 */

#include <linux/ctype.h>

#include "base/alloc.h"
#include "message/dictionary.h"
#include "message/fields.h"

#define NUMBER_SIZE 4 /* of the number before each of an enum's names */

/* dbf.h stands alone, and so has its own names for the types of the format. */
#define IS_SAME(a, b) ((int)DBF_AS_##a == (int)DBF_FIELD_IS_##b)
static_assert(IS_SAME(UNSIGNED, UNSIGNED) && IS_SAME(HEX, HEX) &&
	      IS_SAME(TEXT, TEXT) && IS_SAME(END, END_CASE));

static u64 load(const u8 *bytes, size_t size, bool big_endian)
{
	u64 number = 0;
	size_t i;

	for (i = 0; i < size; i++)
		number = number << 8 | bytes[big_endian ? i : size - 1 - i];
	return number;
}

static void store(u8 *bytes, size_t size, u32 number)
{
	for (; size--; number >>= 8)
		*bytes++ = number;
}

#define LOAD(member) load(member, sizeof(member), false)
#define STORE(member, number) store(member, sizeof(member), number)

/*
 * From a driver's description to the dictionary
 */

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
		at += length + 1 + NUMBER_SIZE;
		if (at >= end)
			return -E2BIG;
		store((u8 *)at - NUMBER_SIZE, NUMBER_SIZE, i);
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

/*
 * From a record to text
 */

struct line {
	char *out;
	size_t size, length;
};

static __printf(2, 3) void put(struct line *line, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	line->length += vscnprintf(line->out + line->length,
				   line->size - line->length, fmt, args);
	va_end(args);
}

static const struct dbf_field_record *record_of(const struct dbf_text *text)
{
	return (const void *)text->bytes;
}

static const char *name_of(const struct dbf_text *text, u64 number)
{
	const char *name = record_of(text)->names;

	for (;;) {
		name += strlen(name) + 1 + NUMBER_SIZE;
		if (name >= text->bytes + text->length)
			return NULL;
		if (load((const u8 *)name - NUMBER_SIZE, NUMBER_SIZE, false) ==
		    number)
			return name;
	}
}

static u64 number_in(const struct dbf_field_record *field, const u8 *data)
{
	return load(data + LOAD(field->offset), LOAD(field->size),
		    field->big_endian) >>
		       field->shift &
	       GENMASK_ULL(field->bits - 1, 0);
}

static void put_flags(struct line *line, const struct dbf_text *text, u64 bits)
{
	const char *bar = "";
	unsigned int bit;

	for (bit = 0; bit < 64; bit++) {
		const char *name = bits >> bit & 1 ? name_of(text, bit) : NULL;

		if (!name)
			continue;
		put(line, "%s%s", bar, name);
		bits &= ~BIT_ULL(bit);
		bar = "|";
	}
	if (bits)
		put(line, "%s0x%llx", bar, bits);
	else if (!*bar)
		put(line, "0");
}

static void put_number(struct line *line, const struct dbf_text *text, u64 n)
{
	const struct dbf_field_record *field = record_of(text);

	if (field->type == DBF_FIELD_IS_SIGNED)
		put(line, "%lld", sign_extend64(n, field->bits - 1));
	else if (field->type == DBF_FIELD_IS_HEX)
		put(line, "0x%llx", n);
	else if (field->type == DBF_FIELD_IS_BOOL)
		put(line, n ? "true" : "false");
	else if (field->type == DBF_FIELD_IS_FLAGS)
		put_flags(line, text, n);
	else if (name_of(text, n))
		put(line, "%s", name_of(text, n));
	else
		put(line, "%llu", n);
}

static void put_field(struct line *line, const struct dbf_text *text,
		      const u8 *data)
{
	const struct dbf_field_record *field = record_of(text);
	const u8 *at = data + LOAD(field->offset),
		 *end = at + LOAD(field->size);

	put(line, "%s%s=", line->length ? " " : "", field->names);
	if (field->type == DBF_FIELD_IS_BYTES) {
		for (; at != end; at++)
			put(line, "%02x", *at);
	} else if (field->type == DBF_FIELD_IS_TEXT) {
		put(line, "\"");
		for (; at != end && *at; at++)
			if (*at < ' ' || *at > '~' || strchr("\"\\", *at))
				put(line, "\\x%02x", *at);
			else
				put(line, "%c", *at);
		put(line, "\"");
	} else {
		put_number(line, text, number_in(field, data));
	}
}

size_t dbf_fields_render(char *out, size_t size,
			 const struct dbf_log_page *page,
			 const struct dbf_entry *entry)
{
	struct line line = { out, size - sizeof(DBF_CUT_MARK) };
	bool applies = true, is_after_case = false;
	unsigned int i;

	if (entry->slots != 1 || (entry->flags & DBF_SLOT_MESSAGE))
		return 0;
	for (i = 0; i < page->nr_fields; i++) {
		const struct dbf_text *text =
			dbf_dictionary_text(page->fields[i]);
		const struct dbf_field_record *field = record_of(text);

		if (field->type == DBF_FIELD_IS_CASE)
			applies = (is_after_case && applies) ||
				  number_in(field, entry->data) ==
					  LOAD(field->value);
		else if (field->type == DBF_FIELD_IS_END_CASE)
			applies = true;
		else if (applies)
			put_field(&line, text, entry->data);
		is_after_case = field->type == DBF_FIELD_IS_CASE;
	}
	if (line.length == line.size - 1) {
		line.size = size;
		put(&line, DBF_CUT_MARK);
	}
	return line.length;
}
