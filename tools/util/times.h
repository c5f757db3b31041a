/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Times, durations and counts as text. Times are nanoseconds since 1970. */
#ifndef DBF_UTIL_TIMES_H
#define DBF_UTIL_TIMES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define DBF_SECOND INT64_C(1000000000)
#define DBF_DAY (86400 * DBF_SECOND)
#define DBF_TIME_SIZE sizeof("2024-02-12T10:15:33.123456789Z")

int64_t dbf_now(void);

/* How many seconds the local clocks are ahead of UTC at @time. */
int dbf_local_offset(int64_t time);

/* The moment at which the local clocks show what those of UTC do at @shown. */
int64_t dbf_from_local(int64_t shown);

/* RFC 3339 in UTC, with nine digits. */
char *dbf_format_time(char text[DBF_TIME_SIZE], int64_t time);
/* The same in a buffer that lasts to the end of the caller's block. */
#define DBF_TIME_TEXT(time) dbf_format_time((char[DBF_TIME_SIZE]){ 0 }, time)

/*
 * "2024-02-12", perhaps with "T10:15", seconds, a fraction and "Z" or an
 * offset; UTC without one. Or seconds since 1970, perhaps after "@", with a
 * fraction after "." or, as in views, microseconds after ":".
 */
bool dbf_parse_time(const char *text, int64_t *time);

/*
 * Such a date at the start of @text; with @blank, one may stand before its zone.
 * Returns what follows, or NULL. @decimals counts the digits of its fraction, and
 * is -1 without a time of day.
 */
const char *dbf_scan_date(const char *text, bool blank, int64_t *time,
			  int *decimals);

/* "5min", "1.5 s", "1h30m". Units: ns, us, ms, s, m, h, d, w, or spelt out. */
bool dbf_parse_duration(const char *text, int64_t *nanoseconds);

/* Nanoseconds in the unit that @size bytes of @text spell, or 0. */
int64_t dbf_time_unit(const char *text, size_t size);

/* Nothing but decimal digits, worth at most @max. */
bool dbf_parse_count(const char *text, uint64_t max, uint64_t *count);

#endif /* DBF_UTIL_TIMES_H */
