// SPDX-License-Identifier: GPL-2.0
/* Printing a log's text, which may hold any bytes, and its times. */
#include "print.h"

#include <stdbool.h>
#include <stdlib.h>
#include <time.h>
#include <wctype.h>

#define NSEC_PER_SEC 1000000000

static void print_text(FILE *stream, const char *text, bool json)
{
	while (*text) {
		wchar_t code;
		int size = mbtowc(&code, text, MB_CUR_MAX);

		if (size < 0 || code > 0x10ffff || iswcntrl(code)) {
			fprintf(stream, json ? "\\u%04x" : "\\x%02x",
				(unsigned char)*text++);
			continue;
		}
		if (json && (code == '"' || code == '\\'))
			putc('\\', stream);
		fwrite(text, 1, size, stream);
		text += size;
	}
}

void print_escaped(FILE *stream, const char *text)
{
	print_text(stream, text, false);
}

void print_json_string(const char *text)
{
	if (!text) {
		fputs("null", stdout);
		return;
	}
	putchar('"');
	print_text(stdout, text, true);
	putchar('"');
}

void print_time(FILE *stream, int64_t time)
{
	time_t seconds = time / NSEC_PER_SEC;
	char text[32];

	strftime(text, sizeof(text), "%FT%T", gmtime(&seconds));
	fprintf(stream, "%s.%09dZ", text, abs((int)(time % NSEC_PER_SEC)));
}
