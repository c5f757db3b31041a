// SPDX-License-Identifier: GPL-2.0
/* Turning the data of a message into text, by the rules in dbf_format.h. */

#include "message/conversion.h"
#include "message/dictionary.h"
#include "message/digits.h"
#include "message/render.h"

/* What stays free for the mark, a newline and a NUL. */
#define RESERVE (DBF_RENDER_SIZE - DBF_TEXT_MAX)
#define MARK_LENGTH (sizeof(DBF_CUT_MARK) - 1)

struct renderer {
	char *out;
	size_t room;
	bool cut; /* the room or the data has run out */
	bool hash_pointers;

	const char *format;
	const u8 *data;
	size_t size;
	size_t next_word;
	size_t next_string; /* 0 until the first copy */
};

/* Takes up to @length bytes of the room, and returns how many it got. */
static __always_inline size_t take_room(struct renderer *r, size_t length)
{
	if (length > r->room) {
		length = r->room;
		r->cut = true;
	}
	r->out += length;
	r->room -= length;
	return length;
}

static __always_inline void put(struct renderer *r, const void *bytes,
				size_t length)
{
	char *out = r->out;

	memcpy(out, bytes, take_room(r, length));
}

static void pad(struct renderer *r, int width, size_t length)
{
	char *out = r->out;

	if (width > 0 && width > length)
		memset(out, ' ', take_room(r, width - length));
}

static u64 take_value(struct renderer *r, size_t stored)
{
	unsigned long word;
	u64 wide;

	if (r->next_word + stored > r->size) {
		r->cut = true;
		return 0;
	}
	r->next_word += stored;
	if (stored > sizeof(word)) {
		memcpy(&wide, r->data + r->next_word - stored, sizeof(wide));
		return wide;
	}
	memcpy(&word, r->data + r->next_word - stored, sizeof(word));
	return word;
}

static int take_star(struct renderer *r, int low, int high)
{
	int value = take_value(r, sizeof(long));

	return clamp(value, low, high);
}

/* Returns the next copied string, and shortens @length if it is not whole. */
static const char *take_copy(struct renderer *r, size_t *length)
{
	struct dbf_plan plan;
	size_t start;

	if (!r->next_string) {
		dbf_conversion_plan(r->format, &plan);
		r->next_string = plan.word_bytes;
	}
	start = min(r->next_string, r->size);
	r->next_string += *length;
	if (*length > r->size - start) {
		*length = r->size - start;
		r->cut = true;
	}
	return r->data + start;
}

/* A negative @width pads on the right. */
static void put_string(struct renderer *r, u32 reference, int width)
{
	size_t length = DBF_STRING_LENGTH(reference), mark = 0;
	const char *bytes;

	if (reference & DBF_STRING_COPY) {
		bytes = take_copy(r, &length);
		if (r->cut)
			width = 0;
		else if (reference & DBF_STRING_CUT)
			mark = MARK_LENGTH;
	} else {
		bytes = dbf_dictionary_text(reference)->bytes;
		length = dbf_dictionary_text(reference)->length;
	}
	pad(r, width, length + mark);
	put(r, bytes, length);
	put(r, DBF_CUT_MARK, mark);
	pad(r, -width, length + mark);
}

/* Builds "%<flags>*[.*]<type>" for snprintf(). */
static void respell(char *spec, const struct dbf_conversion *c,
		    const char *rest)
{
	*spec++ = '%';
	memcpy(spec, c->flags, c->nr_flags);
	memcpy(spec + c->nr_flags, rest, strlen(rest) + 1);
}

static void put_pointer(struct renderer *r, const struct dbf_conversion *c,
			bool has_width, unsigned long value)
{
	/* Without a width, a pointer is padded with zeros to its full size. */
	int width = has_width ? c->width : 2 * sizeof(void *);
	bool has_precision = c->precision != DBF_NOT_GIVEN;
	char spec[DBF_MAX_FLAGS + 10];
	size_t end;

	respell(spec, c, has_width ? "*" : "0*");
	end = strlen(spec);
	scnprintf(spec + end, sizeof(spec) - end, "%sp%s",
		  has_precision ? ".*" : "",
		  c->type == 'p' && r->hash_pointers ? "" : "x");
	if (has_precision)
		take_room(r, snprintf(r->out, r->room + 1, spec, width,
				      c->precision, (void *)value));
	else
		take_room(r, snprintf(r->out, r->room + 1, spec, width,
				      (void *)value));
}

