// SPDX-License-Identifier: GPL-2.0-or-later
/* Where things lie in a compressed kdump file. */
#include "lib/dump/kdump.h"

#define KDUMP_DESCRIPTOR_SIZE 24
#define KDUMP_HEADER_SIZE 464
#define VERSION_AT 8
/* Far older than any kernel with dbf. The second header of an earlier one is ignored. */
#define VERSION 6
#define SECOND_HEADER_SIZE 104
/* Set by makedumpfile when the disk was full. */
#define STATUS_INCOMPLETE 0x8
/* Zero pages share their data, so the last pages need not end the file. */
#define TAIL_DESCRIPTORS 1024

/* These words follow a time stamp, whose size depends on the machine. */
enum {
	STATUS,
	BLOCK_SIZE,
	SECOND_BLOCKS,
	BITMAP_BLOCKS,
	FRAMES
};
static const size_t words_at[] = { 424, 412 };

/* Of the second header: with 64 bits, with 32, and with 32 but padded (ARM). */
static const struct layout {
	size_t word, split_at, vmcoreinfo_at;
	/* Of three numbers: the first frame, the end, and the frames of all parts. */
	size_t range_at;
} layouts[] = {
	{ 8, 12, 32, 80 },
	{ 4, 8, 20, 56 },
	{ 4, 8, 24, 72 },
};

static uint64_t word_at(const unsigned char *words, size_t number,
			bool big_endian)
{
	return dbf_get32(words + 4 * number, big_endian);
}

static bool try_words(struct kdump_index *index, const unsigned char *words,
		      bool big_endian)
{
	uint64_t size = word_at(words, BLOCK_SIZE, big_endian);
	uint64_t second = word_at(words, SECOND_BLOCKS, big_endian);
	uint64_t bitmaps = word_at(words, BITMAP_BLOCKS, big_endian);
	uint64_t frames = word_at(words, FRAMES, big_endian);

	if (size < DUMP_PAGE_MIN || size > DUMP_PAGE_MAX ||
	    (size & (size - 1)) || !second || bitmaps < 2 ||
	    frames > bitmaps / 2 * size * 8 ||
	    bitmaps / 2 * size * 8 > DUMP_NUMBER_MAX / size)
		return false;
	index->big_endian = big_endian;
	index->block_size = size;
	index->nr_frames = frames;
	index->bitmap_size = bitmaps / 2 * size;
	index->bitmap_at = (1 + second) * size + index->bitmap_size;
	index->descriptors_at = (1 + second + bitmaps) * size;
	index->end_frame = index->bitmap_size * 8;
	index->incomplete = word_at(words, STATUS, big_endian) &
			    STATUS_INCOMPLETE;
	return true;
}

static bool read_header(struct kdump_index *index, const unsigned char *header)
{
	memcpy(index->identity, header, sizeof(index->identity));
	for (size_t i = 0; i < 2 * ARRAY_SIZE(words_at); i++)
		if (try_words(index, header + words_at[i / 2], i % 2))
			return true;
	return false;
}

/* No field names the layout, but the right one repeats the number of frames. */
static void read_second_header(struct kdump_index *index,
			       const unsigned char *second)
{
	bool big = index->big_endian;

	if (dbf_get32(index->identity + VERSION_AT, big) < VERSION)
		return;
	for (size_t i = 0; i < ARRAY_SIZE(layouts); i++) {
		const unsigned char *range = second + layouts[i].range_at;
		const unsigned char *info = second + layouts[i].vmcoreinfo_at;

		if (dbf_min(dbf_get64(range + 16, big), UINT32_MAX) !=
		    index->nr_frames)
			continue;
		index->vmcoreinfo_at = dbf_get64(info, big);
		index->vmcoreinfo_size =
			dbf_get(info + 8, layouts[i].word, big);
		index->split = dbf_get32(second + layouts[i].split_at, big) ==
			       1;
		if (index->split) {
			index->first_frame = dbf_get64(range, big);
			index->end_frame = dbf_min(index->end_frame,
						   dbf_get64(range + 8, big));
		}
		return;
	}
}

bool dbf_dump_is_split_kdump(const unsigned char *head, size_t size)
{
	struct kdump_index index = { 0 };

	if (size >= KDUMP_HEADER_SIZE &&
	    !memcmp(head, KDUMP_SIGNATURE, strlen(KDUMP_SIGNATURE)) &&
	    read_header(&index, head) &&
	    index.block_size + SECOND_HEADER_SIZE <= size)
		read_second_header(&index, head + index.block_size);
	return index.split;
}

