// SPDX-License-Identifier: GPL-2.0-or-later
/* Reading formats, for the writer of a message and for its readers alike. */

#include <uapi/dbf_format.h>

#include "codec/conversion.h"

static bool is_digit(char c)
{
	return c >= '0' && c <= '9';
}

/* The kernel's isalnum(), which takes the letters of Latin-1 too. */
static bool continues_extension(unsigned char c)
{
	return is_digit((char)c) || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') ||
	       (c >= 0xc0 && (c | 0x20) != 0xf7);
}

static const char *parse_flags(const char *p, struct dbf_conversion *c)
{
	for (;; p++) {
		if (*p > '0')
			return p;
		if (*p == '0')
			c->zeros = true;
		else if (*p == '-')
			c->left = true;
		else if (*p == '+')
			c->plus = true;
		else if (*p == ' ')
			c->blank = true;
		else if (*p == '#')
			c->alternate = true;
		else
			return p;
	}
}

/* A width or precision. Returns NULL if it is above @max. */
static const char *parse_number(const char *p, int max, int *value, bool *star)
{
	if (*p == '*') {
		*star = true;
		return p + 1;
	}
	if (is_digit(*p))
		*value = 0;
	for (; is_digit(*p); p++) {
		*value = *value * 10 + *p - '0';
		if (*value > max)
			return NULL;
	}
	return p;
}

static const char *parse_size(const char *p, unsigned int word_size,
			      unsigned int *size)
{
	switch (*p) {
	case 'h':
		*size = p[1] == 'h' ? 1 : 2;
		return p + 1 + (p[1] == 'h');
	case 'l':
		*size = p[1] == 'l' ? 8 : word_size;
		return p + 1 + (p[1] == 'l');
	case 'L':
		*size = 8;
		return p + 1;
	case 'z':
	case 't':
		*size = word_size;
		return p + 1;
	default:
		*size = 4;
		return p;
	}
}

static const char *parse_extension(const char *p, struct dbf_conversion *c)
{
	if (*p == 'x')
		c->type = DBF_RAW_POINTER;
	else if (*p != 'K' && continues_extension((unsigned char)*p))
		c->type = DBF_EXTENSION;
	while (continues_extension((unsigned char)*p))
		p++;
	return p;
}

const char *dbf_conversion_parse(const char *percent, unsigned int word_size,
				 struct dbf_conversion *c)
{
	const char *p;

	*c = (struct dbf_conversion){ .width = DBF_NOT_GIVEN,
				      .precision = DBF_NOT_GIVEN };
	p = parse_flags(percent + 1, c);
	p = parse_number(p, DBF_WIDTH_MAX, &c->width, &c->star_width);
	if (p && *p == '.')
		p = parse_number(p + 1, DBF_PRECISION_MAX, &c->precision,
				 &c->star_precision);
	if (!p)
		return NULL;
	c->letter = parse_size(p, word_size, &c->size);
	c->type = *c->letter;
	switch (c->type) {
	case 'd':
	case 'i':
		c->type = 'd';
		return c->letter + 1;
	case 'u':
	case 'o':
	case 'x':
	case 'X':
		/* Some 32-bit kernels extend the sign of these, and some do not. */
		if (*p == 't' && word_size < 8)
			c->type = DBF_EXTENSION;
		return c->letter + 1;
	case 'c':
	case 's':
		c->size = word_size;
		return c->letter + 1;
	case 'p':
		c->size = word_size;
		return parse_extension(c->letter + 1, c);
	case '%':
		return c->star_width || c->star_precision ? NULL :
							    c->letter + 1;
	default:
		return NULL;
	}
}
