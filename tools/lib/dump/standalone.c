// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The dumps of s390's stand-alone dump tools, which zgetdump reads and writes.
 *
 * A page of header is followed by all of memory. The extended form leaves runs
 * of zeros out: it has segments, each behind a page with its address and size.
 */
#include "lib/dump/segments.h"

#define MAGIC UINT64_C(0xa8190173618f23fd)
#define MAGIC_EXTENDED (MAGIC + 1)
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

bool dbf_dump_is_standalone(const unsigned char *head, size_t size)
{
	return size >= sizeof(uint64_t) &&
	       (dbf_get64(head, true) == MAGIC ||
		dbf_get64(head, true) == MAGIC_EXTENDED);
}

static int refuse(const struct dump_file *file, const char *what,
		  struct dbf_error *err)
{
	return dbf_fail(
		err,
		"%s: this stand-alone dump is %s (copy it with 'zgetdump DEVICE >vmcore')",
		file->in->name, what);
}

static int read_extended(struct dump_segments *segments, uint32_t version,
			 struct dbf_error *err)
{
	static const unsigned char plain[SEGMENT_FIELDS - COMPRESSION_AT];
	struct dump_file *file = segments->memory.file;
	unsigned char header[SEGMENT_FIELDS];
	uint64_t at = HEADER_SIZE;

	while (dbf_dump_file_read(file, at, header, sizeof(header)) ==
	       sizeof(header)) {
		uint64_t start = dbf_get64(header + START_AT, true);
		uint64_t size = dbf_get64(header + SIZE_AT, true);

		if (!size || (start | size) >= DUMP_NUMBER_MAX)
			break;
		if (version == VERSION_COMPRESSED &&
		    memcmp(header + COMPRESSION_AT, plain, sizeof(plain)) != 0)
			return refuse(file, "compressed", err);
		if (dbf_dump_segments_add(segments, start, size,
					  at + HEADER_SIZE, err))
			return -1;
		if (dbf_get64(header + LAST_AT, true))
			return 0;
		at += HEADER_SIZE + size;
	}
	file->truncated = true;
	return 0;
}

static int read_headers(struct dump_segments *segments, struct dbf_error *err)
{
	struct dump_file *file = segments->memory.file;
	unsigned char header[SEVERAL_VOLUMES_AT + 1] = { 0 };
	uint64_t size;

	segments->memory.kind = "s390 stand-alone dump";
	if (dbf_dump_file_read(file, 0, header, sizeof(header)) <
	    sizeof(header))
		file->truncated = true;
	if (header[SEVERAL_VOLUMES_AT])
		return refuse(file, "one volume of several", err);
	if (dbf_get64(header, true) == MAGIC_EXTENDED)
		return read_extended(segments,
				     dbf_get32(header + VERSION_AT, true), err);
	size = dbf_get64(header + MEMORY_SIZE_AT, true);
	return dbf_dump_segments_add(segments, 0,
				     dump_min(size, DUMP_NUMBER_MAX - 1),
				     HEADER_SIZE, err);
}

struct dump_memory *dbf_dump_open_standalone(struct dump_file *file,
					     struct dbf_error *err)
{
	if (dbf_dump_file_spool(file, err))
		return NULL;
	return dbf_dump_open_segments(file, read_headers, err);
}
