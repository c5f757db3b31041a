// SPDX-License-Identifier: GPL-2.0-or-later
/* The parts of a printed entry, in all the forms that they take in the wild. */
#include "lib/text/header.h"

#include <uapi/dbf_format.h>

#include "util/times.h"

static int hex_value(char c)
{
	if (dbf_is_digit(c))
		return c - '0';
	c |= 0x20;
	return c >= 'a' && c <= 'f' ? c - 'a' + 10 : -1;
}

int dbf_hex_byte(const char *text)
{
	int high = hex_value(text[0]), low = high < 0 ? -1 : hex_value(text[1]);

	return low < 0 ? -1 : high << 4 | low;
}

static uint64_t decimal(const char *from, const char *to)
{
	uint64_t value = 0;

	while (from < to)
		value = value * 10 + (uint64_t)(*from++ - '0');
	return value;
}

/* A number of @min to @max digits, and the blanks that must follow it. */
static bool take_column(char **text, int min, int max, uint64_t *value)
{
	char *end = *text;

	while (dbf_is_digit(*end) && end - *text < max)
		end++;
	if (end - *text < min || dbf_skip_blank(end) == end)
		return false;
	*value = decimal(*text, end);
	*text = dbf_skip_blanks(end);
	return true;
}

/* crash(8) pads the name, on either side: "<ring_poll      +0042>". */
static char *take_symbol(char *text, struct dbf_header *header)
{
	const char *name = text + 1;
	size_t size = 0;

	for (text = dbf_skip_blanks(name); *text != '>'; text++) {
		if (!*text || text - name >= DBF_SYMBOL_MAX)
			return NULL;
		if (*text == '+')
			while (size && header->symbol[size - 1] == ' ')
				size--;
		header->symbol[size++] =
			(char)(dbf_is_blank(*text) ? ' ' : *text);
	}
	if (size == 1 && header->symbol[0] == '?')
		size = 0;
	header->symbol[size] = '\0';
	return text + 1;
}

/* What %pS prints, "poll+0x9a/0x120 [net]", is kept without the size. */
static char *take_function(char *text, struct dbf_header *header)
{
	static const char hex[] = "0123456789abcdef";
	size_t name = strcspn(text, "+ \t"), module = 0;
	char *end = text + name;

	if (!name || strncmp(end, "+0x", 3) != 0)
		return NULL;
	name += 3 + strspn(end + 3, hex);
	end = text + name;
	if (!strncmp(end, "/0x", 3))
		end += 3 + strspn(end + 3, hex);
	if (!strncmp(end, " [", 2) && end[2 + strcspn(end + 2, "] ")] == ']')
		module = strcspn(end, "]") + 1;
	if (name + module > DBF_SYMBOL_MAX)
		return NULL;
	sprintf(header->symbol, "%.*s%.*s", (int)name, text, (int)module, end);
	return end + module;
}

static char *take_caller(char *text, struct dbf_header *header)
{
	/* What %p printed in some kernels. */
	static const char *const hidden[] = { "(____ptrval____)", "(ptrval)",
					      "(null)" };
	char *start = text;
	uint64_t caller = 0;
	int digits = 0;

	header->caller = 0;
	header->caller_digits = 0;
	header->symbol[0] = '\0';
	if (*text == '<')
		return take_symbol(text, header);
	for (size_t i = 0; *text == '(' && i < ARRAY_SIZE(hidden); i++)
		if (dbf_starts(text, hidden[i]))
			return text + strlen(hidden[i]);
	if (text[0] == '0' && text[1] == 'x')
		text += 2;
	for (int value; digits < 16 && (value = hex_value(*text)) >= 0;
	     text++) {
		caller = caller << 4 | (uint64_t)value;
		digits++;
	}
	if (*text && dbf_skip_blank(text) == text)
		return take_function(start, header);
	header->caller = caller;
	header->caller_digits = digits;
	/* Unless a blank follows, an odd width means that the line was cut. */
	return digits == 8 || digits == 16 || (digits && *text) ? text : NULL;
}

/* From the microseconds on. */
static bool parse_right(char *text, struct dbf_header *header)
{
	uint64_t microseconds, level, cpu;
	char flag;

	if (!take_column(&text, 6, 6, &microseconds) ||
	    !take_column(&text, 1, 1, &level) || level > 7)
		return false;
	/* Mail programs turn a hyphen between blanks into a dash. */
	flag = *text;
	if (dbf_starts(text, "\xe2\x80\x93") ||
	    dbf_starts(text, "\xe2\x80\x94")) {
		flag = '-';
		text += 2;
	}
	if ((flag != '-' && flag != '*') ||
	    dbf_skip_blank(text + 1) == text + 1)
		return false;
	text = dbf_skip_blanks(text + 1);
	if (!take_column(&text, 1, 5, &cpu) || cpu > UINT16_MAX)
		return false;
	text = take_caller(text, header);
	if (!text || (*text && dbf_skip_blank(text) == text))
		return false;
	header->data = dbf_skip_blank(dbf_skip_blank(text));
	header->entry = (struct dbf_entry){
		.time = (int64_t)microseconds * 1000,
		.cpu = (uint16_t)cpu,
		.level = (uint8_t)level,
		.exception = flag == '*',
	};
	return true;
}

