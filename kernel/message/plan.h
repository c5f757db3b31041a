/* SPDX-License-Identifier: GPL-2.0 */
/* What a format asks of its arguments. */
#ifndef _DBF_PLAN_H
#define _DBF_PLAN_H

#include "message/secrecy.h"

/* A plan says how to take a format's arguments: one step for each. */
enum dbf_step_kind {
	DBF_STEP_WORD,
	DBF_STEP_U64, /* only where a long is smaller */
	DBF_STEP_STRING,
	DBF_STEP_STRING_STAR, /* the argument before is its precision */
	DBF_STEP_STRING_LIMITED, /* the step's value is its precision */
	DBF_STEP_EXTENSION, /* the step's value is its offset in the format */
	DBF_STEP_NESTED, /* %pV */
};

#define DBF_STEP(kind, value) ((value) << 3 | (kind))
#define DBF_STEP_KIND(step) ((step) & 7)
#define DBF_STEP_VALUE(step) ((step) >> 3)
#define DBF_STEP_MAX_VALUE DBF_STEP_VALUE(U16_MAX)

#define DBF_MAX_STEPS 64
#define DBF_MAX_EXTENSION_LENGTH 31

struct dbf_plan {
	u16 word_bytes; /* of the arguments */
	u8 nr_steps;
	u8 secrecy; /* an enum dbf_secrecy */
	u16 steps[DBF_MAX_STEPS];
};

bool dbf_plan_make(struct dbf_plan *plan, const char *format,
		   bool heeds_secrets);

#endif /* _DBF_PLAN_H */
