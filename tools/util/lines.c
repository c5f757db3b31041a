// SPDX-License-Identifier: GPL-2.0-or-later
/* Lines of text as people save them. */
#include "util/lines.h"

#define CHUNK ((size_t)65536)

bool dbf_is_utf16(const unsigned char *head, size_t size)
{
	return size >= 2 &&
	       (!memcmp(head, "\xff\xfe", 2) || !memcmp(head, "\xfe\xff", 2));
}

/* What is left in @units is half a character, which the next call completes. */
static ssize_t read_utf16(struct dbf_lines *lines, struct dbf_error *err)
{
	char *from = lines->units, *to = lines->buf.data + lines->buf.size;
	size_t room = CHUNK, *left = &lines->nr_units;
	ssize_t got = dbf_input_read(lines->in, from + *left,
				     sizeof(lines->units) - *left, err);

	if (got <= 0)
		return got;
	*left += (size_t)got;
	if (iconv(lines->utf16, &from, left, &to, &room) == (size_t)-1 &&
	    errno == EILSEQ) {
		lines->in->damage = "the text is not valid UTF-16";
		got = 0;
	}
	memmove(lines->units, from, *left);
	lines->buf.size += CHUNK - room;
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
	if (lines->utf16) {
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
	const unsigned char *head = lines->in->head;
	size_t size = lines->in->head_size;
	bool only_cr = !memchr(head, '\n', size) && memchr(head, '\r', size);

	if (dbf_is_utf16(head, size)) {
		iconv_t utf16 = iconv_open("UTF-8", "UTF-16");

		if ((intptr_t)utf16 == -1)
			return dbf_fail(
				err,
				"%s: this system's iconv cannot read UTF-16 (save it as UTF-8)",
				lines->in->name);
		lines->utf16 = utf16;
	}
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
	if (lines->utf16)
		iconv_close(lines->utf16);
	lines->utf16 = NULL;
}