static char *digits_before(const char *text, char *at, int max)
{
	while (at > text && dbf_is_digit(at[-1]) && max--)
		at--;
	return at;
}

/* Areas have two digits, up to 99; they print in order, empty ones aside. */
static char *area_before(const char *text, char *end, unsigned int last_area)
{
	char *first = digits_before(text, end, 4), *start = end - 2;

	if (end - first <= 2)
		return first;
	if (*first != '0' && decimal(first, end) < DBF_MAX_AREAS &&
	    last_area == DBF_NO_AREA &&
	    text + strspn(text, "> \t\xa0") == first)
		return first;
	if (last_area == DBF_NO_AREA || last_area < 99)
		return start;
	while (start > first && decimal(start, end) < last_area)
		start--;
	return decimal(start, end) < DBF_MAX_AREAS ? start : end - 2;
}

/* The area and the seconds, which end at @colon. */
static bool parse_left(char *text, char *colon, unsigned int last_area,
		       struct dbf_header *header)
{
	char *seconds = digits_before(text, colon, 11);
	uint64_t value = decimal(seconds, colon);
	char *area_end = seconds;

	while (area_end > text && (dbf_is_blank(area_end[-1]) ||
				   dbf_starts(area_end - 1, "\xc2\xa0")))
		area_end--;
	if (colon - seconds < 10 || area_end == seconds ||
	    value >= INT64_MAX / DBF_SECOND)
		return false;
	header->start = area_before(text, area_end, last_area);
	header->entry.time += (int64_t)value * DBF_SECOND;
	header->entry.area = (uint16_t)decimal(header->start, area_end);
	return header->start < area_end;
}

bool dbf_find_header(char *text, const char *end, unsigned int last_area,
		     struct dbf_header *header)
{
	char *colon = text;

	for (; (colon = memchr(colon, ':', (size_t)(end - colon))); colon++)
		if (colon > text && dbf_is_digit(colon[-1]) &&
		    parse_right(colon + 1, header) &&
		    parse_left(text, colon, last_area, header))
			return true;
	return false;
}

bool dbf_head_has_entry(const unsigned char *head, size_t size)
{
	struct dbf_header header;
	char start[4096];

	size = dbf_min(size, sizeof(start) - 1);
	memcpy(start, head, size);
	start[size] = '\0';
	return dbf_find_header(start, start + size, DBF_NO_AREA, &header);
}

bool dbf_looks_like_entry(const char *text)
{
	static const char digits[] = "0123456789";
	size_t area = strspn(text, digits), seconds;

	if (area < 2 || area > 4 || !dbf_is_blank(text[area]))
		return false;
	text = dbf_skip_blanks(text + area);
	seconds = strspn(text, digits);
	return seconds == 11 && text[seconds] == ':';
}

/* Blanks are passed over, as mail and web pages do not keep them. */
static bool characters_agree(const char *text, const char *end,
			     const struct dbf_buf *bytes)
{
	for (size_t i = 0; i < bytes->size; i++) {
		unsigned char byte = (unsigned char)bytes->data[i];

		if (byte == ' ')
			continue;
		text = dbf_skip_blanks(text);
		if (text >= end)
			return false;
		/* Old kernels print Latin-1, which may have become UTF-8. */
		if (byte >= 0xa0 && (*text & 0xfe) == 0xc2 &&
		    (text[1] & 0xc0) == 0x80 && (unsigned char)*text != byte)
			text++;
		else if (*text != '.' && (unsigned char)*text != byte)
			return false;
		text++;
	}
	return dbf_skip_blanks(text) >= end;
}

bool dbf_parse_hex_ascii(const char *text, const char *end, bool trusted,
			 struct dbf_buf *bytes)
{
	size_t size = 0;
	char *to;
	int byte;

	bytes->size = 0;
	if (dbf_hex_byte(text) < 0)
		return false;
	to = dbf_buf_reserve(bytes, (size_t)(end - text) / 3);
	while (to && (byte = dbf_hex_byte(text)) >= 0 &&
	       dbf_is_blank(text[2])) {
		to[size++] = (char)byte;
		text = dbf_skip_blanks(text + 2);
	}
	bytes->size = size;
	if (*text != '|')
		return false;
	/* Anything longer has more in it than this entry. */
	if (trusted && (size_t)(end - text) <= size + 2)
		return true;
	return characters_agree(text + 1, end, bytes);
}
