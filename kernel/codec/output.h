/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Text in the making, in a buffer that its caller owns. */
#ifndef _DBF_CODEC_OUTPUT_H
#define _DBF_CODEC_OUTPUT_H

#include "codec/conversion.h"

struct dbf_output {
	char *text;
	size_t room; /* how long the text may get */
	size_t length;
	bool is_cut; /* something found no room */
};

/* Takes as many of *@size bytes as there is room for, and returns their place. */
static inline char *dbf_output_take(struct dbf_output *out, size_t *size)
{
	char *to = out->text + out->length;

	if (*size > out->room - out->length) {
		*size = out->room - out->length;
		out->is_cut = true;
	}
	out->length += *size;
	return to;
}

static inline void dbf_output_bytes(struct dbf_output *out, const void *bytes,
				    size_t size)
{
	char *to = dbf_output_take(out, &size);

	memcpy(to, bytes, size);
}

static inline void dbf_output_text(struct dbf_output *out, const char *text)
{
	dbf_output_bytes(out, text, strlen(text));
}

/* A @count below 1 adds nothing. */
static inline void dbf_output_fill(struct dbf_output *out, char c, long count)
{
	size_t size = (size_t)count;
	char *to;

	if (count <= 0)
		return;
	to = dbf_output_take(out, &size);
	memset(to, c, size);
}

/* As the kernel prints the conversion @c, of the types "duoxX". */
void dbf_output_number(struct dbf_output *out, const struct dbf_conversion *c,
		       uint64_t value);

/* As "%lld", "%llu" or "0x%llx", for a @type of 'd', 'u' or 'x'. */
void dbf_output_plain(struct dbf_output *out, char type, uint64_t value);

/* Adds DBF_CUT_MARK if it is due, and a NUL. These lie beyond the room. */
void dbf_output_end(struct dbf_output *out);

#endif /* _DBF_CODEC_OUTPUT_H */
