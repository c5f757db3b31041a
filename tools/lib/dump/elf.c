// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * ELF core files, of which only the program headers are needed. libelf would
 * refuse a cut-off file, and cannot read a pipe.
 */
#include "lib/dump/sweep.h"

#define ELF_MAGIC "\177ELF"
#define ELF_CLASS_AT 4
#define ELF_CLASS_32 1
#define ELF_CLASS_64 2
#define ELF_DATA_AT 5
#define ELF_DATA_BIG 2
#define ELF_TYPE_AT 16
#define ELF_TYPE_CORE 4
#define ELF_HEADER_MIN 52
/* In place of a count that does not fit its 16 bits. */
#define ELF_MANY_SEGMENTS 0xffff
#define SEGMENT_LOAD 1
#define SEGMENT_NOTE 4
#define SEGMENT_HEADER_MAX 56

/* Going further in a stream on the word of a header could skip the logs. */
#define STREAM_SKIP_MAX (UINT64_C(4) << 20)

/* Where the fields lie: first in the file's header, then in a segment's. */
static const struct layout {
	size_t word, header_size, table_at, count_at;
	size_t entry_size, offset_at, address_at, size_at;
} layouts[] = {
	[ELF_CLASS_32] = { 4, 52, 28, 44, 32, 4, 12, 16 },
	[ELF_CLASS_64] = { 8, 64, 32, 56, 56, 8, 24, 32 },
};

struct elf {
	struct dump_memory memory;
	const struct layout *layout;
	bool big_endian;
	/* From addresses to offsets, and back. */
	struct dump_extents offsets, addresses;
	uint64_t notes_at, notes_size;
	/* Of the segments' bytes in the file. */
	uint64_t start, end;
};

bool dump_is_elf(const unsigned char *head, size_t size)
{
	return size >= ELF_HEADER_MIN &&
	       !memcmp(head, ELF_MAGIC, strlen(ELF_MAGIC)) &&
	       (head[ELF_CLASS_AT] == ELF_CLASS_32 ||
		head[ELF_CLASS_AT] == ELF_CLASS_64) &&
	       dbf_get(head + ELF_TYPE_AT, 2,
		       head[ELF_DATA_AT] == ELF_DATA_BIG) == ELF_TYPE_CORE;
}

static uint64_t get_word(const struct elf *elf, const unsigned char *bytes)
{
	return dbf_get(bytes, elf->layout->word, elf->big_endian);
}

static int add_segment(struct elf *elf, const unsigned char *entry,
		       struct dbf_error *err)
{
	struct dump_file *file = elf->memory.file;
	uint32_t type = dbf_get32(entry, elf->big_endian);
	uint64_t offset = get_word(elf, entry + elf->layout->offset_at);
	uint64_t address = get_word(elf, entry + elf->layout->address_at);
	uint64_t size = get_word(elf, entry + elf->layout->size_at);

	if ((type != SEGMENT_LOAD && type != SEGMENT_NOTE) || !size ||
	    !offset || (offset | address | size) >= DUMP_NUMBER_MAX)
		return 0;
	elf->start = dump_min(elf->start, offset);
	if (type == SEGMENT_NOTE) {
		elf->notes_at = offset;
		elf->notes_size = size;
		return 0;
	}
	elf->end = dump_max(elf->end, offset + size);
	/* Another segment may have what the file lacks of this one. */
	if (!file->stream)
		size = offset < file->size ?
			       dump_min(size, file->size - offset) :
			       0;
	if (dump_extents_add(&elf->offsets, address, size, offset, err))
		return -1;
	return dump_extents_add(&elf->addresses, offset, size, address, err);
}

static bool within_reach(const struct dump_file *file, uint64_t offset)
{
	return !file->stream || offset - file->size <= STREAM_SKIP_MAX;
}

/* The true count of many may lie at the file's end; the data ends them too. */
static int read_segments(struct elf *elf, uint64_t at, uint64_t count,
			 struct dbf_error *err)
{
	struct dump_file *file = elf->memory.file;
	size_t size = elf->layout->entry_size;
	unsigned char entry[SEGMENT_HEADER_MAX];
	bool many = count == ELF_MANY_SEGMENTS;

