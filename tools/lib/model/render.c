// SPDX-License-Identifier: GPL-2.0-or-later
/* Records as the text of views. */
#include "lib/model/render.h"

#include "codec/digits.h"
#include "lib/model/source.h"
#include "util/times.h"

/* More than the columns before the data can take, a caller's name aside. */
#define HEADER_ROOM 80

/* Code page 037, with a dot for all that ASCII cannot print. */
static const char from_ebcdic[] = "................................"
				  "................................"
				  " ...........<(+|&.........!$*);."
				  "-/.........,%_>?.........`:#@'=\""
				  ".abcdefghi.......jklmnopqr......"
				  ".~stuvwxyz......^.........[]...."
				  "{ABCDEFGHI......}JKLMNOPQR......"
				  "\\.STUVWXYZ......0123456789......";

enum dbf_rendering dbf_rendering_of(const char *view)
{
	static const char *const names[] = { DBF_FIELDS,    DBF_SPRINTF,
					     DBF_HEX_ASCII, "ascii",
					     "ebcdic",	    "hex" };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		if (!strcmp(view, names[i]))
			return (enum dbf_rendering)i;
	return DBF_RENDER_CUSTOM;
}

static char *put_hex(char *to, const char *data, size_t size, bool blanks)
{
	for (size_t i = 0; i < size; i++) {
		to = dbf_put_hex(to, (unsigned char)data[i], 2);
		if (blanks)
			*to++ = ' ';
	}
	return to;
}

static char *put_ascii(char *to, const char *data, size_t size)
{
	for (size_t i = 0; i < size; i++)
		*to++ = (char)(data[i] >= ' ' && data[i] <= '~' ? data[i] :
								  '.');
	return to;
}

static void end_at(struct dbf_buf *buf, char *end)
{
	*end = '\0';
	buf->size = (size_t)(end - buf->data);
}

void dbf_add_hex(struct dbf_buf *buf, const char *data, size_t size)
{
	char *to = dbf_buf_reserve(buf, 2 * size);

	if (to)
		end_at(buf, put_hex(to, data, size, false));
}

static void add_padded(struct dbf_buf *buf, const char *data, size_t size,
		       size_t padding)
{
	char *to = dbf_buf_reserve(buf, 4 * (size + padding) + 2);

	if (!to)
		return;
	to = put_hex(to, data, size, true);
	for (size_t i = 0; i < padding; i++)
		to = put_hex(to, "", 1, true);
	*to++ = '|';
	*to++ = ' ';
	to = put_ascii(to, data, size);
	memset(to, '.', padding);
	end_at(buf, to + padding);
}

void dbf_add_hex_ascii(struct dbf_buf *buf, const char *data, size_t size)
{
	add_padded(buf, data, size, 0);
}

bool dbf_apply_view(struct dbf_record *record, enum dbf_rendering rendering,
		    struct dbf_buf *scratch)
{
	const char *data = record->data;
	size_t size = record->size;
	char *to;

	if (rendering > DBF_RENDER_FIELDS)
		record->text = NULL;
	if (rendering <= DBF_RENDER_SPRINTF || record->kind > DBF_RECORD_DATA)
		return true;
	record->newline = false;
	if (rendering == DBF_RENDER_HEX_ASCII) {
		record->kind = DBF_RECORD_DATA;
		return true;
	}
	scratch->size = 0;
	to = dbf_buf_reserve(scratch, 3 * size);
	if (!to)
		return false;
	if (rendering == DBF_RENDER_ASCII)
		to = put_ascii(to, data, size);
	else if (rendering == DBF_RENDER_HEX)
		to = put_hex(to, data, size, true) - (size > 0);
	else
		for (size_t i = 0; i < size; i++)
			*to++ = from_ebcdic[(unsigned char)data[i]];
	end_at(scratch, to);
	record->kind = DBF_RECORD_TEXT;
	record->data = scratch->data;
	record->size = scratch->size;
	return true;
}

static char *put_column(char *to, uint64_t value, unsigned int width,
			char after)
{
	to = dbf_put_decimal(to, (uint32_t)value, width);
	*to++ = after;
	return to;
}

static void add_header(struct dbf_buf *buf, const struct dbf_record *record,
		       bool exception)
{
	/* crash(8) and the console give a name and no address. */
	const char *symbol = record->caller ? NULL : record->symbol;
	char *to = dbf_buf_reserve(buf,
				   HEADER_ROOM + (symbol ? strlen(symbol) : 0));
	uint64_t time = (uint64_t)record->time, seconds = time / DBF_SECOND;

	if (!to)
		return;
	to = put_column(to, record->area, 2, ' ');
	to = dbf_put_digits(to, (uint32_t)(seconds / 100000000), 3);
	to = put_column(to, seconds % 100000000, 8, ':');
	to = put_column(to, time % DBF_SECOND / 1000, 6, ' ');
	to = put_column(to,
			record->level == DBF_NO_LEVEL ? 0 : record->level % 10,
			1, ' ');
	to = stpcpy(to, exception ? "* " : "- ");
	to = put_column(to, record->cpu, 4, ' ');
	if (symbol) {
		/* Without blanks, as tools split the columns on them. */
		for (*to++ = '<'; *symbol; symbol++)
			if ((unsigned char)*symbol > ' ')
				*to++ = *symbol;
		*to++ = '>';
	} else {
		to = dbf_put_hex(
			to, record->caller,
			record->caller > UINT32_MAX ?
				16 :
				(unsigned int)dbf_caller_digits(record->log));
	}
	end_at(buf, stpcpy(to, "  "));
}

static void add_slots(struct dbf_buf *buf, const struct dbf_record *record)
{
	const char *data = record->data;
	size_t left = record->size, slot = left ? left : 1;

	if (record->log->buf_size > 0 && !dbf_log_is_text(record->log))
		slot = (size_t)record->log->buf_size;
	do {
		size_t size = left < slot ? left : slot;

		add_header(buf, record, record->exception && size == left);
		add_padded(buf, data, size, slot - size);
		dbf_buf_add(buf, "\n", 1);
		data += size;
		left -= size;
	} while (left);
}

void dbf_add_view_lines(struct dbf_buf *buf, const struct dbf_record *record)
{
	if (record->kind == DBF_RECORD_GAP || record->incident)
		return;
	if (record->text) {
		add_header(buf, record, record->exception);
		dbf_buf_printf(buf, "%s\n", record->text);
		return;
	}
	if (record->kind == DBF_RECORD_DATA) {
		add_slots(buf, record);
		return;
	}
	if (record->kind == DBF_RECORD_TEXT)
		add_header(buf, record, record->exception);
	dbf_buf_add(buf, record->data, record->size);
	dbf_buf_add(buf, "\n", 1);
}
