// SPDX-License-Identifier: GPL-2.0-or-later
/* Times, durations and counts as text. */
#define _DEFAULT_SOURCE
#define _TIME_BITS 64 /* no time_t leaves this file */
#include "util/times.h"

#include <stdlib.h>
#include <strings.h>
#include <time.h>

#include "codec/digits.h"
#include "util/text.h"

#define DIGITS "0123456789"
#define MINUTE (60 * DBF_SECOND)
#define HOUR (60 * MINUTE)

int64_t dbf_now(void)
{
	struct timespec now;

	clock_gettime(CLOCK_REALTIME, &now);
	return (int64_t)now.tv_sec * DBF_SECOND + now.tv_nsec;
}

/* For every entry of `dbf show`, where strftime() is too slow. */
static char *put_digits(char *to, int64_t value, unsigned int digits,
			char after)
{
	to = dbf_put_digits(to, (uint32_t)value, digits);
	*to++ = after;
	return to;
}

char *dbf_format_time(char text[DBF_TIME_SIZE], int64_t time)
{
	int64_t rest = (time % DBF_SECOND + DBF_SECOND) % DBF_SECOND;
	time_t seconds = time / DBF_SECOND - (time % DBF_SECOND < 0);
	char *to = text;
	struct tm tm;

	gmtime_r(&seconds, &tm);
	to = put_digits(to, tm.tm_year + 1900, 4, '-');
	to = put_digits(to, tm.tm_mon + 1, 2, '-');
	to = put_digits(to, tm.tm_mday, 2, 'T');
	to = put_digits(to, tm.tm_hour, 2, ':');
	to = put_digits(to, tm.tm_min, 2, ':');
	to = put_digits(to, tm.tm_sec, 2, '.');
	*put_digits(to, rest, 9, 'Z') = '\0';
	return text;
}

int dbf_local_offset(int64_t time)
{
	time_t seconds = (time_t)(time / DBF_SECOND);
	struct tm local;

	return localtime_r(&seconds, &local) ? (int)local.tm_gmtoff : 0;
}

int64_t dbf_from_local(int64_t shown)
{
	time_t seconds = (time_t)(shown / DBF_SECOND);
	struct tm local;

	gmtime_r(&seconds, &local);
	local.tm_isdst = -1;
	return (int64_t)((uint64_t)shown +
			 (uint64_t)(mktime(&local) - seconds) * DBF_SECOND);
}

static bool take_number(const char **text, uint64_t max, uint64_t *value)
{
	if (!dbf_is_digit(**text))
		return false;
	errno = 0;
	*value = strtoull(*text, (char **)text, 10);
	return !errno && *value <= max;
}

bool dbf_parse_count(const char *text, uint64_t max, uint64_t *count)
{
	return take_number(&text, max, count) && !*text;
}

static bool take_char(const char **text, const char *choices)
{
	if (!**text || !strchr(choices, **text))
		return false;
	++*text;
	return true;
}

/* What the digits after a decimal point are worth of @unit. */
static int64_t take_fraction(const char **text, int64_t unit)
{
	int64_t value = 0;

	for (; dbf_is_digit(**text); ++*text) {
		unit /= 10;
		value += unit * (**text - '0');
	}
	return value;
}

/* strptime() would also take fewer digits, or blanks before them. */
static bool take_form(const char **text, const char *form, long size,
		      struct tm *tm)
{
	const char *end = strptime(*text, form, tm);

	if (!end || end - *text != size || memchr(*text, ' ', (size_t)size))
		return false;
	*text = end;
	return true;
}

/* Returns what follows "Z", "UTC" or an offset, or else @text. */
static const char *take_zone(const char *text, int64_t *time)
{
	int64_t sign = *text == '-' ? -1 : 1;
	const char *at = text;
	struct tm zone = { 0 };

	if (!strncasecmp(text, "UTC", 3))
		return text + 3;
	if (!take_char(&at, "+-") || !take_form(&at, "%H", 2, &zone))
		return text + (*text == 'Z' || *text == 'z');
	at += *at == ':' && dbf_is_digit(at[1]);
	if (dbf_is_digit(*at) && !take_form(&at, "%M", 2, &zone))
		return text;
	*time -= sign * (zone.tm_hour * HOUR + zone.tm_min * MINUTE);
	return at;
}

