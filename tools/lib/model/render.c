// SPDX-License-Identifier: GPL-2.0-or-later
/* Records as the text of views. */
#include "lib/model/render.h"

#include <inttypes.h>

#include "lib/model/source.h"
#include "util/times.h"

static const char hex_digits[] = "0123456789abcdef";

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
		*to++ = hex_digits[(unsigned char)data[i] >> 4];
		*to++ = hex_digits[data[i] & 0xf];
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

static void add_header(struct dbf_buf *buf, const struct dbf_record *record,
		       bool exception)
{
	uint64_t time = (uint64_t)record->time;

	dbf_buf_printf(buf, "%02u %011" PRIu64 ":%06u %u %c %04u ",
		       record->area, time / DBF_SECOND,
		       (unsigned int)(time % DBF_SECOND / 1000),
		       record->level == DBF_NO_LEVEL ? 0 : record->level % 10,
		       exception ? '*' : '-', record->cpu);
	if (record->caller || !record->symbol) {
		dbf_buf_printf(buf, "%0*" PRIx64 "  ",
			       record->caller > UINT32_MAX ?
				       16 :
				       dbf_caller_digits(record->log),
			       record->caller);
		return;
	}
	/* A name alone; without blanks, as tools split the columns on them. */
	dbf_buf_add(buf, "<", 1);
	for (const char *at = record->symbol; *at; at++)
		dbf_buf_add(buf, at, (unsigned char)*at > ' ');
	dbf_buf_add(buf, ">  ", 3);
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
