// SPDX-License-Identifier: GPL-2.0
/*
 * Reading formats. What is not understood here exactly as vsnprintf() would
 * understand it is refused, and so left to vsnprintf() at the call.
 */

#include <linux/ctype.h>
#include <linux/string.h>
#include <uapi/dbf_format.h>

#include "message/conversion.h"

static bool is_flag(char c)
{
	return c == '-' || c == '+' || c == ' ' || c == '#' || c == '0';
}

/* A width or precision. Returns NULL if it is above @max. */
static const char *parse_number(const char *p, int max, int *value)
{
	if (*p == '*') {
		*value = DBF_FROM_ARGUMENT;
		return p + 1;
	}
	*value = isdigit(*p) ? 0 : DBF_NOT_GIVEN;
	for (; isdigit(*p); p++) {
		*value = *value * 10 + *p - '0';
		if (*value > max)
			return NULL;
	}
	return p;
}

static const char *parse_size(const char *p, u8 *size)
{
	switch (*p) {
	case 'h':
		*size = p[1] == 'h' ? sizeof(char) : sizeof(short);
		return p + 1 + (p[1] == 'h');
	case 'l':
		*size = p[1] == 'l' ? sizeof(u64) : sizeof(long);
		return p + 1 + (p[1] == 'l');
	case 'L':
		*size = sizeof(u64);
		return p + 1;
	case 'z':
	case 't':
		*size = sizeof(long);
		return p + 1;
	default:
		*size = sizeof(int);
		return p;
	}
}

/* Returns what follows the conversion, or NULL if it is refused. */
const char *dbf_conversion_parse(const char *percent,
				 struct dbf_conversion *conversion)
{
	const char *p = percent + 1, *type;

	for (conversion->flags = p; is_flag(*p); p++)
		;
	conversion->nr_flags = p - conversion->flags;
	conversion->precision = DBF_NOT_GIVEN;
	p = parse_number(p, DBF_WIDTH_MAX, &conversion->width);
	if (p && *p == '.')
		p = parse_number(p + 1, DBF_PRECISION_MAX,
				 &conversion->precision);
	if (!p || conversion->nr_flags > DBF_MAX_FLAGS)
		return NULL;

	type = parse_size(p, &conversion->size);
	conversion->type = *type;
	switch (*type) {
	case 'd':
	case 'i':
		return type + 1;
	case 'u':
	case 'o':
	case 'x':
	case 'X':
		/* Some 32-bit kernels extend the sign of these, and some do not. */
		return *p == 't' && sizeof(long) < sizeof(u64) ? NULL :
								 type + 1;
	case 'c':
	case 's':
		return type == p ? type + 1 : NULL;
	case 'p':
		if (type != p)
			return NULL;
		if (type[1] == 'x') {
			conversion->type = 'P';
			type++;
		}
		return isalnum(type[1]) ? NULL : type + 1;
	case '%':
		return type == percent + 1 ? type + 1 : NULL;
	default:
		return NULL;
	}
}

static u16 value_step(const struct dbf_conversion *conversion)
{
	if (conversion->size > sizeof(long))
		return DBF_STEP_U64;
	if (conversion->type != 's')
		return DBF_STEP_WORD;
	if (conversion->precision == DBF_NOT_GIVEN)
		return DBF_STEP_STRING;
	if (conversion->precision == DBF_FROM_ARGUMENT)
		return DBF_STEP_STRING_STAR;
	return DBF_STEP_STRING_LIMITED + conversion->precision;
}

static bool add_step(struct dbf_plan *plan, u16 step)
{
	if (plan->nr_steps == DBF_MAX_STEPS)
		return false;
	plan->steps[plan->nr_steps++] = step;
	plan->word_bytes += step == DBF_STEP_U64 ? sizeof(u64) : sizeof(long);
	return true;
}

/* Returns false if the format has to be rendered at the call. */
bool dbf_conversion_plan(const char *format, struct dbf_plan *plan)
{
	struct dbf_conversion conversion;

	plan->word_bytes = sizeof(long);
	plan->nr_steps = 0;
	while ((format = strchr(format, '%'))) {
		format = dbf_conversion_parse(format, &conversion);
		if (!format)
			return false;
		if (conversion.type == '%')
			continue;
		if (conversion.width == DBF_FROM_ARGUMENT &&
		    !add_step(plan, DBF_STEP_WORD))
			return false;
		if (conversion.precision == DBF_FROM_ARGUMENT &&
		    !add_step(plan, DBF_STEP_WORD))
			return false;
		if (!add_step(plan, value_step(&conversion)))
			return false;
	}
	return true;
}
