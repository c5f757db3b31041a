// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Rendering a stored message as its kernel would have.
 *
 * The C library's printf cannot render a kernel's message. It has the host's
 * word size, and the kernel's differs from it: "%#x" of 0 is "0x0", "%.0d" of 0
 * is "0", a precision does not cancel the 0 flag, and "%.d" has no precision.
 */
#include "lib/dump/message.h"

#include <ctype.h>
#include <string.h>

#include "util/byteorder.h"
#include "util/digits.h"

#define NOT_GIVEN (-1)

struct conversion {
	bool left, plus, blank, alternate, zeros;
	bool star_width, star_precision;
	int width, precision;
	/* The bytes of the argument that count. */
	unsigned int size;
	char type;
	/* Where the format has that letter. */
	const char *letter;
};

struct rendering {
	struct dbf_message *message;
	const struct dbf_message_origin *origin;
	const char *format;
	const unsigned char *data;
	size_t size;
	/* Offsets in @data. That of the copies is 0 until one is needed. */
	size_t next_word, next_copy;
	bool too_long;
};

/* Takes as many of @size bytes as the text has room for. */
static char *take_room(struct rendering *r, size_t *size)
{
	struct dbf_message *message = r->message;
	char *to = message->text + message->size;

	if (*size > DBF_TEXT_MAX - message->size) {
		*size = DBF_TEXT_MAX - message->size;
		r->too_long = true;
	}
	message->size += *size;
	return to;
}

static void put(struct rendering *r, const void *bytes, size_t size)
{
	char *to = take_room(r, &size);

	memcpy(to, bytes, size);
}

static void put_text(struct rendering *r, const char *text)
{
	put(r, text, strlen(text));
}

static void pad(struct rendering *r, char c, long count)
{
	size_t size = (size_t)count;
	char *to;

	if (count <= 0)
		return;
	to = take_room(r, &size);
	memset(to, c, size);
}

static void put_string(struct rendering *r, const struct conversion *c,
		       const void *bytes, size_t size, const char *mark)
{
	long blanks = c->width - (long)(size + strlen(mark));

	pad(r, ' ', c->left ? 0 : blanks);
	put(r, bytes, size);
	put_text(r, mark);
	pad(r, ' ', c->left ? blanks : 0);
}

/* Writes backwards from @end, and returns the first digit. */
static char *make_digits(char *end, uint64_t value, char type)
{
	const char *digits = type == 'X' ? "0123456789ABCDEF" :
					   "0123456789abcdef";
	unsigned int bits = type == 'o' ? 3 : 4;

	if (type == 'd' || type == 'u') {
		do
			*--end = digits[value % 10];
		while (value /= 10);
	} else {
		do
			*--end = digits[value & ((1U << bits) - 1)];
		while (value >>= bits);
	}
	return end;
}

static const char *number_prefix(const struct conversion *c, uint64_t value,
				 bool negative)
{
	switch (c->type) {
	case 'd':
		if (negative)
			return "-";
		return c->plus ? "+" : c->blank ? " " : "";
	case 'o':
		return c->alternate && value ? "0" : "";
	case 'x':
		return c->alternate ? "0x" : "";
	case 'X':
		return c->alternate ? "0X" : "";
	default:
		return "";
	}
}

static void put_number(struct rendering *r, const struct conversion *c,
		       uint64_t value)
{
	bool negative = c->type == 'd' && value >> 63;
	const char *prefix = number_prefix(c, value, negative);
	char room[24], *end = room + sizeof(room);
	char *digits = make_digits(end, negative ? -value : value, c->type);
	long count = end - digits;
	long zeros = c->precision > count ? c->precision - count : 0;
	long spare = c->width - (long)strlen(prefix) - zeros - count;

	if (spare > 0 && !c->left) {
		if (c->zeros)
			zeros += spare;
		else
			pad(r, ' ', spare);
	}
	if (*prefix)
		put_text(r, prefix);
	pad(r, '0', zeros);
	put(r, digits, (size_t)count);
	pad(r, ' ', c->left ? spare : 0);
}

static const char *parse_flags(const char *p, struct conversion *c)
{
	for (;; p++) {
		if (*p == '-')
			c->left = true;
		else if (*p == '+')
			c->plus = true;
		else if (*p == ' ')
			c->blank = true;
		else if (*p == '#')
			c->alternate = true;
		else if (*p == '0')
			c->zeros = true;
		else
			return p;
	}
}

static int clamp(int64_t value, int low, int high)
{
	return value < low ? low : value > high ? high : (int)value;
}

static const char *parse_number(const char *p, int max, int *value, bool *star)
{
	*star = *p == '*';
	if (*star)
		return p + 1;
	if (*p >= '0' && *p <= '9')
		*value = 0;
	for (; *p >= '0' && *p <= '9'; p++)
		*value = clamp(*value * 10 + (*p - '0'), 0, max);
	return p;
}

