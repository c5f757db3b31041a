/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Rendering a stored message as its kernel would have. */
#ifndef DBF_MESSAGE_H
#define DBF_MESSAGE_H

#include <uapi/dbf_format.h>
#include "lib/libdbf.h"

#define DBF_MESSAGE_ROOM (DBF_TEXT_MAX + sizeof(DBF_CUT_MARK))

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
	void *dictionary;
	unsigned int word_size;
	bool big_endian;
};

struct dbf_message {
	size_t size;
	/* A text was lost, or the data makes no sense; @text shows where. */
	bool damaged;
	char text[DBF_MESSAGE_ROOM];
};

/* @data is laid out as dbf_format.h describes, but may be any bytes at all. */
void dbf_message_render(struct dbf_message *message,
			const struct dbf_message_origin *origin,
			const unsigned char *data, size_t size, bool cut);

#endif /* DBF_MESSAGE_H */
