// SPDX-License-Identifier: GPL-2.0
/* From a format to the plan by which its arguments are taken. */

#include "codec/conversion.h"
#include "message/plan.h"

/* With @is_named, @format starts with DBF_NAME_FORMAT. */
u32 dbf_plan_of(const char *format, bool is_named, bool heeds_secrets)
{
	const char *percent, *next = format;
	u32 words = 0, plan = 0, secrecy;
	struct dbf_conversion c;

	while ((percent = strchr(next, '%'))) {
		next = dbf_conversion_parse(percent, sizeof(long), &c);
		if (!next || (c.type == DBF_EXTENSION &&
			      next - percent > DBF_MAX_EXTENSION_LENGTH))
			return DBF_PLAN_NONE;
		if (c.type == '%')
			continue;
		words += c.star_width + c.star_precision;
		if (c.type == DBF_EXTENSION || c.size > sizeof(long))
			plan |= DBF_PLAN_PARSE;
		else if (c.type == 's' &&
			 (c.star_precision || c.precision != DBF_NOT_GIVEN ||
			  words >= DBF_PLAN_MAX_STRINGS))
			plan |= DBF_PLAN_PARSE;
		else if (c.type == 's' && words >= is_named)
			plan |= DBF_PLAN_STRING(words);
		words += dbf_conversion_stored(&c, sizeof(long)) / sizeof(long);
	}
	if ((1 + words) * sizeof(long) > DBF_PLAN_MAX_SIZE)
		return DBF_PLAN_NONE;
	secrecy = heeds_secrets ? dbf_secrecy_of(format) : 0;
	/* A format of numbers alone has no string to withhold, and stays simple. */
	if (plan || secrecy == DBF_PLAN_SECRET_ARGUMENTS)
		plan |= secrecy;
	return plan | (1 + words) * sizeof(long);
}
