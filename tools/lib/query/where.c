// SPDX-License-Identifier: GPL-2.0-or-later
/* Conditions on the fields of records. */
#include "lib/query/where.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

#include "lib/query/feed.h"

#define OPERATOR_BYTES "=!<>&"

/* Wide enough for a signed field and for an unsigned one. */
struct number {
	uint64_t bits;
	bool negative;
};

static char *trim(char *start, char *end)
{
	while (start < end && *start == ' ')
		start++;
	while (start < end && end[-1] == ' ')
		end--;
	if (end - start >= 2 && *start == '"' && end[-1] == '"') {
		start++;
		end--;
	}
	*end = '\0';
	return start;
}

bool dbf_where_parse(struct dbf_condition *condition, char *text)
{
	static const char *const operators[] = { "=",  "==", "!=", "<",
						 "<=", ">",  ">=", "&" };
	char *at = text + strcspn(text, OPERATOR_BYTES);
	size_t size = strspn(at, OPERATOR_BYTES);
	bool known = false;

	for (size_t i = 0; i < ARRAY_SIZE(operators); i++)
		known |= strlen(operators[i]) == size &&
			 !memcmp(operators[i], at, size);
	condition->below = *at == '<' || *at == '!';
	condition->above = *at == '>' || *at == '!';
	condition->equal = *at != '!' && memchr(at, '=', size);
	condition->value = trim(at + size, at + strlen(at));
	condition->name = trim(text, at);
	return known && *condition->name;
}

static bool tests_bits(const struct dbf_condition *condition)
{
	return !condition->below && !condition->equal && !condition->above;
}

/* Decimal or with 0x: a leading zero does not make it octal. */
static bool parse_digits(const char *text, size_t size, uint64_t *bits)
{
	char *end;

	errno = 0;
	*bits = strtoull(text, &end, strncasecmp(text, "0x", 2) ? 10 : 16);
	return isdigit((unsigned char)*text) && !errno && end == text + size;
}

/* A number, or names and numbers joined by "|". */
static bool parse_value(const char *text, const struct dbf_name *description,
			struct number *number)
{
	bool is_bool = dbf_field_of(description)->type == DBF_FIELD_IS_BOOL;

	*number = (struct number){ .bits = !strcmp(text, "true") };
	if (is_bool && (number->bits || !strcmp(text, "false")))
		return true;
	if (*text == '-') {
		if (!parse_digits(text + 1, strlen(text + 1), &number->bits) ||
		    number->bits > (uint64_t)INT64_MAX + 1)
			return false;
		*number = (struct number){ -number->bits, number->bits != 0 };
		return true;
	}
	number->bits = 0;
	do {
		size_t size = strcspn(text, "|");
		uint64_t bits;

		if (!dbf_field_lookup(description, text, size, &bits) &&
		    !parse_digits(text, size, &bits))
			return false;
		number->bits |= bits;
		text += size;
	} while (*text++);
	return true;
}

static const char *hex_digits_of(const char *text)
{
	return strncasecmp(text, "0x", 2) ? text : text + 2;
}

static bool field_passes(const struct dbf_condition *condition,
			 const struct dbf_decoded_field *field)
{
	const struct dbf_value *value = &field->value;
	bool negative = value->kind == DBF_VALUE_SIGNED &&
			(int64_t)value->number < 0;
	struct number wanted;
	int order;

	if (value->kind == DBF_VALUE_TEXT)
		order = strcmp(value->text, condition->value);
	else if (value->kind == DBF_VALUE_BYTES)
		order = strcasecmp(value->text,
				   hex_digits_of(condition->value));
	else if (!parse_value(condition->value, field->description, &wanted))
		return false;
	else if (tests_bits(condition))
		return value->number & wanted.bits;
	else if (negative != wanted.negative)
		order = negative ? -1 : 1;
	else
		order = (value->number > wanted.bits) -
			(value->number < wanted.bits);
	if (!order)
		return condition->equal;
	return order < 0 ? condition->below : condition->above;
}

bool dbf_where_holds(const struct dbf_condition *condition,
		     const struct dbf_decoder *decoder)
{
	for (size_t i = 0; i < decoder->count; i++)
		if (!strcmp(decoder->values[i]->name, condition->name) &&
		    field_passes(condition, &decoder->fields[i]))
			return true;
	return false;
}

static bool suits(const struct dbf_condition *condition,
		  const struct dbf_name *description)
{
	const char *hex = hex_digits_of(condition->value);
	uint8_t type = dbf_field_of(description)->type;
	struct number number;

	if (type == DBF_FIELD_IS_TEXT)
		return !tests_bits(condition);
	if (type == DBF_FIELD_IS_BYTES)
		return !tests_bits(condition) &&
		       !hex[strspn(hex, "0123456789abcdefABCDEF")];
	return parse_value(condition->value, description, &number);
}

/* Whether @condition suits a field of @log. Adds their names to @names and @list. */
static bool survey(const struct dbf_condition *condition,
		   const struct dbf_log *log, struct dbf_names *names,
		   struct dbf_buf *list)
{
	struct dbf_log_state *state = dbf_log_state(log);

	for (size_t i = 0; i < state->fields.count; i++) {
		const struct dbf_name *description = &state->fields.items[i];
		const char *name = dbf_field_of(description)->names;

		if (!dbf_field_prints(dbf_field_of(description)) || !*name)
			continue;
		if (!strcmp(name, condition->name) &&
		    suits(condition, description))
			return true;
		if (!dbf_intern(state->source, names, 0, name)->count++)
			dbf_buf_printf(list, "%s%s", list->size ? ", " : "",
				       name);
	}
	return false;
}

int dbf_where_check(const struct dbf_condition *condition,
		    const struct dbf_feeds *feeds)
{
	struct dbf_error *err = feeds->source->error;
	const char *name = condition->name;
	struct dbf_names names = { 0 };
	struct dbf_buf known = { 0 };
	bool found = false;

	for (size_t i = 0; !found && i < feeds->count; i++)
		found = survey(condition, feeds->at[i].log, &names, &known);
	if (!found && dbf_lookup(&names, 0, name))
		dbf_fail(err, "the field '%s' cannot be %s '%s'", name,
			 tests_bits(condition) ? "tested for the bits" :
						 "compared with",
			 condition->value);
	else if (!found && known.size)
		dbf_fail(err, "no field '%s' (the chosen logs have: %s)", name,
			 known.data);
	else if (!found)
		dbf_fail(
			err,
			"no field '%s': none of the chosen logs describes its records (try --grep)",
			name);
	dbf_names_free(&names);
	dbf_buf_free(&known);
	return found ? 0 : -1;
}
