/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Keys and units of time, as they stand in a line of text. */
#ifndef DBF_TIMELINE_WORDS_H
#define DBF_TIMELINE_WORDS_H

#include "util/buf.h"
#include "cli/number.h"

/* The value of the whole word KEY= in @text, or NULL. */
const char *find_value(const char *text, const char *key);

/*
 * @text, or a copy in @words that has KEY=VALUE in place of its JSON object's
 * members. NULL if that object cannot be read.
 */
const char *spell_out_json(const char *text, struct dbf_buf *words);

/* Whether a number that stops at @end is all of its value. */
bool ends_value(const char *end);

/* Read 2024-02-12T10:15:33.5Z and its kin as seconds since 1970. */
bool scan_date(const char *text, struct number *seconds);

/* Read 10:15:33.5 as seconds since midnight. */
bool scan_time_of_day(const char *text, struct number *seconds);

/* Seconds in the unit that @text spells ("ms"), or 0. */
double unit_named(const char *text, size_t length);

/* Seconds in the unit of "mono_ns", "Time [ms]" or "(us)", or 0. */
double unit_in_name(const char *name);

#endif
