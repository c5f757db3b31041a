// SPDX-License-Identifier: GPL-2.0-or-later
/* Any log of lines: the time is the value of field=, or starts the line. */
#include "timeline/input.h"
#include "timeline/words.h"

#include <ctype.h>

/* "Fri Mar  1 2024" */
#define DATE_WORDS 4

static double default_unit(const struct source *source)
{
	double unit = source->field ? unit_in_name(source->field) : 0;

	if (source->hz)
		return 1 / source->hz;
	return unit ? unit : 1;
}

static bool parse_time(const struct source *source, const char *text,
		       struct entry *entry)
{
	const char *end = text ? number_scan(text, false, &entry->time) : NULL;
	size_t letters = 0;

	if (!end)
		return false;
	entry->unit = 1;
	if (*end == '-' && scan_date(text, &entry->time))
		return true;
	if (*end == ':' && isdigit((unsigned char)end[1])) {
		entry->of_day = true;
		return scan_time_of_day(text, &entry->time);
	}
	while (isalpha((unsigned char)end[letters]) || (end[letters] & 0x80))
		letters++;
	entry->unit = letters ? unit_named(end, letters) : default_unit(source);
	/* Neither a decimal comma nor a date's slash ends a whole number. */
	return entry->unit && ends_value(end + letters) &&
	       !((end[0] == ',' || end[0] == '/') &&
		 isdigit((unsigned char)end[1]));
}

/* Also the priority that `dmesg -r` and pstore put first, as in "<6>". */
static const char *skip_indent(const char *line)
{
	size_t digits = *line == '<' ? strspn(line + 1, "0123456789") : 0;

	if (digits && line[digits + 1] == '>')
		line += digits + 2;
	return line + strspn(line, " \t[");
}

/* The first time of day among the words that a date may take, or NULL. */
static const char *behind_date(const char *text)
{
	struct number seconds;

	for (int words = 0; words < DATE_WORDS; words++) {
		text += strcspn(text, " \t=");
		if (*text == '=')
			break;
		text = skip_indent(text);
		if (scan_time_of_day(text, &seconds))
			return text;
	}
	return NULL;
}

/* A number that follows a bare whole number, or NULL. */
static const char *second_number(const char *start, struct number *number)
{
	const char *next = start + strspn(start, "0123456789");

	if (!isblank((unsigned char)*next))
		return NULL;
	next = skip_indent(next);
	return isdigit((unsigned char)*next) &&
			       number_scan(next, false, number) ?
		       next :
		       NULL;
}

/*
 * Where a line has its time, or NULL if that is in doubt. A bare whole number at
 * the start may be a year or a process id, or count the lines. So a time of day
 * behind it goes first, and so do seconds with microseconds. syslog's whole
 * seconds in turn give way to the kernel's own stamp.
 */
static const char *find_time(const struct source *source, const char *line)
{
	const char *start = skip_indent(line), *stamp, *later;
	struct entry entry = { 0 };

	if (parse_time(source, start, &entry) &&
	    (source->hz || source->bits ||
	     !isblank((unsigned char)start[strspn(start, "0123456789")])))
		return start;
	later = behind_date(start);
	if (!later) {
		later = second_number(start, &entry.time);
		if (!later)
			return start;
		return entry.time.decimals >= 6 ? later : NULL;
	}
	stamp = strstr(later, " kernel: [");
	if (stamp)
		stamp = skip_indent(stamp + strlen(" kernel: "));
	return stamp && parse_time(source, stamp, &entry) ? stamp : later;
}

bool starts_with_time(const struct source *source, const char *line)
{
	const char *time = find_time(source, line);
	struct entry entry;

	return !time || parse_time(source, time, &entry);
}

static void refuse_time(const struct source *source, const char *value,
			unsigned long line)
{
	if (!source->field)
		source_fail_at(
			source, line,
			value ? "does not start with a time (name the time's key with field=KEY)" :
				"starts with two numbers (give hz= if the leading number is the time, or else cut it off)");
	if (!value)
		source_fail_at(source, line,
			       "has a tag, but no %s=", source->field);
	source_fail_at(source, line, "%s=%.*s is not a number", source->field,
		       (int)strcspn(value, " \t"), value);
}

static void find_loss(struct source *source, const char *text)
{
	const char *value = find_value(text, source->lost_key);
	struct number count;

	if (value && number_scan(value, false, &count) && count.whole) {
		source_add_loss(source, source->stamps.count);
		source_count_lost(source, count.whole);
	}
}

/*
 * Take the tags of one message. If it is @timed, @entry has the time that its
 * container gave it, which only field= overrides.
 */
void read_log_message(struct source *source, const char *text,
		      struct entry *entry, bool timed)
{
	struct tags tags = { 0 };
	const char *value;
	bool tagged;

	text = source_words(source, text, entry->line);
	tagged = source_find_tags(source, text, entry->line, &tags);
	if (source->lost_key)
		find_loss(source, text);
	if (!tagged && !source->bits)
		return;
	if (source->field || !timed) {
		value = source->field ? find_value(text, source->field) :
					find_time(source, text);
		timed = parse_time(source, value, entry);
		if (tagged && !timed)
			refuse_time(source, value, entry->line);
	}
	if (timed)
		source_add(source, entry, &tags);
}

void read_log(struct source *source, struct dbf_lines *lines)
{
	while (source_next_line(source, lines)) {
		struct entry entry = { .line = lines->number, .cpu = -1 };

		if (lines->text[0] != '#')
			read_log_message(source, lines->text, &entry, false);
	}
}
