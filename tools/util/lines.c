// SPDX-License-Identifier: GPL-2.0-or-later
/* Lines of text as people save them. */
#include "util/lines.h"

#define CHUNK ((size_t)65536)
#define REPLACEMENT 0xfffd

int dbf_utf16_high_byte(const unsigned char *head, size_t size)
{
	size_t pairs = (size < 512 ? size : 512) / 2, ascii[2] = { 0, 0 };

	if (pairs && head[0] == 0xff && head[1] == 0xfe)
		return 1;
	if (pairs && head[0] == 0xfe && head[1] == 0xff)
		return 0;
	for (size_t i = 0; i < 2 * pairs; i++)
		if (!head[i] && head[i ^ 1] >= '\t' && head[i ^ 1] < 0x7f)
			ascii[i & 1]++;
	for (int high = 0; high < 2; high++)
		if (pairs >= 8 && ascii[high] > pairs - pairs / 8)
			return high;
	return -1;
}

static void add_utf8(struct dbf_buf *buf, unsigned int code)
{
	static const unsigned char lead[] = { 0, 0, 0xc0, 0xe0, 0xf0 };
	size_t size = 1 + (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
	unsigned char bytes[4];

	for (size_t i = size - 1; i; i--, code >>= 6)
		bytes[i] = 0x80 | (code & 0x3f);
	bytes[0] = (unsigned char)(lead[size] | code);
	dbf_buf_add(buf, bytes, size);
}

static void add_utf16(struct dbf_lines *lines, unsigned int unit)
{
	unsigned int first = lines->surrogate;
	bool is_second = (unit & 0xfc00) == 0xdc00;

	lines->surrogate = 0;
	if (first && is_second) {
		add_utf8(&lines->buf,
			 0x10000 + ((first & 0x3ff) << 10) + (unit & 0x3ff));
		return;
	}
	if (first)
		add_utf8(&lines->buf, REPLACEMENT);
	if ((unit & 0xfc00) == 0xd800)
		lines->surrogate = unit;
	else
		add_utf8(&lines->buf, is_second ? REPLACEMENT : unit);
}

static ssize_t read_utf16(struct dbf_lines *lines, struct dbf_error *err)
{
	unsigned char units[4096];
	ssize_t got = dbf_input_read(lines->in, units, sizeof(units), err);
	int high = lines->utf16_high_byte;

	for (ssize_t i = 0; i + 1 < got; i += 2)
		add_utf16(lines, (unsigned int)units[i + high] << 8 |
					 units[i + !high]);
	return got;
}

/* Drop the lines already given out, and read on. */
static int refill(struct dbf_lines *lines, struct dbf_error *err)
{
	struct dbf_buf *buf = &lines->buf;
	ssize_t got;

	if (lines->next) {
		buf->size -= lines->next;
		memmove(buf->data, buf->data + lines->next, buf->size);
		lines->next = 0;
	}
	if (!dbf_buf_reserve(buf, CHUNK))
		return dbf_fail_memory(err);
	if (lines->utf16_high_byte >= 0) {
		got = read_utf16(lines, err);
	} else {
		got = dbf_input_read(lines->in, buf->data + buf->size, CHUNK,
				     err);
		buf->size += got > 0 ? (size_t)got : 0;
	}
	lines->ended = !got;
	return got < 0 ? -1 : 0;
}

static int start(struct dbf_lines *lines, struct dbf_error *err)
{
	const unsigned char *head;
	ssize_t size = dbf_input_peek(lines->in, &head, err);
	bool only_cr;

	if (size < 0)
		return -1;
	lines->utf16_high_byte = dbf_utf16_high_byte(head, (size_t)size);
	only_cr = !memchr(head, '\n', (size_t)size) &&
		  memchr(head, '\r', (size_t)size);
	lines->separator = only_cr ? '\r' : '\n';
	return refill(lines, err);
}

static size_t colour_size(const char *text)
{
	size_t size;

	if (text[0] != '\033' || text[1] != '[')
		return 0;
	size = 2 + strspn(text + 2, "0123456789;");
	return text[size] == 'm' || text[size] == 'K' ? size + 1 : 0;
}

void dbf_lines_clean(struct dbf_lines *lines, unsigned int what)
{
	char *to = lines->text + strcspn(lines->text, "\033\xc2");
	const char *from = to, *end = lines->text + lines->size;

	while (from < end) {
		if ((what & DBF_CLEAN_COLOURS) && colour_size(from)) {
			from += colour_size(from);
		} else if ((what & DBF_CLEAN_BLANKS) &&
			   !strncmp(from, "\xc2\xa0", 2)) {
			*to++ = ' ';
			from += 2;
		} else if ((what & DBF_CLEAN_NULS) && !*from) {
			from++;
		} else {
			*to++ = *from++;
		}
	}
	*to = '\0';
	lines->size = (size_t)(to - lines->text);
}

static void take_line(struct dbf_lines *lines, size_t size, bool terminated)
{
	char *text = lines->buf.data + lines->next;

	lines->next += size + terminated;
	/* A serial console that is logged through a terminal doubles the CR. */
	while (size && text[size - 1] == '\r')
		size--;
	/* Files that were joined with cat have a mark in the middle too. */
	if (size >= 3 && !memcmp(text, "\xef\xbb\xbf", 3)) {
		text += 3;
		size -= 3;
	}
	text[size] = '\0';
	lines->text = text;
	lines->size = size;
	lines->terminated = terminated;
	lines->number++;
	if (lines->clean)
		dbf_lines_clean(lines, DBF_CLEAN_ALL);
}

int dbf_lines_next(struct dbf_lines *lines, struct dbf_error *err)
{
	size_t searched = 0;

	if (!lines->separator && start(lines, err))
		return -1;
	for (;;) {
		const char *text = lines->buf.data + lines->next;
		size_t size = lines->buf.size - lines->next;
		const char *end = memchr(text + searched, lines->separator,
					 size - searched);

		if (end)
			size = (size_t)(end - text);
		if (size > DBF_LINE_LIMIT)
			return dbf_fail(
				err,
				"%s: line %lu is longer than the limit of %zu MiB (is this a text file?)",
				lines->in->name, lines->number + 1,
				DBF_LINE_LIMIT >> 20);
		if (end || (lines->ended && size)) {
			take_line(lines, size, end != NULL);
			return 1;
		}
		if (lines->ended)
			return 0;
		searched = size;
		if (refill(lines, err))
			return -1;
	}
}

int dbf_lines_join(struct dbf_lines *lines, struct dbf_buf *text,
		   struct dbf_error *err)
{
	int more;

	dbf_buf_add(text, "", 0);
	while ((more = dbf_lines_next(lines, err)) > 0) {
		dbf_buf_add(text, lines->text, lines->size);
		dbf_buf_add(text, "\n", 1);
	}
	return text->failed ? dbf_fail_memory(err) : more;
}

void dbf_lines_free(struct dbf_lines *lines)
{
	dbf_buf_free(&lines->buf);
}
