/* SPDX-License-Identifier: GPL-2.0 */
/* What a format asks of its arguments. */
#ifndef _DBF_PLAN_H
#define _DBF_PLAN_H

#include <linux/types.h>

/*
 * A plan sums up a format in 32 bits. It has the size of a message's words, with
 * the format's own, and a bit for each argument that is a plain %s and no name.
 * Most formats have a simple plan, with none of the flags below: then that is all
 * that a writer needs. The others are parsed at each call.
 */
#define DBF_PLAN_SIZE(plan) ((plan) & 0xfff)
#define DBF_PLAN_MAX_SIZE (65 * sizeof(u64))
#define DBF_PLAN_MAX_STRINGS 12
#define DBF_PLAN_STRING(argument) (0x1000U << (argument))
#define DBF_PLAN_STRINGS(plan) ((plan) / DBF_PLAN_STRING(0))
#define DBF_PLAN_ALL_STRINGS \
	(DBF_PLAN_STRING(DBF_PLAN_MAX_STRINGS) - DBF_PLAN_STRING(0))

#define DBF_PLAN_PARSE 0x1000000U
#define DBF_PLAN_SECRET_STRINGS 0x2000000U /* those that are not constant */
#define DBF_PLAN_SECRET_ARGUMENTS 0x4000000U /* all of them */
#define DBF_PLAN_NONE 0x8000000U /* it has to be left to vsnprintf() */
#define DBF_PLAN_NO_STRING 0x10000000U /* as a %s, this text must be copied */
#define DBF_PLAN_UNKNOWN (DBF_PLAN_NONE | DBF_PLAN_NO_STRING)
#define DBF_PLAN_IS_SIMPLE(plan) ((plan) < DBF_PLAN_PARSE)

/* What goes before the format of a message that has a name. */
#define DBF_NAME_FORMAT "%s: "
#define DBF_MAX_EXTENSION_LENGTH 31

u32 dbf_plan_of(const char *format, bool is_named, bool heeds_secrets);

/* In secrecy.c. Returns a DBF_PLAN_SECRET_*, or 0. Buffers are secret anyway. */
u32 dbf_secrecy_of(const char *format);

#endif /* _DBF_PLAN_H */
