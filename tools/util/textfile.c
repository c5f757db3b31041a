// SPDX-License-Identifier: GPL-2.0-or-later
#include "util/textfile.h"

#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FIRST_CAPACITY 65536

static int read_stream(struct textfile *file, FILE *stream)
{
	size_t capacity = FIRST_CAPACITY;

	for (;; capacity *= 2) {
		char *text = realloc(file->text, capacity + 1);

		if (!text)
			return -ENOMEM;
		file->text = text;
		file->size += fread(text + file->size, 1, capacity - file->size,
				    stream);
		text[file->size] = '\0';
		if (ferror(stream))
			return errno > 0 ? -errno : -EIO;
		if (file->size < capacity)
			return 0;
		if (capacity > SIZE_MAX / 4)
			return -EFBIG;
	}
}

/* Where a UTF-16 unit has its high byte, or -1 if this is not UTF-16. */
static int utf16_high_byte(const struct textfile *file)
{
	const unsigned char *b = (const unsigned char *)file->text;

	if (file->size >= 2 && b[0] == 0xff && b[1] == 0xfe)
		return 1;
	if (file->size >= 2 && b[0] == 0xfe && b[1] == 0xff)
		return 0;
	if (file->size >= 4 && b[0] && !b[1] && b[2] && !b[3])
		return 1;
	if (file->size >= 4 && !b[0] && b[1] && !b[2] && b[3])
		return 0;
	return -1;
}

static char *put_utf8(char *out, uint32_t code)
{
	static const unsigned char lead[] = { 0x00, 0xc0, 0xe0, 0xf0 };
	int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);

	*out++ = (char)(lead[more] | code >> 6 * more);
	while (more--)
		*out++ = (char)(0x80 | (code >> 6 * more & 0x3f));
	return out;
}

static uint32_t utf16_unit(const struct textfile *file, size_t index, int high)
{
	const unsigned char *b = (const unsigned char *)file->text + 2 * index;

	return (uint32_t)b[high] << 8 | b[!high];
}

/* By hand, because a static program has no iconv modules. */
static int decode_utf16(struct textfile *file, int high)
{
	size_t units = file->size / 2;
	char *text = malloc(units * 3 + 1), *out = text;

	if (!text)
		return -ENOMEM;
	for (size_t i = 0; i < units; i++) {
		uint32_t code = utf16_unit(file, i, high);

		if (code >> 10 == 0x36 && i + 1 < units &&
		    utf16_unit(file, i + 1, high) >> 10 == 0x37)
			code = 0x10000 + ((code & 0x3ff) << 10) +
			       (utf16_unit(file, ++i, high) & 0x3ff);
		else if (code >> 11 == 0x1b)
			code = 0xfffd;
		out = put_utf8(out, code);
	}
	*out = '\0';
	free(file->text);
	file->text = text;
	file->size = out - text;
	return 0;
}

static size_t colour_code_length(const char *text)
{
	size_t length;

	if (strncmp(text, "\033[", 2) != 0)
		return 0;
	length = 2 + strspn(text + 2, "0123456789;");
	return text[length] == 'm' || text[length] == 'K' ? length + 1 : 0;
}

/* Copy or replace what stands at @in; returns how many bytes that was. */
static size_t tidy_one(const char *in, char **out)
{
	size_t colour = colour_code_length(in);

	if (colour)
		return colour;
	if (!*in)
		return 1;
	if (!strncmp(in, "\xef\xbb\xbf", 3))
		return 3;
	if (!strncmp(in, "\xc2\xa0", 2)) {
		*(*out)++ = ' ';
		return 2;
	}
	if (*in == '\r') {
		/* Serial consoles give CR CR LF. */
		size_t length = in[1] == '\r' && in[2] == '\n' ? 3 :
				in[1] == '\n'		       ? 2 :
								 1;

		*(*out)++ = '\n';
		return length;
	}
	*(*out)++ = *in;
	return 1;
}

static void tidy(struct textfile *file)
{
	const char *in = file->text, *end = in + file->size;
	char *out = file->text;

	while (in < end) {
		size_t plain = strcspn(in, "\r\033\xc2\xef");

		if (out != in)
			memmove(out, in, plain);
		in += plain;
		out += plain;
		if (in < end)
			in += tidy_one(in, &out);
	}
	*out = '\0';
	file->size = out - file->text;
}

int textfile_adopt(struct textfile *file, char *bytes, size_t size)
{
	int high;

	*file = (struct textfile){ .text = bytes, .size = size };
	high = utf16_high_byte(file);
	if (high >= 0 && decode_utf16(file, high)) {
		textfile_free(file);
		return -ENOMEM;
	}
	tidy(file);
	return 0;
}

int textfile_load(struct textfile *file, const char *path)
{
	bool is_stdin = !strcmp(path, "-");
	FILE *stream = is_stdin ? stdin : fopen(path, "rb");
	int err;

	memset(file, 0, sizeof(*file));
	if (!stream)
		return errno > 0 ? -errno : -EIO;
	err = read_stream(file, stream);
	if (!is_stdin)
		(void)fclose(stream);
	if (!err)
		return textfile_adopt(file, file->text, file->size);
	textfile_free(file);
	return err;
}

char *textfile_next_line(struct textfile *file)
{
	char *line;
	size_t length;

	if (file->position >= file->size)
		return NULL;
	line = file->text + file->position;
	length = strcspn(line, "\n");
	line[length] = '\0';
	file->position += length + 1;
	file->line++;
	return line;
}

void textfile_free(struct textfile *file)
{
	free(file->text);
	memset(file, 0, sizeof(*file));
}