static const char *parse_length(const char *p, unsigned int word_size,
				struct conversion *c)
{
	switch (*p) {
	case 'h':
		c->size = p[1] == 'h' ? 1 : 2;
		return p + 1 + (p[1] == 'h');
	case 'l':
		c->size = p[1] == 'l' ? 8 : word_size;
		return p + 1 + (p[1] == 'l');
	case 'L':
		c->size = 8;
		return p + 1;
	case 'z':
	case 't':
		c->size = word_size;
		return p + 1;
	default:
		c->size = 4;
		return p;
	}
}

/* @p follows a '%'. Returns what follows the conversion, or NULL for none. */
static const char *parse(const char *p, unsigned int word_size,
			 struct conversion *c)
{
	*c = (struct conversion){ .width = NOT_GIVEN, .precision = NOT_GIVEN };
	p = parse_flags(p, c);
	p = parse_number(p, DBF_WIDTH_MAX, &c->width, &c->star_width);
	if (*p == '.')
		p = parse_number(p + 1, DBF_PRECISION_MAX, &c->precision,
				 &c->star_precision);
	p = parse_length(p, word_size, c);
	c->type = *p;
	c->letter = p;
	switch (*p) {
	case 'i':
		c->type = 'd';
		return p + 1;
	case 'p':
		c->size = word_size;
		while (isalnum((unsigned char)*p))
			p++;
		return p;
	case '%':
	case 'X':
	case 'c':
	case 'd':
	case 'o':
	case 's':
	case 'u':
	case 'x':
		return p + 1;
	default:
		return NULL;
	}
}

static size_t stored_size(const struct rendering *r, const struct conversion *c)
{
	return c->size > r->origin->word_size ? c->size : r->origin->word_size;
}

/* Where the words end, and so the copied strings start. */
static size_t end_of_words(const struct rendering *r)
{
	size_t word_size = r->origin->word_size, end = word_size;
	const char *p = r->format;
	struct conversion c;

	while ((p = strchr(p, '%')) &&
	       (p = parse(p + 1, r->origin->word_size, &c)))
		if (c.type != '%')
			end += word_size * (c.star_width + c.star_precision) +
			       stored_size(r, &c);
	return end;
}

static bool take_word(struct rendering *r, size_t size, uint64_t *word)
{
	if (size > r->size - r->next_word)
		return false;
	*word = dbf_get(r->data + r->next_word, size, r->origin->big_endian);
	r->next_word += size;
	return true;
}

static bool take_stars(struct rendering *r, struct conversion *c)
{
	uint64_t word;

	if (c->star_width) {
		if (!take_word(r, r->origin->word_size, &word))
			return false;
		c->width = clamp((int32_t)word, -DBF_WIDTH_MAX, DBF_WIDTH_MAX);
		if (c->width < 0) {
			c->width = -c->width;
			c->left = true;
		}
	}
	if (c->star_precision) {
		if (!take_word(r, r->origin->word_size, &word))
			return false;
		c->precision = clamp((int32_t)word, 0, DBF_PRECISION_MAX);
	}
	return true;
}

static bool put_copy(struct rendering *r, const struct conversion *c,
		     uint32_t reference)
{
	size_t size = DBF_STRING_LENGTH(reference);

	if (!r->next_copy)
		r->next_copy = end_of_words(r);
	if (r->next_copy > r->size)
		r->next_copy = r->size;
	if (size > r->size - r->next_copy) {
		put(r, r->data + r->next_copy, r->size - r->next_copy);
		return false;
	}
	put_string(r, c, r->data + r->next_copy, size,
		   reference & DBF_STRING_CUT ? DBF_CUT_MARK : "");
	r->next_copy += size;
	return true;
}

static void put_hex(struct rendering *r, uint64_t value)
{
	static const struct conversion hex = { .alternate = true, .type = 'x' };

	put_number(r, &hex, value);
}

static void put_lost(struct rendering *r, const char *what, uint32_t id)
{
	r->message->damaged = true;
	put_text(r, what);
	put_hex(r, id);
	put_text(r, "]");
}

/* A precision was applied when the string was captured. */
static bool put_reference(struct rendering *r, const struct conversion *c,
			  uint32_t reference)
{
	const char *text;

	if (reference & DBF_STRING_COPY)
		return put_copy(r, c, reference);
	text = r->origin->text(r->origin->dictionary, reference);
	if (text)
		put_string(r, c, text, strlen(text), "");
	else
		put_lost(r, "[lost string ", reference);
	return true;
}

