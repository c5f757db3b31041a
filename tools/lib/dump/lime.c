// SPDX-License-Identifier: GPL-2.0-or-later
/* Images made by LiME: each range of RAM follows a header with its addresses. */
#include "lib/dump/formats.h"

#define MAGIC 0x4c694d45
enum {
	FIRST_AT = 8,
	LAST_AT = 16,
	HEADER_SIZE = 32
};

int dbf_dump_read_lime(struct dump_memory *memory)
{
	unsigned char header[HEADER_SIZE];

	memory->source->info.kind = "LiME image";
	while (dbf_dump_file_read(&memory->file, memory->end, header,
				  HEADER_SIZE) == HEADER_SIZE) {
		bool big = dbf_get32(header, true) == MAGIC;
		uint64_t first = dbf_get64(header + FIRST_AT, big);
		uint64_t last = dbf_get64(header + LAST_AT, big);

		if (dbf_get32(header, big) != MAGIC || first > last ||
		    last >= DUMP_NUMBER_MAX - 1)
			break;
		dbf_dump_add_segment(memory, first, last - first + 1,
				     memory->end + HEADER_SIZE);
	}
	return 0;
}
