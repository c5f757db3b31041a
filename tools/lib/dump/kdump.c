// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The memory in a compressed kdump file, or in the parts of a split one. It
 * reads as a file of all their pages, unpacked and one behind the other.
 *
 * libkdumpfile 0.5.1 is of no use here: it reads a cut-off file as zeros, and
 * opens neither a flattened one nor a pipe.
 */
#include <stdlib.h>

#include "lib/dump/kdump.h"

struct kdump {
	/* Where the page in @block came from; many pages may share their data. */
	const struct kdump_index *block_part;
	uint64_t block_offset;
	unsigned char block[DUMP_PAGE_MAX], packed[DUMP_PAGE_MAX];
	size_t nr_parts;
	struct kdump_index parts[];
};

static bool load_block(struct kdump *kdump, uint64_t number)
{
	struct kdump_index *part = &kdump->parts[kdump->nr_parts - 1];
	struct kdump_descriptor from;

	while (part->first_number > number)
		part--;
	if (!dbf_kdump_descriptor_read(part, number - part->first_number,
				       &from))
		return false;
	if (part == kdump->block_part && from.offset == kdump->block_offset)
		return true;
	kdump->block_part = NULL;
	if (dbf_dump_file_read(&part->file, from.offset,
			       from.compression ? kdump->packed : kdump->block,
			       from.size) < from.size)
		return false;
	if (from.compression ?
		    !dbf_dump_unpack(from.compression, kdump->packed, from.size,
				     kdump->block, part->block_size,
				     &part->file.flaws->undecodable) :
		    from.size != part->block_size)
		return false;
	kdump->block_part = part;
	kdump->block_offset = from.offset;
	return true;
}

static size_t read_block(struct dump_file *file, uint64_t offset, void *to,
			 size_t size)
{
	struct kdump *kdump = file->state;
	size_t block_size = kdump->parts->block_size,
	       skip = offset % block_size;

	if (!load_block(kdump, offset / block_size))
		return 0;
	size = dbf_min(size, block_size - skip);
	memcpy(to, kdump->block + skip, size);
	return size;
}

static int compare_parts(const void *a, const void *b)
{
	return DBF_COMPARE(((const struct kdump_index *)a)->first_frame,
			   ((const struct kdump_index *)b)->first_frame);
}

static int check_parts(struct kdump *kdump, struct dbf_error *err)
{
	const struct kdump_index *first = kdump->parts;
	uint64_t next = 0;
	bool gap = false;

	for (size_t i = 0; i < kdump->nr_parts; i++) {
		const struct kdump_index *part = &kdump->parts[i];

		if (i && (!part->split || !first->split ||
			  part->block_size != first->block_size ||
			  memcmp(part->identity, first->identity,
				 sizeof(part->identity)) != 0))
			return dbf_fail(
				err,
				"%s and %s are parts of different dumps (give one dump at a time)",
				first->file.in->name, part->file.in->name);
		gap |= part->first_frame > next;
		next = dbf_max(next, part->end_frame);
	}
	if (first->split && (gap || next < first->nr_frames))
		first->file.flaws->incomplete =
			"this dump was split, and parts of it are missing (give each with a --from of its own)";
	return 0;
}

static int read_parts(struct dump_memory *memory, struct kdump *kdump)
{
	for (size_t i = 0; i < kdump->nr_parts; i++) {
		struct kdump_index *part = &kdump->parts[i];

		if (dbf_input_seekable(memory->inputs[i],
				       memory->source->error))
			return -1;
		if (i)
			dbf_dump_file_init(&part->file, memory->inputs[i],
					   &memory->flaws);
		else
			part->file = memory->file;
		if (dbf_kdump_index_read(part, memory->source->error))
			return -1;
	}
	dbf_dump_read_vmcoreinfo(memory, kdump->parts->vmcoreinfo_at,
				 kdump->parts->vmcoreinfo_size);
	qsort(kdump->parts, kdump->nr_parts, sizeof(*kdump->parts),
	      compare_parts);
	return check_parts(kdump, memory->source->error);
}

int dbf_dump_read_kdump(struct dump_memory *memory)
{
	struct dump_file *file = &memory->file;
	struct kdump *kdump = calloc(
		1, sizeof(*kdump) + memory->nr_inputs * sizeof(*kdump->parts));
	uint64_t count;

	if (!kdump)
		return dbf_fail_memory(memory->source->error);
	memory->source->info.kind = file->flattened ? "flattened kdump" :
						      "compressed kdump";
	file->state = kdump;
	kdump->nr_parts = memory->nr_inputs;
	if (read_parts(memory, kdump))
		return -1;

	file->read = read_block;
	file->flattened = false;
	file->size = 0;
	for (size_t i = 0; i < kdump->nr_parts; i++)
		dbf_kdump_add_frames(&kdump->parts[i], memory);
	count = dbf_kdump_count_descriptors(kdump->parts);
	if (count != kdump->parts->nr_descriptors && !kdump->parts->split)
		memory->misplaced = count * kdump->parts->block_size;
	return 0;
}