static void put_integer(struct rendering *r, const struct conversion *c,
			uint64_t word)
{
	uint64_t sign = UINT64_C(1) << (c->size * 8 - 1);

	word &= sign | (sign - 1);
	if (c->type == 'd')
		word = (word ^ sign) - sign;
	put_number(r, c, word);
}

static bool put_followed(struct rendering *r, const struct conversion *c,
			 uint64_t address)
{
	const struct dbf_message_origin *origin = r->origin;
	const char *text;

	if (!origin->follow || (c->type != 's' && c->type != 'p'))
		return false;
	text = origin->follow(origin->dictionary, c->letter, address);
	if (text)
		put_string(r, c, text, strnlen(text, (size_t)c->precision), "");
	return text;
}

/* Returns false where the data ends. */
static bool put_conversion(struct rendering *r, struct conversion *c)
{
	unsigned char byte;
	uint64_t word;

	if (c->type == '%') {
		put_text(r, "%");
		return true;
	}
	if (!take_stars(r, c) || !take_word(r, stored_size(r, c), &word))
		return false;
	if (put_followed(r, c, word))
		return true;

	switch (c->type) {
	case 's':
		return put_reference(r, c, (uint32_t)word);
	case 'c':
		byte = (unsigned char)word;
		put_string(r, c, &byte, 1, "");
		break;
	case 'p':
		if (c->width == NOT_GIVEN) {
			c->width = 2 * (int)c->size;
			c->zeros = true;
		}
		c->type = 'x';
		put_number(r, c, word);
		break;
	default:
		put_integer(r, c, word);
	}
	return true;
}

/*
 * Puts the commonest conversions the short way: a bare %d or %u below 10^8. That
 * saves an eighth of the work of printing a dump, which is to beat sort(1).
 */
static bool put_small_number(struct rendering *r, char type)
{
	const struct dbf_message_origin *origin = r->origin;
	struct dbf_message *message = r->message;
	uint64_t digits;
	uint32_t value;
	int count;

	if ((type != 'd' && type != 'u') ||
	    origin->word_size > r->size - r->next_word ||
	    message->size > DBF_TEXT_MAX - sizeof(digits))
		return false;
	value = (uint32_t)dbf_get(r->data + r->next_word, origin->word_size,
				  origin->big_endian);
	if (value >= 100000000)
		return false;
	digits = digits_to_decimal(value);
	count = value ? 8 - __builtin_ctzll(digits ^ EACH_BYTE('0')) / 8 : 1;
	digits_store(message->text + message->size, digits, count);
	message->size += (size_t)count;
	r->next_word += origin->word_size;
	return true;
}

static bool put_format(struct rendering *r)
{
	const char *p = r->format, *percent;
	struct conversion c;

	while ((percent = strchr(p, '%')) && !r->too_long) {
		put(r, p, (size_t)(percent - p));
		if (put_small_number(r, percent[1])) {
			p = percent + 2;
			continue;
		}
		p = parse(percent + 1, r->origin->word_size, &c);
		if (!p) {
			r->message->damaged = true;
			put_text(r, percent);
			return true;
		}
		if (!put_conversion(r, &c))
			return false;
	}
	put_text(r, p);
	return true;
}

/* Without the format, arguments cannot be told from what lies behind them. */
static void put_raw_words(struct rendering *r, uint32_t id)
{
	uint64_t word;

	put_lost(r, "[lost format ", id);
	while (!r->too_long && take_word(r, r->origin->word_size, &word)) {
		put_text(r, " ");
		put_hex(r, word);
	}
}

static bool put_message(struct rendering *r)
{
	static const struct conversion plain = { .type = 's' };
	uint64_t word;

	if (!take_word(r, r->origin->word_size, &word))
		return false;
	if (word & DBF_STRING_COPY) {
		r->next_copy = r->next_word;
		return put_copy(r, &plain, (uint32_t)word);
	}
	r->format = r->origin->text(r->origin->dictionary, (uint32_t)word);
	if (r->format)
		return put_format(r);
	put_raw_words(r, (uint32_t)word);
	return true;
}

void dbf_message_render(struct dbf_message *message,
			const struct dbf_message_origin *origin,
			const unsigned char *data, size_t size, bool cut)
{
	struct rendering r = {
		.message = message,
		.origin = origin,
		.format = "",
		.data = data,
		.size = size,
	};
	bool whole;

	message->size = 0;
	message->damaged = false;
	whole = put_message(&r);
	if (!whole && !cut)
		message->damaged = true;
	if (!whole || r.too_long) {
		memcpy(message->text + message->size, DBF_CUT_MARK,
		       sizeof(DBF_CUT_MARK));
		message->size += strlen(DBF_CUT_MARK);
	}
	message->text[message->size] = '\0';
}
