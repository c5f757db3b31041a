// SPDX-License-Identifier: GPL-2.0
/* From a format to the plan by which its arguments are taken. */

#include "codec/conversion.h"
#include "message/plan.h"

static u16 value_step(const struct dbf_conversion *c, size_t offset)
{
	if (c->type == DBF_EXTENSION)
		return !strncmp(c->letter, "pV", 2) ?
			       DBF_STEP_NESTED :
			       DBF_STEP(DBF_STEP_EXTENSION, offset);
	if (c->type != 's')
		return c->size > sizeof(long) ? DBF_STEP_U64 : DBF_STEP_WORD;
	if (c->star_precision)
		return DBF_STEP_STRING_STAR;
	if (c->precision == DBF_NOT_GIVEN)
		return DBF_STEP_STRING;
	return DBF_STEP(DBF_STEP_STRING_LIMITED,
			min_t(int, c->precision, DBF_STEP_MAX_VALUE));
}

static bool add_step(struct dbf_plan *plan, u16 step)
{
	if (plan->nr_steps == DBF_MAX_STEPS)
		return false;
	plan->steps[plan->nr_steps++] = step;
	plan->word_bytes += step == DBF_STEP_U64 ? sizeof(u64) : sizeof(long);
	return true;
}

/*
 * @format is no longer than DBF_STEP_MAX_VALUE. Returns false if it has to be left
 * to vsnprintf(), as one that is wrong or has too many arguments.
 */
bool dbf_plan_make(struct dbf_plan *plan, const char *format,
		   bool heeds_secrets)
{
	const char *percent, *next = format;
	struct dbf_conversion c;

	plan->word_bytes = 0;
	plan->nr_steps = 0;
	while ((percent = strchr(next, '%'))) {
		next = dbf_conversion_parse(percent, sizeof(long), &c);
		if (!next || (c.type == DBF_EXTENSION &&
			      next - percent > DBF_MAX_EXTENSION_LENGTH))
			return false;
		if (c.type == '%')
			continue;
		if ((c.star_width && !add_step(plan, DBF_STEP_WORD)) ||
		    (c.star_precision && !add_step(plan, DBF_STEP_WORD)) ||
		    !add_step(plan, value_step(&c, percent - format)))
			return false;
	}
	plan->secrecy = heeds_secrets ? dbf_secrecy_of(format) : DBF_NO_SECRET;
	return true;
}
