/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The bytes of a dump by offset: from a file, a flattened file or a stream. */
#ifndef DBF_DUMP_FILE_H
#define DBF_DUMP_FILE_H

#include "lib/dump/extents.h"
#include "lib/model/source.h"

/* Why not all that was dumped can be read. */
struct dump_flaws {
	/* Set by whoever finds that the end of a file is missing. */
	bool truncated;
	/* Why some read came short, other than at the end. */
	struct dbf_error error;
	/* Why pages that are there cannot be decoded, and the way out. */
	const char *undecodable;
	/* The same for pages that are in a file that was not given. */
	const char *incomplete;
};

struct dump_file {
	/* Returns how many of the bytes it has read; 0 if the first is missing. */
	size_t (*read)(struct dump_file *file, uint64_t offset, void *to,
		       size_t size);
	/* NULL where another program does the reading. */
	struct dbf_input *in;
	/* For @read; freed with the file. */
	void *state;
	/* Of a stream: how far it has been read. It cannot go back. */
	uint64_t size;
	bool stream;
	/* Where each part lies in a flattened file. Holes read as zeros. */
	struct dump_extents parts;
	bool flattened;
	struct dump_flaws *flaws;
};

void dbf_dump_file_init(struct dump_file *file, struct dbf_input *in,
			struct dump_flaws *flaws);

/* Returns how many of the bytes are there. */
size_t dbf_dump_file_read(struct dump_file *file, uint64_t offset, void *to,
			  size_t size);

/* In flattened.c. Afterwards, @file reads as if it were reassembled. */
int dbf_dump_file_reassemble(struct dump_file *file, struct dbf_source *source);

#endif /* DBF_DUMP_FILE_H */
