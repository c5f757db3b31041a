/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The bytes of a dump by offset: from a file, a flattened file or a stream. */
#ifndef DBF_DUMP_FILE_H
#define DBF_DUMP_FILE_H

#include "lib/dump/extents.h"
#include "lib/model/source.h"

struct dump_file {
	struct dbf_source *source;
	struct dbf_input *in;
	/* Of a stream: how far it has been read. It cannot go back. */
	uint64_t size;
	bool stream;
	/* Where each part lies in a flattened file. Holes read as zeros. */
	struct dump_extents parts;
	bool flattened;
	/* Set by whoever finds that its end is missing. */
	bool truncated;
	/* Why some read came short, other than at the end. */
	struct dbf_error error;
};

void dbf_dump_file_init(struct dump_file *file, struct dbf_source *source,
			struct dbf_input *in);

/* Turns a stream that has not been read yet into a file. */
int dbf_dump_file_spool(struct dump_file *file, struct dbf_error *err);

/* Returns how many of the bytes are there. */
size_t dbf_dump_file_read(struct dump_file *file, uint64_t offset, void *to,
			  size_t size);

/* In flattened.c. After the second, @file reads as if it were reassembled. */
bool dbf_dump_is_flattened(const unsigned char *head, size_t size);
int dbf_dump_file_reassemble(struct dump_file *file, struct dbf_error *err);

#endif /* DBF_DUMP_FILE_H */