/* Not inline, so that plain decimal numbers do not pay for its buffers. */
static noinline void put_any_number(struct renderer *r,
				    const struct dbf_conversion *c, u64 value)
{
	char spec[DBF_MAX_FLAGS + 10], rest[] = "*.*ll?";

	rest[sizeof(rest) - 2] = c->type;
	respell(spec, c, rest);
	take_room(r, snprintf(r->out, r->room + 1, spec, c->width,
			      max(c->precision, 0), value));
}

static void put_number(struct renderer *r, const struct dbf_conversion *c,
		       u64 value)
{
	bool is_signed = c->type == 'd' || c->type == 'i';
	unsigned int top_bit = c->size * BITS_PER_BYTE - 1;

	value = is_signed ? sign_extend64(value, top_bit) :
			    value & GENMASK_ULL(top_bit, 0);

	if ((is_signed || c->type == 'u') && value <= U32_MAX && !c->nr_flags &&
	    !c->width && c->precision <= 0 && r->room >= sizeof("4294967295"))
		take_room(r, dbf_put_decimal(r->out, value, 1) - r->out);
	else
		put_any_number(r, c, value);
}

static void put_conversion(struct renderer *r, struct dbf_conversion *c)
{
	bool has_width = c->width != DBF_NOT_GIVEN;
	u64 value;
	char byte;

	if (c->width == DBF_FROM_ARGUMENT)
		c->width = take_star(r, -DBF_WIDTH_MAX, DBF_WIDTH_MAX);
	else if (!has_width)
		c->width = 0;
	if (c->nr_flags && c->width > 0 && memchr(c->flags, '-', c->nr_flags))
		c->width = -c->width;
	if (c->precision == DBF_FROM_ARGUMENT)
		c->precision = take_star(r, 0, DBF_PRECISION_MAX);
	value = take_value(r, dbf_conversion_stored(c));
	if (r->cut)
		return;

	switch (c->type) {
	case 's':
		put_string(r, value, c->width);
		break;
	case 'c':
		byte = value;
		pad(r, c->width, 1);
		put(r, &byte, 1);
		pad(r, -c->width, 1);
		break;
	case 'p':
	case 'P':
		put_pointer(r, c, has_width, value);
		break;
	default:
		put_number(r, c, value);
	}
}

/* Returns the next '%' or the end. Most runs are too short to pay for memcpy(). */
static const char *put_literal(struct renderer *r, const char *format)
{
	char *out = r->out;
	size_t length;

	for (length = 0; format[length] && format[length] != '%'; length++)
		if (length < r->room)
			out[length] = format[length];
	take_room(r, length);
	return format + length;
}

static void put_format(struct renderer *r)
{
	const char *next = r->format;
	struct dbf_conversion conversion;

	while (!r->cut) {
		const char *percent = put_literal(r, next);

		if (!*percent || r->cut)
			return;
		/* It passed when the message was captured. */
		next = dbf_conversion_parse(percent, &conversion);
		if (conversion.type == '%')
			put(r, "%", 1);
		else
			put_conversion(r, &conversion);
	}
}

/*
 * Writes the text of a message and a NUL, and returns the text's length. It
 * leaves room for a newline. Any context.
 */
size_t dbf_render(char *out, size_t out_size, const void *data, size_t size,
		  bool hash_pointers)
{
	struct renderer r = {
		.out = out,
		.room = min_t(size_t, out_size, DBF_RENDER_SIZE) - RESERVE,
		.hash_pointers = hash_pointers,
		.format = "",
		.data = data,
		.size = size,
	};
	u32 format = take_value(&r, sizeof(long));

	if (format & DBF_STRING_COPY) {
		put_string(&r, format, 0);
	} else if (!r.cut) {
		r.format = dbf_dictionary_text(format)->bytes;
		put_format(&r);
	}
	if (r.cut) {
		memcpy(r.out, DBF_CUT_MARK, MARK_LENGTH);
		r.out += MARK_LENGTH;
	}
	*r.out = '\0';
	return r.out - out;
}