	if (!within_reach(file, at))
		return 0;
	for (uint64_t i = 0; (many || i < count) && at + size <= elf->start;
	     i++, at += size) {
		if (dump_file_read(file, at, entry, size) < size) {
			file->truncated = true;
			break;
		}
		if (i >= count &&
		    dbf_get32(entry, elf->big_endian) != SEGMENT_LOAD)
			break;
		if (add_segment(elf, entry, err))
			return -1;
	}
	return 0;
}

static int read_headers(struct elf *elf, struct dbf_error *err)
{
	struct dump_file *file = elf->memory.file;
	unsigned char header[64] = { 0 };
	const struct layout *layout;

	dump_file_read(file, 0, header, ELF_HEADER_MIN);
	layout = &layouts[header[ELF_CLASS_AT] == ELF_CLASS_32 ? ELF_CLASS_32 :
								 ELF_CLASS_64];
	dump_file_read(file, ELF_HEADER_MIN, header + ELF_HEADER_MIN,
		       layout->header_size - ELF_HEADER_MIN);
	elf->layout = layout;
	elf->big_endian = header[ELF_DATA_AT] == ELF_DATA_BIG;
	elf->start = DUMP_NUMBER_MAX;

	if (read_segments(elf,
			  dump_min(get_word(elf, header + layout->table_at),
				   DUMP_NUMBER_MAX),
			  dbf_get(header + layout->count_at, 2,
				  elf->big_endian),
			  err) ||
	    dump_extents_seal(&elf->offsets, err) ||
	    dump_extents_seal(&elf->addresses, err))
		return -1;
	if (elf->notes_size &&
	    within_reach(file, elf->notes_at + elf->notes_size))
		dump_memory_read_release(&elf->memory, elf->notes_at,
					 elf->notes_size);
	return 0;
}

/* The size of a stream is known only once it has been scanned. */
static void check_size(struct elf *elf)
{
	if (elf->end > elf->memory.file->size)
		elf->memory.file->truncated = true;
}

static size_t elf_read(struct dump_memory *memory, uint64_t address, void *to,
		       size_t size)
{
	struct elf *elf = (struct elf *)memory;
	size_t done = 0, step = 1;

	while (done < size && step) {
		uint64_t offset = 0;

		step = dump_min(size - done,
				dump_extents_map(&elf->offsets, address + done,
						 &offset));
		if (step)
			step = dump_file_read(memory->file, offset,
					      (char *)to + done, step);
		done += step;
	}
	return done;
}

static int elf_probe(struct dump_memory *memory, struct dump_pages *pages,
		     struct dbf_error *err)
{
	struct elf *elf = (struct elf *)memory;
	uint64_t total = 0;

	check_size(elf);
	/* Segments that claim the same bytes again and again could take days. */
	for (size_t i = 0; i < elf->offsets.count; i++) {
		total += elf->offsets.items[i].size;
		if (total / 2 > memory->file->in->size)
			return 0;
	}
	return dump_memory_visit(memory, &elf->offsets, 1, DBF_ANCHOR_ALIGN,
				 pages, err);
}

static int elf_scan(struct dump_memory *memory, struct dump_pages *pages,
		    struct dbf_error *err)
{
	struct elf *elf = (struct elf *)memory;
	uint64_t shift = 0;
	int ret = dump_sweep(memory, &elf->addresses, &shift, pages, err);

	check_size(elf);
	return ret;
}

static void elf_release(struct dump_memory *memory)
{
	struct elf *elf = (struct elf *)memory;

	dump_extents_free(&elf->offsets);
	dump_extents_free(&elf->addresses);
}

struct dump_memory *dump_open_elf(struct dump_file *file, struct dbf_error *err)
{
	static const struct dump_memory_ops ops = {
		.read = elf_read,
		.probe = elf_probe,
		.scan = elf_scan,
		.release = elf_release,
	};
	struct dump_memory *memory = dump_memory_new(file->source, file, &ops,
						     sizeof(struct elf), err);

	if (!memory)
		return NULL;
	memory->kind = file->flattened ? "flattened ELF dump" : "ELF dump";
	if (read_headers((struct elf *)memory, err)) {
		dump_memory_free(memory);
		return NULL;
	}
	return memory;
}
