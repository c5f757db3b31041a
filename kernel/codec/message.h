/* SPDX-License-Identifier: GPL-2.0-or-later */
/* From the data of a message to its text. */
#ifndef _DBF_CODEC_MESSAGE_H
#define _DBF_CODEC_MESSAGE_H

#include "codec/output.h"

/* The kernel that wrote the messages. */
struct dbf_message_origin {
	/* A text of its dictionary, ended by a NUL, or NULL if it is lost. */
	const char *(*text)(void *dictionary, uint32_t id);
	/*
	 * Only for s390dbf, whose "%s" and "%p" are addresses: the text for the
	 * @conversion that starts with that letter, or NULL to print the number.
	 */
	const char *(*follow)(void *dictionary, const char *conversion,
			      uint64_t address);
	/*
	 * Only while it runs: changes the @pointer of a "%p" to its hash and
	 * returns NULL, or returns a text to print in its place.
	 */
	const char *(*hash)(uint64_t *pointer);
	void *dictionary;
	unsigned int word_size;
	bool big_endian;
};

#define DBF_MESSAGE_ENDS_EARLY 0x1 /* the data lacks what its format asks for */
#define DBF_MESSAGE_DAMAGED 0x2 /* a text is lost, or the data makes no sense */

/*
 * Prints a message as its kernel would have, ends @out, and returns what was
 * amiss. @data is laid out as dbf_format.h says, but may be any bytes at all.
 */
unsigned int dbf_message_print(struct dbf_output *out,
			       const struct dbf_message_origin *origin,
			       const void *data, size_t size);

#endif /* _DBF_CODEC_MESSAGE_H */
