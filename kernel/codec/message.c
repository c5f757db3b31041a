// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Turning the data of a message into text, by the rules in dbf_format.h.
 *
 * Each put_ and take_ function that returns a bool returns false where the data ends.
 */

#include <uapi/dbf_format.h>

#include "codec/digits.h"
#include "codec/message.h"

/* Of one message. That of a %pV has its own. */
struct rendering {
	struct dbf_output *out;
	const struct dbf_message_origin *origin;
	unsigned int *faults;
	unsigned int depth;
	const char *format;
	const char *data;
	size_t size;
	/* Offsets in @data. That of the copies is 0 until one is needed. */
	size_t first_argument, next_word, next_copy;
};

static const struct dbf_conversion bare = { .type = 's' };

static bool put_message(struct rendering *r);

static void put_string(struct rendering *r, const struct dbf_conversion *c,
		       const void *bytes, size_t size, const char *mark)
{
	long blanks = c->width - (long)(size + strlen(mark));

	dbf_output_fill(r->out, ' ', c->left ? 0 : blanks);
	dbf_output_bytes(r->out, bytes, size);
	dbf_output_text(r->out, mark);
	dbf_output_fill(r->out, ' ', c->left ? blanks : 0);
}

static void put_lost(struct rendering *r, const char *what, uint32_t id)
{
	*r->faults |= DBF_MESSAGE_DAMAGED;
	dbf_output_text(r->out, what);
	dbf_output_plain(r->out, 'x', id);
	dbf_output_text(r->out, "]");
}

static bool take_word(struct rendering *r, size_t size, uint64_t *word)
{
	if (size > r->size - r->next_word)
		return false;
	*word = dbf_codec_load(r->data + r->next_word, size,
			       r->origin->big_endian);
	r->next_word += size;
	return true;
}

static bool take_star(struct rendering *r, int low, int high, int *value)
{
	uint64_t word;

	if (!take_word(r, r->origin->word_size, &word))
		return false;
	*value = (int32_t)word;
	*value = *value < low ? low : *value > high ? high : *value;
	return true;
}

static bool take_stars(struct rendering *r, struct dbf_conversion *c)
{
	if (c->star_width) {
		if (!take_star(r, -DBF_WIDTH_MAX, DBF_WIDTH_MAX, &c->width))
			return false;
		c->left |= c->width < 0;
		c->width = c->width < 0 ? -c->width : c->width;
	}
	return !c->star_precision ||
	       take_star(r, 0, DBF_PRECISION_MAX, &c->precision);
}

/* Where the words end, and so the copies start. */
static size_t end_of_words(const struct rendering *r)
{
	unsigned int word_size = r->origin->word_size;
	size_t end = r->first_argument;
	const char *p = r->format;
	struct dbf_conversion c;

	while ((p = strchr(p, '%')) &&
	       (p = dbf_conversion_parse(p, word_size, &c)))
		if (c.type != '%')
			end += word_size * (c.star_width + c.star_precision) +
			       dbf_conversion_stored(&c, word_size);
	return end;
}

static bool put_nested(struct rendering *r, const char *data, size_t size)
{
	struct rendering nested = {
		.out = r->out,
		.origin = r->origin,
		.faults = r->faults,
		.depth = r->depth + 1,
		.data = data,
		.size = size,
	};

	return nested.depth <= DBF_MESSAGE_MAX_DEPTH && put_message(&nested);
}

static bool put_copy(struct rendering *r, const struct dbf_conversion *c,
		     uint32_t reference)
{
	size_t size = DBF_STRING_LENGTH(reference), at;
	bool is_whole;

	if (!r->next_copy)
		r->next_copy = end_of_words(r);
	at = r->next_copy < r->size ? r->next_copy : r->size;
	is_whole = size <= r->size - at;
	size = is_whole ? size : r->size - at;
	r->next_copy = at + size;

	if (reference & DBF_STRING_FORMAT)
		return put_nested(r, r->data + at, size) && is_whole;
	put_string(r, is_whole ? c : &bare, r->data + at, size,
		   is_whole && (reference & DBF_STRING_CUT) ? DBF_CUT_MARK :
							      "");
	return is_whole;
}

/* A precision was applied when the string was captured. */
static bool put_reference(struct rendering *r, const struct dbf_conversion *c,
			  uint32_t reference)
{
	uint32_t withheld = DBF_STRING_WITHHELD_LENGTH(reference);
	const char *text;

	if (reference & DBF_STRING_COPY)
		return put_copy(r, c, reference);
	if (reference == (DBF_STRING_WITHHELD | withheld)) {
		dbf_output_text(r->out, "[");
		dbf_output_plain(r->out, 'u', withheld);
		dbf_output_text(r->out, withheld == 1 ? " byte withheld]" :
							" bytes withheld]");
		return true;
	}
	text = r->origin->text(r->origin->dictionary, reference);
	if (text)
		put_string(r, c, text, strlen(text), "");
	else
		put_lost(r, "[lost string ", reference);
	return true;
}

