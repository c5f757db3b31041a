// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The dumps of s390's stand-alone dump tools, which zgetdump reads and writes.
 *
 * A page of header is followed by all of memory. The extended form leaves runs
 * of zeros out: it has segments, each behind a page with its address and size.
 */
#include "lib/dump/formats.h"

#define MAGIC_EXTENDED UINT64_C(0xa8190173618f23fe)
#define HEADER_SIZE 4096

/* The fields of the header, and of a segment's. */
enum {
	VERSION_AT = 0x8,
	MEMORY_SIZE_AT = 0x18,
	SEVERAL_VOLUMES_AT = 0x5c
};
enum {
	START_AT = 0,
	SIZE_AT = 0x8,
	LAST_AT = 0x10,
	COMPRESSION_AT = 0x18
};
#define SEGMENT_FIELDS 0x38
#define VERSION_COMPRESSED 2

static int refuse(const struct dump_memory *memory, const char *what)
{
	return dbf_refuse(
		memory->source,
		"this stand-alone dump is %s (copy it with 'zgetdump DEVICE >vmcore')",
		what);
}

static int read_extended(struct dump_memory *memory, uint32_t version)
{
	static const unsigned char plain[SEGMENT_FIELDS - COMPRESSION_AT];
	unsigned char header[SEGMENT_FIELDS];
	uint64_t at = HEADER_SIZE;

	while (dbf_dump_file_read(&memory->file, at, header, sizeof(header)) ==
	       sizeof(header)) {
		uint64_t start = dbf_get64(header + START_AT, true);
		uint64_t size = dbf_get64(header + SIZE_AT, true);

		if (!size || (start | size) >= DUMP_NUMBER_MAX)
			break;
		if (version == VERSION_COMPRESSED &&
		    memcmp(header + COMPRESSION_AT, plain, sizeof(plain)) != 0)
			return refuse(memory, "compressed");
		dbf_dump_add_segment(memory, start, size, at + HEADER_SIZE);
		if (dbf_get64(header + LAST_AT, true))
			return 0;
		at += HEADER_SIZE + size;
	}
	memory->flaws.truncated = true;
	return 0;
}

int dbf_dump_read_standalone(struct dump_memory *memory)
{
	unsigned char header[SEVERAL_VOLUMES_AT + 1] = { 0 };
	uint64_t size;

	memory->source->info.kind = "s390 stand-alone dump";
	dbf_dump_file_read(&memory->file, 0, header, sizeof(header));
	if (header[SEVERAL_VOLUMES_AT])
		return refuse(memory, "one volume of several");
	if (dbf_get64(header, true) == MAGIC_EXTENDED)
		return read_extended(memory,
				     dbf_get32(header + VERSION_AT, true));
	size = dbf_get64(header + MEMORY_SIZE_AT, true);
	dbf_dump_add_segment(memory, 0, dbf_min(size, DUMP_NUMBER_MAX - 1),
			     HEADER_SIZE);
	return 0;
}
