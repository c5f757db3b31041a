/* SPDX-License-Identifier: GPL-2.0 */
/* What a format asks of its arguments. */
#ifndef _DBF_CONVERSION_H
#define _DBF_CONVERSION_H

#include <linux/types.h>

#define DBF_NOT_GIVEN (-1)
#define DBF_FROM_ARGUMENT (-2) /* a '*' */

/* One conversion of a format, of those that can be rendered later. */
struct dbf_conversion {
	const char *flags;
	unsigned int nr_flags;
	int width;
	int precision;
	u8 size; /* of the argument's type */
	char type; /* one of "%cspdiuoxX", or 'P' for %px */
};

#define DBF_MAX_FLAGS 8

const char *dbf_conversion_parse(const char *percent,
				 struct dbf_conversion *conversion);

/* The bytes that the value of a conversion takes in a message. */
static inline size_t
dbf_conversion_stored(const struct dbf_conversion *conversion)
{
	return conversion->size > sizeof(long) ? sizeof(u64) : sizeof(long);
}

/*
 * A plan says how to take a format's arguments: one step for each. The
 * steps from DBF_STEP_STRING_LIMITED on add a precision to it.
 */
enum dbf_step {
	DBF_STEP_WORD,
	DBF_STEP_U64, /* only where a long is smaller */
	DBF_STEP_STRING,
	DBF_STEP_STRING_STAR, /* the argument before is its precision */
	DBF_STEP_STRING_LIMITED,
};

#define DBF_MAX_STEPS 32

struct dbf_plan {
	u16 word_bytes; /* of the format's word and the arguments' */
	u16 nr_steps;
	u16 steps[DBF_MAX_STEPS];
};

bool dbf_conversion_plan(const char *format, struct dbf_plan *plan);

#endif /* _DBF_CONVERSION_H */