int dbf_kdump_index_read(struct kdump_index *index, struct dbf_error *err)
{
	unsigned char header[KDUMP_HEADER_SIZE] = { 0 };
	unsigned char second[SECOND_HEADER_SIZE] = { 0 };
	struct dump_file *file = &index->file;

	dbf_dump_file_read(file, 0, header, sizeof(header));
	if (!read_header(index, header))
		return dbf_fail_as(
			err, DBF_ERR_DAMAGED,
			"%s: the header of this compressed kdump file is %s, so no page can be found",
			file->in->name,
			file->size < KDUMP_HEADER_SIZE ? "truncated" :
							 "damaged");
	if (index->descriptors_at >= dbf_min(file->size, file->in->size))
		return dbf_fail_as(
			err, DBF_ERR_DAMAGED,
			"%s: this compressed kdump file is truncated before its first page",
			file->in->name);
	dbf_dump_file_read(file, index->block_size, second, sizeof(second));
	read_second_header(index, second);
	file->flaws->truncated |= index->incomplete;
	return 0;
}

bool dbf_kdump_descriptor_read(struct kdump_index *index, uint64_t number,
			       struct kdump_descriptor *descriptor)
{
	struct dump_file *file = &index->file;
	unsigned char bytes[KDUMP_DESCRIPTOR_SIZE];

	if (dbf_dump_file_read(file,
			       index->descriptors_at + number * sizeof(bytes),
			       bytes, sizeof(bytes)) < sizeof(bytes)) {
		file->flaws->truncated = true;
		return false;
	}
	*descriptor = (struct kdump_descriptor){
		.offset = dbf_get64(bytes, index->big_endian),
		.size = dbf_get32(bytes + 8, index->big_endian),
		.compression = dbf_get32(bytes + 12, index->big_endian),
	};
	if (!descriptor->size || descriptor->size > index->block_size ||
	    descriptor->offset <= index->descriptors_at ||
	    descriptor->offset >= DUMP_NUMBER_MAX)
		return false;
	if (descriptor->offset + descriptor->size <= file->size)
		return true;
	file->flaws->truncated = true;
	return false;
}

uint64_t dbf_kdump_count_descriptors(struct kdump_index *index)
{
	struct kdump_descriptor first;
	uint64_t bytes;

	if (!dbf_kdump_descriptor_read(index, 0, &first))
		return index->nr_descriptors;
	bytes = first.offset - index->descriptors_at;
	/* The data may start with the page that all zero pages share. */
	if (bytes % KDUMP_DESCRIPTOR_SIZE)
		bytes -= index->block_size;
	if (bytes % KDUMP_DESCRIPTOR_SIZE || bytes > index->file.in->size ||
	    bytes / KDUMP_DESCRIPTOR_SIZE > index->bitmap_size * 8)
		return index->nr_descriptors;
	return bytes / KDUMP_DESCRIPTOR_SIZE;
}

static void add_frame(struct kdump_index *index, struct dump_memory *memory,
		      uint64_t frame)
{
	if (frame < index->first_frame || frame >= index->end_frame)
		return;
	index->nr_descriptors++;
	memory->file.size += index->block_size;
	dbf_dump_add_segment(memory, frame * index->block_size,
			     index->block_size, memory->end);
}

/* Frames whose descriptors the file is too short for are left out. */
void dbf_kdump_add_frames(struct kdump_index *index, struct dump_memory *memory)
{
	uint64_t most = index->file.in->size / KDUMP_DESCRIPTOR_SIZE;
	struct kdump_descriptor descriptor;
	unsigned char bits[DUMP_PAGE_MIN];

	index->first_number = memory->file.size / index->block_size;
	for (uint64_t at = 0;
	     at < index->bitmap_size && index->nr_descriptors <= most;
	     at += sizeof(bits)) {
		size_t got = dbf_dump_file_read(&index->file,
						index->bitmap_at + at, bits,
						sizeof(bits));

		for (size_t i = 0; i < got; i++)
			for (unsigned int bit = 0; bits[i] >> bit; bit++)
				if (bits[i] >> bit & 1)
					add_frame(index, memory,
						  (at + i) * 8 + bit);
	}
	/* These show whether the file is truncated. */
	for (uint64_t i = dbf_min(index->nr_descriptors, TAIL_DESCRIPTORS); i;
	     i--)
		dbf_kdump_descriptor_read(index, index->nr_descriptors - i,
					  &descriptor);
}