static void put_pointer(struct rendering *r, struct dbf_conversion *c,
			uint64_t pointer)
{
	const char *text = NULL;

	if (c->type == 'p' && r->origin->hash)
		text = r->origin->hash(&pointer);
	if (text) {
		dbf_output_text(r->out, text);
		return;
	}
	if (c->width == DBF_NOT_GIVEN) {
		c->width = 2 * (int)c->size;
		c->zeros = true;
	}
	c->type = 'x';
	dbf_output_number(r->out, c, pointer);
}

static bool put_conversion(struct rendering *r, struct dbf_conversion *c)
{
	const struct dbf_message_origin *origin = r->origin;
	const char *text = NULL;
	uint64_t word, sign;
	char byte;

	if (!take_stars(r, c) ||
	    !take_word(r, dbf_conversion_stored(c, origin->word_size), &word))
		return false;
	if (origin->follow && (*c->letter == 's' || *c->letter == 'p'))
		text = origin->follow(origin->dictionary, c->letter, word);
	if (text) {
		put_string(r, c, text, strnlen(text, (size_t)c->precision), "");
		return true;
	}

	switch (c->type) {
	case 's':
		return put_reference(r, c, (uint32_t)word);
	case DBF_EXTENSION:
		return put_reference(r, &bare, (uint32_t)word);
	case 'c':
		byte = (char)word;
		put_string(r, c, &byte, 1, "");
		break;
	case 'p':
	case DBF_RAW_POINTER:
		put_pointer(r, c, word);
		break;
	default:
		sign = (uint64_t)1 << (c->size * 8 - 1);
		word &= sign | (sign - 1);
		dbf_output_number(r->out, c,
				  c->type == 'd' ? (word ^ sign) - sign : word);
	}
	return true;
}

/* Returns the next '%' or the end. Most runs are too short to pay for memcpy(). */
static const char *put_literal(struct dbf_output *out, const char *format)
{
	size_t room = out->room - out->length, length, taken;
	char *to = out->text + out->length;

	for (length = 0; format[length] && format[length] != '%'; length++)
		if (length < room)
			to[length] = format[length];
	taken = length;
	dbf_output_take(out, &taken);
	return format + length;
}

/* Whether it has put the commonest conversion, a bare %d or %u, the short way. */
static bool try_small_number(struct rendering *r, char type)
{
	unsigned int word_size = r->origin->word_size;
	struct dbf_output *out = r->out;
	uint32_t value;

	if ((type != 'd' && type != 'u') ||
	    word_size > r->size - r->next_word ||
	    out->room - out->length < sizeof("2147483647"))
		return false;
	value = (uint32_t)dbf_codec_load(r->data + r->next_word, word_size,
					 r->origin->big_endian);
	if (value >> 31)
		return false;
	out->length =
		(size_t)(dbf_put_decimal(out->text + out->length, value, 1) -
			 out->text);
	r->next_word += word_size;
	return true;
}

static bool put_format(struct rendering *r)
{
	const char *p = r->format, *percent;
	struct dbf_conversion c;

	r->first_argument = r->next_word;
	for (;;) {
		percent = put_literal(r->out, p);
		if (!*percent || r->out->is_cut)
			return true;
		if (try_small_number(r, percent[1])) {
			p = percent + 2;
			continue;
		}
		p = dbf_conversion_parse(percent, r->origin->word_size, &c);
		if (!p) {
			*r->faults |= DBF_MESSAGE_DAMAGED;
			dbf_output_text(r->out, percent);
			return true;
		}
		if (c.type == '%')
			dbf_output_text(r->out, "%");
		else if (!put_conversion(r, &c))
			return false;
	}
}

static bool put_message(struct rendering *r)
{
	uint32_t reference;
	uint64_t word;
	size_t length;

	if (!take_word(r, r->origin->word_size, &word))
		return false;
	reference = (uint32_t)word;
	length = DBF_STRING_LENGTH(reference);
	if (!(reference & DBF_STRING_COPY)) {
		r->format = r->origin->text(r->origin->dictionary, reference);
	} else if (!(reference & DBF_STRING_FORMAT)) {
		r->next_copy = r->next_word;
		return put_copy(r, &bare, reference);
	} else if (length < r->size - r->next_word &&
		   !r->data[r->next_word + length]) {
		r->format = r->data + r->next_word;
		r->next_word += length + 1;
	} else {
		return false;
	}
	if (r->format)
		return put_format(r);

	/* Without the format, arguments cannot be told from what follows them. */
	put_lost(r, "[lost format ", reference);
	while (!r->out->is_cut && take_word(r, r->origin->word_size, &word)) {
		dbf_output_text(r->out, " ");
		dbf_output_plain(r->out, 'x', word);
	}
	return true;
}

unsigned int dbf_message_print(struct dbf_output *out,
			       const struct dbf_message_origin *origin,
			       const void *data, size_t size)
{
	unsigned int faults = 0;
	struct rendering r = {
		.out = out,
		.origin = origin,
		.faults = &faults,
		.data = data,
		.size = size,
	};

	if (!put_message(&r)) {
		faults |= DBF_MESSAGE_ENDS_EARLY;
		out->is_cut = true;
	}
	dbf_output_end(out);
	return faults;
}
