// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The memory in a compressed kdump file, or in the parts of a split one.
 *
 * libkdumpfile 0.5.1 is of no use here: it reads a cut-off file as zeros, and
 * opens neither a flattened one nor a pipe.
 */
#include <stdlib.h>

#include "lib/dump/kdump_index.h"
#include "lib/dump/unpack.h"

struct kdump {
	struct dump_memory memory;
	/* One for each file. */
	struct kdump_index *parts;
	/* Where the page in @block came from; many pages may share their data. */
	const struct kdump_index *block_part;
	uint64_t block_offset;
	unsigned char block[DUMP_PAGE_MAX], packed[DUMP_PAGE_MAX];
};

static bool load_block(struct kdump *kdump, const struct kdump_index *part,
		       uint64_t number)
{
	struct kdump_descriptor from;

	if (!dbf_kdump_descriptor_read(part, number, &from))
		return false;
	if (part == kdump->block_part && from.offset == kdump->block_offset)
		return true;
	kdump->block_part = NULL;
	if (dbf_dump_file_read(part->file, from.offset,
			       from.compression ? kdump->packed : kdump->block,
			       from.size) < from.size)
		return false;
	if (from.compression ?
		    !dbf_dump_unpack(from.compression, kdump->packed, from.size,
				     kdump->block, part->block_size,
				     &kdump->memory.undecodable) :
		    from.size != part->block_size)
		return false;
	kdump->block_part = part;
	kdump->block_offset = from.offset;
	return true;
}

static bool load_frame(struct kdump *kdump, uint64_t frame)
{
	uint64_t number;

	for (size_t i = 0; i < kdump->memory.nr_files; i++)
		if (dbf_dump_extents_map(&kdump->parts[i].frames, frame,
					 &number))
			return load_block(kdump, &kdump->parts[i], number);
	return false;
}

/* QEMU's blocks need not be of the guest's page size. */
static size_t read_blocks(struct dump_memory *memory, uint64_t address,
			  void *to, size_t size)
{
	struct kdump *kdump = (struct kdump *)memory;
	size_t block_size = kdump->parts->block_size, done = 0;

	while (done < size &&
	       load_frame(kdump, (address + done) / block_size)) {
		size_t skip = (address + done) % block_size;
		size_t step = dump_min(size - done, block_size - skip);

		memcpy((char *)to + done, kdump->block + skip, step);
		done += step;
	}
	return done;
}

static int visit(struct dump_memory *memory, uint64_t step,
		 struct dump_pages *pages, struct dbf_error *err)
{
	const struct kdump_index *parts = ((struct kdump *)memory)->parts;

	for (size_t i = 0; i < memory->nr_files; i++)
		if (dbf_dump_memory_visit(memory, &parts[i].frames,
					  parts[i].block_size, step, pages,
					  err))
			return -1;
	return 0;
}

static int probe(struct dump_memory *memory, struct dump_pages *pages,
		 struct dbf_error *err)
{
	return visit(memory, DBF_ANCHOR_ALIGN, pages, err);
}

static int scan(struct dump_memory *memory, struct dump_pages *pages,
		struct dbf_error *err)
{
	struct kdump_index *index = ((struct kdump *)memory)->parts;
	uint64_t count = dbf_kdump_count_descriptors(index);
	int ret;

	if (count == index->nr_descriptors || index->split)
		return visit(memory, DUMP_PAGE_MIN, pages, err);

	/* Only the bitmap ties a descriptor to an address. */
	dbf_damage(
		memory->source,
		"the dump's bitmap is damaged, so each page's address was taken from the page itself");
	memory->misplaced = true;
	dbf_dump_extents_free(&index->frames);
	ret = dbf_dump_extents_add(&index->frames, 0, count, 0, err);
	if (!ret)
		ret = visit(memory, DUMP_PAGE_MIN, pages, err);
	dbf_dump_extents_free(&index->frames);
	return ret;
}

static void release(struct dump_memory *memory)
{
	struct kdump *kdump = (struct kdump *)memory;

	for (size_t i = 0; kdump->parts && i < memory->nr_files; i++)
		dbf_dump_extents_free(&kdump->parts[i].frames);
	free(kdump->parts);
}

static int compare_parts(const void *a, const void *b)
{
	return dump_order(((const struct kdump_index *)a)->first_frame,
			  ((const struct kdump_index *)b)->first_frame);
}

static int check_parts(struct kdump *kdump, struct dbf_error *err)
{
	const struct kdump_index *first = kdump->parts;
	uint64_t next = 0;
	bool gap = false;

	for (size_t i = 0; i < kdump->memory.nr_files; i++) {
		const struct kdump_index *part = &kdump->parts[i];

		if (i && (!part->split || !first->split ||
			  part->block_size != first->block_size ||
			  memcmp(part->identity, first->identity,
				 sizeof(part->identity)) != 0))
			return dbf_fail(
				err,
				"%s and %s are parts of different dumps (give one dump at a time)",
				first->file->in->name, part->file->in->name);
		gap |= part->first_frame > next;
		next = dump_max(next, part->end_frame);
	}
	if (first->split && (gap || next < first->nr_frames))
		kdump->memory.incomplete =
			"this dump was split, and parts of it are missing (give each with a --from of its own)";
	return 0;
}

static int read_parts(struct kdump *kdump, struct dbf_error *err)
{
	struct dump_memory *memory = &kdump->memory;

	kdump->parts = calloc(memory->nr_files, sizeof(*kdump->parts));
	if (!kdump->parts)
		return dbf_fail_memory(err);
	for (size_t i = 0; i < memory->nr_files; i++)
		if (dbf_dump_file_spool(&memory->file[i], err) ||
		    dbf_kdump_index_read(&kdump->parts[i], &memory->file[i],
					 err))
			return -1;
	dbf_dump_memory_read_vmcoreinfo(memory, kdump->parts->vmcoreinfo_at,
					kdump->parts->vmcoreinfo_size);
	qsort(kdump->parts, memory->nr_files, sizeof(*kdump->parts),
	      compare_parts);
	return check_parts(kdump, err);
}

struct dump_memory *dbf_dump_open_kdump(struct dump_file *files, size_t count,
					struct dbf_error *err)
{
	static const struct dump_memory_ops ops = {
		.read = read_blocks,
		.probe = probe,
		.scan = scan,
		.release = release,
	};
	struct dump_memory *memory = dbf_dump_memory_new(
		files->source, files, &ops, sizeof(struct kdump), err);

	if (!memory)
		return NULL;
	memory->nr_files = count;
	memory->kind = files->flattened ? "flattened kdump" :
					  "compressed kdump";
	if (read_parts((struct kdump *)memory, err)) {
		dbf_dump_memory_free(memory);
		return NULL;
	}
	return memory;
}
