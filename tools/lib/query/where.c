// SPDX-License-Identifier: GPL-2.0-or-later
/* Conditions on the fields of records. */
#include "lib/query/where.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <strings.h>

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

static bool parse(struct dbf_condition *condition)
{
	static const char *const operators[] = { "=",  "==", "!=", "<",
						 "<=", ">",  ">=", "&" };
	char *text = condition->text;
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

int dbf_where_add(struct dbf_condition **list, const char *text,
		  struct dbf_error *err)
{
	size_t size = strlen(text) + 1;
	struct dbf_condition *condition = malloc(sizeof(*condition) + size);

	if (!condition)
		return dbf_fail_memory(err);
	memcpy(condition->text, text, size);
	if (!parse(condition)) {
		free(condition);
		return dbf_fail_as(
			err, DBF_ERR_USAGE,
			"where: '%s' is not a field, one of = != < <= > >= &, and a value",
			text);
	}
	condition->next = *list;
	*list = condition;
	return 0;
}

void dbf_where_free(struct dbf_condition *list)
{
	while (list) {
		struct dbf_condition *next = list->next;

		free(list);
		list = next;
	}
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

bool dbf_where_holds(const struct dbf_condition *list,
		     const struct dbf_decoder *decoder)
{
	for (; list; list = list->next) {
		bool holds = false;

		for (size_t i = 0; !holds && i < decoder->count; i++)
			holds = !strcmp(decoder->values[i]->name, list->name) &&
				field_passes(list, &decoder->fields[i]);
		if (!holds)
			return false;
	}
	return true;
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

/* Returns 1 if @condition suits a field of @log; adds all their @names. */
static int survey(const struct dbf_condition *condition,
		  const struct dbf_log *log, struct dbf_names *names)
{
	const struct dbf_names *fields = &dbf_log_state(log)->fields;

	for (size_t i = 0; i < fields->count; i++) {
		const struct dbf_field_record *field =
			dbf_field_of(&fields->items[i]);

		if (!dbf_field_prints(field) || !*field->names)
			continue;
		if (!strcmp(field->names, condition->name) &&
		    suits(condition, &fields->items[i]))
			return 1;
		if (dbf_names_add(names, 0, field->names,
				  strlen(field->names)) < 0)
			return -1;
	}
	return 0;
}

static int fail_condition(const struct dbf_condition *condition,
			  const struct dbf_names *names, struct dbf_error *err)
{
	struct dbf_buf known = { 0 };

	if (!names->count)
		return dbf_fail(
			err,
			"no field '%s': none of the chosen logs describes its records (try --grep)",
			condition->name);
	if (dbf_names_find(names, 0, condition->name,
			   strlen(condition->name)) >= 0)
		return dbf_fail(err, "the field '%s' cannot be %s '%s'",
				condition->name,
				tests_bits(condition) ? "tested for the bits" :
							"compared with",
				condition->value);
	for (size_t i = 0; i < names->count; i++)
		dbf_buf_printf(&known, "%s%s", i ? ", " : "",
			       names->items[i].text);
	dbf_error_set(err, DBF_ERR_FAILED, 0,
		      "no field '%s' (the chosen logs have: %s)",
		      condition->name, known.failed ? "?" : known.data);
	dbf_buf_free(&known);
	return -1;
}

int dbf_where_check(const struct dbf_condition *list,
		    const struct dbf_log *const *logs, size_t count,
		    struct dbf_error *err)
{
	for (; list; list = list->next) {
		struct dbf_names names = { 0 };
		int found = 0;

		for (size_t i = 0; !found && i < count; i++)
			found = survey(list, logs[i], &names);
		if (found <= 0)
			found = found ? dbf_fail_memory(err) :
					fail_condition(list, &names, err);
		dbf_names_free(&names);
		if (found < 0)
			return -1;
	}
	return 0;
}
