// SPDX-License-Identifier: GPL-2.0-or-later
/* Writing untrusted bytes so that they stay text. */
#include "cli/escape.h"

#include <iconv.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* Bytes in the printable character at @text; 0 for a control or bad UTF-8. */
static size_t printable_size(const char *text, size_t left)
{
	/* Unlike mbrtowc(), this needs no locale, nor any file of the system. */
	static _Thread_local iconv_t utf8;
	wchar_t code = 0;
	char *from = (char *)text, *to = (char *)&code;
	size_t room = sizeof(code);

	if (!(*text & 0x80))
		return *text >= ' ' && *text != 0x7f;
	if (!utf8)
		utf8 = iconv_open("WCHAR_T", "UTF-8");
	if ((intptr_t)utf8 != -1)
		iconv(utf8, &from, &left, &to, &room);
	return code >= 0xa0 && code <= 0x10ffff ? (size_t)(from - text) : 0;
}

static void write_escaped(FILE *out, const char *text, size_t size, bool json)
{
	size_t plain = 0, at = 0;

	while (at < size) {
		unsigned char byte = (unsigned char)text[at];
		bool is_special = json && (byte == '"' || byte == '\\');
		size_t step = is_special ? 0 :
					   printable_size(text + at, size - at);

		at += step;
		if (step)
			continue;
		fwrite(text + plain, 1, at++ - plain, out);
		/* U+0080 to U+009F are valid, but are controls. */
		if (json && byte == 0xc2 && at < size &&
		    (text[at] & 0xe0) == 0x80)
			byte = (unsigned char)text[at++];
		if (is_special)
			fprintf(out, "\\%c", byte);
		else if (json && (byte == '\n' || byte == '\t'))
			fputs(byte == '\n' ? "\\n" : "\\t", out);
		else
			fprintf(out,
				json	     ? "\\u%04x" :
				byte == '\t' ? "%c" :
					       "\\x%02x",
				byte);
		plain = at;
	}
	fwrite(text + plain, 1, size - plain, out);
}

void dbf_json_string(FILE *out, const char *text, size_t size)
{
	putc('"', out);
	write_escaped(out, text, size, true);
	putc('"', out);
}

void dbf_terminal_text(FILE *out, const char *text, size_t size)
{
	write_escaped(out, text, size, false);
}

/* Spreadsheets skip blanks, and may skip quotes, before they look for one. */
static bool starts_formula(const char *text, size_t size)
{
	size_t at = 0;

	while (at < size &&
	       (text[at] == ' ' || text[at] == '\n' || text[at] == '"'))
		at++;
	return at < size && text[at] && strchr("=+-@\t\r", text[at]);
}

/*
 * A spreadsheet that splits at semicolons or tabs takes the quote behind a comma
 * for text, so a cell of its own starts behind each of these.
 */
static bool may_end_cell(char byte)
{
	return byte == ';' || byte == '\t' || byte == '\n' || byte == '\r';
}

void dbf_csv_cell(FILE *out, const char *text, size_t size)
{
	bool quote = false;

	/* Semicolons and tabs separate cells in some locales. */
	for (size_t i = 0; i < size && !quote; i++)
		quote = text[i] == ',' || text[i] == '"' || text[i] == ';' ||
			(unsigned char)text[i] < ' ';
	if (quote)
		putc('"', out);
	for (size_t at = 0; at < size; at++) {
		if ((!at ||
		     (may_end_cell(text[at - 1]) && !may_end_cell(text[at]))) &&
		    starts_formula(text + at, size - at))
			putc('\'', out);
		if (text[at] == '"')
			putc('"', out);
		if (text[at])
			putc(text[at], out);
		else
			fputs("\\x00", out);
	}
	if (quote)
		putc('"', out);
}
