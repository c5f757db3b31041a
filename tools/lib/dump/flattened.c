// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The flattened format, which makedumpfile and QEMU write where they cannot
 * seek: a header block, then records that each say "these bytes belong at this
 * offset". Only the records' headers are read here; nothing is copied.
 */
#include <inttypes.h>

#include "util/byteorder.h"
#include "lib/dump/file.h"

#define FIRST_RECORD 4096
#define RECORD_HEADER 16
#define END_MARK UINT64_MAX

/* Tight, so that bytes which are no record's header seldom pass for one. */
#define OFFSET_MAX (UINT64_C(1) << 48)
#define LENGTH_MAX (UINT64_C(1) << 32)
/* After damage, so many headers must lead to each other to be believed. */
#define CHAIN_LENGTH 4

struct record {
	uint64_t offset, length;
};

static struct record decode(const unsigned char *bytes)
{
	return (struct record){ dbf_get64(bytes, true),
				dbf_get64(bytes + 8, true) };
}

static bool read_record(struct dump_file *file, uint64_t at,
			struct record *record)
{
	unsigned char bytes[RECORD_HEADER];

	if (dbf_dump_file_read(file, at, bytes, sizeof(bytes)) < sizeof(bytes))
		return false;
	*record = decode(bytes);
	return true;
}

static bool is_end(struct record record)
{
	return record.offset == END_MARK && record.length == END_MARK;
}

static bool is_data(struct record record)
{
	return record.offset < OFFSET_MAX && record.length &&
	       record.length < LENGTH_MAX;
}

static bool starts_chain(struct dump_file *file, uint64_t at,
			 struct record record)
{
	for (int i = 1; i < CHAIN_LENGTH && is_data(record); i++) {
		at += RECORD_HEADER + record.length;
		if (!read_record(file, at, &record))
			return false;
		if (is_end(record))
			return at + RECORD_HEADER == file->size;
	}
	return is_data(record);
}

/* Returns where the records go on behind damage, or the end of the file. */
static uint64_t find_record(struct dump_file *file, uint64_t from)
{
	unsigned char bytes[16384];
	size_t got;

	while ((got = dbf_dump_file_read(file, from, bytes, sizeof(bytes))) >=
	       RECORD_HEADER) {
		for (size_t i = 0; i + RECORD_HEADER <= got; i++, from++) {
			struct record record = decode(bytes + i);

			if (is_end(record) ?
				    from + RECORD_HEADER == file->size :
				    starts_chain(file, from, record))
				return from;
		}
	}
	return file->size;
}

/* Returns how many bytes are in no record. */
static uint64_t index_records(struct dump_file *file)
{
	uint64_t at = FIRST_RECORD, skipped = 0;
	struct record record;

	while (read_record(file, at, &record)) {
		uint64_t next;

		if (is_data(record)) {
			at += RECORD_HEADER;
			dbf_dump_extents_add(
				&file->parts, record.offset,
				dbf_min(record.length, file->size - at), at);
			at += record.length;
			continue;
		}
		next = find_record(file, at + 1);
		/* Overwriting with 0xff makes end marks, but not just one. */
		if (is_end(record) && next == file->size)
			return skipped;
		skipped += next - at;
		at = next;
	}
	file->flaws->truncated = true;
	return skipped;
}

int dbf_dump_file_reassemble(struct dump_file *file, struct dbf_source *source)
{
	struct dump_extents *parts = &file->parts;
	uint64_t skipped = index_records(file);

	if (!dbf_dump_extents_seal(parts))
		return dbf_fail_memory(source->error);
	if (skipped)
		dbf_damage(source,
			   "%" PRIu64
			   " bytes of the flattened dump are in no record",
			   skipped);
	file->flattened = true;
	file->size = 0;
	if (parts->count)
		file->size = parts->items[parts->count - 1].start +
			     parts->items[parts->count - 1].size;
	return 0;
}
