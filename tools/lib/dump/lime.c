// SPDX-License-Identifier: GPL-2.0-or-later
/* Images made by LiME: each range of RAM follows a header with its addresses. */
#include "lib/dump/segments.h"

#define MAGIC 0x4c694d45
#define VERSION 1
enum {
	VERSION_AT = 4,
	FIRST_AT = 8,
	LAST_AT = 16,
	HEADER_SIZE = 32
};

static bool is_header(const unsigned char *bytes, bool big_endian)
{
	return dbf_get32(bytes, big_endian) == MAGIC &&
	       dbf_get32(bytes + VERSION_AT, big_endian) == VERSION;
}

bool dbf_dump_is_lime(const unsigned char *head, size_t size)
{
	return size >= HEADER_SIZE &&
	       (is_header(head, false) || is_header(head, true));
}

static int read_headers(struct dump_segments *segments, struct dbf_error *err)
{
	struct dump_file *file = segments->memory.file;
	unsigned char header[HEADER_SIZE];
	uint64_t at = 0;

	segments->memory.kind = "LiME image";
	while (dbf_dump_file_read(file, at, header, HEADER_SIZE) ==
		       HEADER_SIZE &&
	       dbf_dump_is_lime(header, HEADER_SIZE)) {
		bool big = is_header(header, true);
		uint64_t first = dbf_get64(header + FIRST_AT, big);
		uint64_t last = dbf_get64(header + LAST_AT, big);

		if (first > last || last >= DUMP_NUMBER_MAX - 1)
			break;
		if (dbf_dump_segments_add(segments, first, last - first + 1,
					  at + HEADER_SIZE, err))
			return -1;
		at = segments->end;
	}
	return 0;
}

struct dump_memory *dbf_dump_open_lime(struct dump_file *file,
				       struct dbf_error *err)
{
	if (dbf_dump_file_spool(file, err))
		return NULL;
	return dbf_dump_open_segments(file, read_headers, err);
}