const char *dbf_scan_date(const char *text, bool blank, int64_t *time,
			  int *decimals)
{
	struct tm day = { 0 }, clock = { 0 };
	int day_of_month;

	/* The years whose nanoseconds fit. */
	if (!take_form(&text, "%Y-%m-%d", 10, &day) || day.tm_year < -222 ||
	    day.tm_year > 361)
		return NULL;
	day_of_month = day.tm_mday;
	*time = timegm(&day) * DBF_SECOND;
	*decimals = -1;
	/* A day that the month lacks has become one of its neighbour's. */
	if (day.tm_mday != day_of_month)
		return NULL;
	if (*text && dbf_is_digit(text[1]) && take_char(&text, "Tt ")) {
		if (!take_form(&text, "%H:%M", 5, &clock))
			return NULL;
		take_form(&text, ":%S", 3, &clock);
		*time += clock.tm_hour * HOUR + clock.tm_min * MINUTE +
			 clock.tm_sec * DBF_SECOND;
		*decimals = take_char(&text, ".,") ? (int)strspn(text, DIGITS) :
						     0;
		*time += *decimals ? take_fraction(&text, DBF_SECOND) : 0;
	}
	return take_zone(text + (blank && *text == ' '), time);
}

static bool parse_epoch(const char *text, int64_t *time)
{
	uint64_t seconds;

	take_char(&text, "@");
	if (!take_number(&text, INT64_MAX / DBF_SECOND - 1, &seconds))
		return false;
	*time = (int64_t)seconds * DBF_SECOND;
	/* Six digits, so that "10:15" is not taken for a time in 1970. */
	if (take_char(&text, strlen(text) == 7 ? ".:" : "."))
		*time += take_fraction(&text, DBF_SECOND);
	return !*text;
}

bool dbf_parse_time(const char *text, int64_t *time)
{
	int decimals;
	const char *end = dbf_scan_date(text, true, time, &decimals);

	return end ? !*end : parse_epoch(text, time);
}

int64_t dbf_time_unit(const char *text, size_t size)
{
	static const struct {
		const char *names;
		int64_t value;
	} units[] = {
		{ " ns nsec nanoseconds ", 1 },
		{ " us usec microseconds \xc2\xb5s \xce\xbcs ", 1000 },
		{ " ms msec milliseconds ", 1000000 },
		{ " s sec secs second seconds ", DBF_SECOND },
		{ " m min mins minute minutes ", MINUTE },
		{ " h hr hour hours ", HOUR },
		{ " d day days ", DBF_DAY },
		{ " w week weeks ", 7 * DBF_DAY },
	};
	char word[16];

	if (size > sizeof(word) - 3 || memchr(text, ' ', size))
		return 0;
	snprintf(word, sizeof(word), " %.*s ", (int)size, text);
	for (size_t i = 0; i < ARRAY_SIZE(units); i++)
		if (strstr(units[i].names, word))
			return units[i].value;
	return 0;
}

bool dbf_parse_duration(const char *text, int64_t *nanoseconds)
{
	*nanoseconds = 0;
	do {
		const char *fraction = "";
		uint64_t whole;
		int64_t unit;
		size_t size;

		if (!take_number(&text, INT64_MAX, &whole))
			return false;
		if (take_char(&text, ".")) {
			fraction = text;
			text += strspn(text, DIGITS);
		}
		take_char(&text, " ");
		size = strcspn(text, " 0123456789");
		unit = dbf_time_unit(text, size);
		text += size;
		if (!unit ||
		    whole >= (uint64_t)((INT64_MAX - *nanoseconds) / unit))
			return false;
		*nanoseconds +=
			(int64_t)whole * unit + take_fraction(&fraction, unit);
		take_char(&text, " ");
	} while (*text);
	return true;
}
