/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One conversion of a format, as the kernel's vsnprintf() reads it. */
#ifndef _DBF_CODEC_CONVERSION_H
#define _DBF_CODEC_CONVERSION_H

#include "codec/codec.h"

#define DBF_NOT_GIVEN (-1)

/* Types of conversion besides "%cspduoxX". %i counts as %d, and %pK as %p. */
#define DBF_RAW_POINTER 'P' /* %px */
#define DBF_EXTENSION 'E' /* only vsnprintf() can print it, at the call */

struct dbf_conversion {
	bool left, plus, blank, alternate, zeros;
	bool star_width, star_precision;
	char type;
	int width, precision;
	unsigned int size; /* the bytes of the argument that count */
	const char *letter; /* where the format names the type */
};

/*
 * Reads the conversion at @percent, for a kernel whose long has @word_size bytes.
 * Returns what follows it, or NULL if vsnprintf() would not understand it.
 */
const char *dbf_conversion_parse(const char *percent, unsigned int word_size,
				 struct dbf_conversion *c);

/* The bytes that the value of a conversion takes in a message. */
static inline unsigned int dbf_conversion_stored(const struct dbf_conversion *c,
						 unsigned int word_size)
{
	return c->size > word_size ? c->size : word_size;
}

#endif /* _DBF_CODEC_CONVERSION_H */
