// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Compressed kdump files, through libkdumpfile.
 *
 * The library trusts the lengths and notes in a file, reads a cut-off one as
 * zeros, and cannot open a flattened one. So it is never given the file itself
 * but a sparse "stage" in memory, which holds bare headers and the bitmap, and
 * to which each page is copied, once checked, just before it is asked for.
 */
#define _GNU_SOURCE /* NOLINT: for memfd_create() */

#include "lib/dump/kdump_index.h"

#ifdef HAVE_LIBKDUMPFILE

#include <errno.h>
#include <libkdumpfile/kdumpfile.h>
#include <sys/mman.h>

#define COMPRESSED_ZLIB 0x1
#define COMPRESSED_LZO 0x2
#define COMPRESSED_SNAPPY 0x4
#define COMPRESSED_ZSTD 0x20
/* The stage is emptied when its descriptors have touched so many pages. */
#define STAGED_PAGES_MAX 256
#define NONE UINT64_MAX

struct kdump {
	struct dump_memory memory;
	struct kdump_index index;
	kdump_ctx_t *library;
	int stage;
	/* Every page's data is staged at one place, behind the descriptors. */
	uint64_t stage_data_at, last_staged;
	unsigned int staged_pages;
	/* The page in @block, by the offset of its data in the file. */
	uint64_t block_offset;
	unsigned char block[DUMP_PAGE_MAX];
};

static bool stage_bytes(struct kdump *kdump, uint64_t at, const void *bytes,
			size_t size)
{
	return pwrite(kdump->stage, bytes, size, (off_t)at) == (ssize_t)size;
}

static bool empty_stage(struct kdump *kdump)
{
	kdump->staged_pages = 0;
	return !ftruncate(kdump->stage, (off_t)kdump->index.descriptors_at) &&
	       !ftruncate(kdump->stage,
			  (off_t)(kdump->stage_data_at + DUMP_PAGE_MAX));
}

/* Sets the bits of the frames from @first to @end, counting from @first. */
static void set_bits(unsigned char *bits, const struct dump_extents *frames,
		     uint64_t first, uint64_t end)
{
	const struct dump_extent *run;
	uint64_t frame = first;

	while (frame < end && (run = dump_extents_from(frames, frame)))
		for (frame = dump_max(frame, run->start);
		     frame < dump_min(run->start + run->size, end); frame++)
			bits[(frame - first) / 8] |= 1 << frame % 8;
}

static bool stage_bitmap(struct kdump *kdump)
{
	const struct kdump_index *index = &kdump->index;

	for (uint64_t at = 0; at < index->bitmap_size; at += DUMP_PAGE_MIN) {
		unsigned char bits[DUMP_PAGE_MIN] = { 0 };
		uint64_t end = (at + sizeof(bits)) * 8;
		const struct dump_extent *run =
			dump_extents_from(&index->frames, at * 8);

		if (!run || run->start >= end)
			continue;
		set_bits(bits, &index->frames, at * 8, end);
		if (!stage_bytes(kdump, index->bitmap_at + at, bits,
				 sizeof(bits)))
			return false;
	}
	return true;
}

static void close_library(struct kdump *kdump)
{
	if (kdump->library)
		kdump_free(kdump->library);
	if (kdump->stage >= 0)
		close(kdump->stage);
	kdump->library = NULL;
	kdump->stage = -1;
}

static int open_library(struct kdump *kdump, struct dbf_error *err)
{
	const char *name = kdump->memory.source->info.name;
	const struct kdump_index *index = &kdump->index;
	uint64_t end = index->descriptors_at +
		       index->nr_descriptors * KDUMP_DESCRIPTOR_SIZE;

	close_library(kdump);
	kdump->stage_data_at = (end / DUMP_PAGE_MAX + 1) * DUMP_PAGE_MAX;
	kdump->stage = memfd_create("dbf", MFD_CLOEXEC);
	if (kdump->stage < 0 || kdump_write_headers(index, kdump->stage) ||
	    !stage_bitmap(kdump) || !empty_stage(kdump))
		return dbf_fail_errno(err, errno, "%s: cannot unpack it", name);
	kdump->block_offset = NONE;

	kdump->library = kdump_new();
	if (!kdump->library)
		return dbf_fail_memory(err);
	/* Only a mapping shows the library what is staged later. */
	if (kdump_set_number_attr(kdump->library, KDUMP_ATTR_FILE_MMAP_POLICY,
				  KDUMP_MMAP_ALWAYS) ||
	    kdump_set_number_attr(kdump->library, "cache.size", 4) ||
	    kdump_open_fd(kdump->library, kdump->stage))
		return dbf_fail(err, "%s: libkdumpfile cannot open it: %s",
				name, kdump_get_err(kdump->library));
	return 0;
}

static bool stage_page(struct kdump *kdump, uint64_t number,
		       const struct kdump_descriptor *descriptor)
{
	const struct kdump_index *index = &kdump->index;
	uint64_t at = index->descriptors_at + number * KDUMP_DESCRIPTOR_SIZE;
	unsigned char bytes[KDUMP_DESCRIPTOR_SIZE] = { 0 };

	kdump->staged_pages += at / DUMP_PAGE_MIN != kdump->last_staged;
	kdump->last_staged = at / DUMP_PAGE_MIN;
	if (kdump->staged_pages > STAGED_PAGES_MAX && !empty_stage(kdump))
		return false;
	dbf_put(bytes, 8, index->big_endian, kdump->stage_data_at);
	dbf_put(bytes + 8, 4, index->big_endian, descriptor->size);
	dbf_put(bytes + 12, 4, index->big_endian, descriptor->compression);
	return stage_bytes(kdump, at, bytes, sizeof(bytes)) &&
	       stage_bytes(kdump, kdump->stage_data_at, kdump->block,
			   descriptor->size);
}

#define UNDECODABLE(method)                                                \
	"its pages are compressed with " method                            \
	", which this libkdumpfile cannot decode (use a build of it that " \
	"can, or convert the dump with 'makedumpfile -c' where it was made)"

static void note_undecodable(struct kdump *kdump, uint32_t compression)
{
	const char **why = &kdump->memory.undecodable;

	if (compression == COMPRESSED_ZLIB)
		*why = UNDECODABLE("zlib");
	else if (compression == COMPRESSED_LZO)
		*why = UNDECODABLE("lzo");
	else if (compression == COMPRESSED_SNAPPY)
		*why = UNDECODABLE("snappy");
	else if (compression == COMPRESSED_ZSTD)
		*why = UNDECODABLE("zstd");
	else if (!(compression & (compression - 1)))
		*why = UNDECODABLE("an unknown method");
}

static bool decode_block(struct kdump *kdump, uint64_t frame, uint64_t number,
			 const struct kdump_descriptor *descriptor)
{
	size_t size = kdump->index.block_size;
	uint32_t compression = descriptor->compression;
	kdump_status status = KDUMP_ERR_NOTIMPL;

	if (dump_file_read(kdump->memory.file, descriptor->offset, kdump->block,
			   descriptor->size) < descriptor->size)
		return false;
	if (!compression)
		return descriptor->size == size;
	if (compression & (COMPRESSED_ZLIB | COMPRESSED_LZO |
			   COMPRESSED_SNAPPY | COMPRESSED_ZSTD)) {
		if (!stage_page(kdump, number, descriptor))
			return false;
		status = kdump_read(kdump->library, KDUMP_MACHPHYSADDR,
				    frame * size, kdump->block, &size);
	}
	if (status == KDUMP_ERR_NOTIMPL)
		note_undecodable(kdump, compression);
	return status == KDUMP_OK;
}

static bool load_block(struct kdump *kdump, uint64_t frame)
{
	struct kdump_descriptor descriptor;
	uint64_t number;

	if (!dump_extents_map(&kdump->index.frames, frame, &number) ||
	    !kdump_descriptor_read(&kdump->index, number, &descriptor))
		return false;
	if (descriptor.offset == kdump->block_offset)
		return true;
	kdump->block_offset = NONE;
	if (!decode_block(kdump, frame, number, &descriptor))
		return false;
	kdump->block_offset = descriptor.offset;
	return true;
}

/* QEMU's blocks need not be of the guest's page size. */
static size_t read_blocks(struct dump_memory *memory, uint64_t address,
			  void *to, size_t size)
{
	struct kdump *kdump = (struct kdump *)memory;
	size_t block_size = kdump->index.block_size, done = 0;

	while (done < size &&
	       load_block(kdump, (address + done) / block_size)) {
		size_t skip = (address + done) % block_size;
		size_t step = dump_min(size - done, block_size - skip);

		memcpy((char *)to + done, kdump->block + skip, step);
		done += step;
	}
	return done;
}

static int probe(struct dump_memory *memory, struct dump_pages *pages,
		 struct dbf_error *err)
{
	const struct kdump_index *index = &((struct kdump *)memory)->index;

	return dump_memory_visit(memory, &index->frames, index->block_size,
				 DBF_ANCHOR_ALIGN, pages, err);
}

/* Only the bitmap ties a descriptor to an address. */
static int scan_without_bitmap(struct kdump *kdump, uint64_t count,
			       struct dump_pages *pages, struct dbf_error *err)
{
	struct dump_memory *memory = &kdump->memory;
	struct kdump_index *index = &kdump->index;
	int ret;

	dbf_damage(
		memory->source,
		"the dump's bitmap is damaged, so its pages were taken to lie where they say");
	dump_extents_free(&index->frames);
	index->nr_descriptors = count;
	if (dump_extents_add(&index->frames, 0, count, 0, err) ||
	    open_library(kdump, err))
		return -1;
	memory->misplaced = true;
	ret = dump_memory_visit(memory, &index->frames, index->block_size,
				DUMP_PAGE_MIN, pages, err);
	dump_extents_free(&index->frames);
	return ret;
}

static int scan(struct dump_memory *memory, struct dump_pages *pages,
		struct dbf_error *err)
{
	struct kdump *kdump = (struct kdump *)memory;
	const struct kdump_index *index = &kdump->index;
	uint64_t count = kdump_count_descriptors(index);

	if (count != index->nr_descriptors && !index->split)
		return scan_without_bitmap(kdump, count, pages, err);
	return dump_memory_visit(memory, &index->frames, index->block_size,
				 DUMP_PAGE_MIN, pages, err);
}

static void release(struct dump_memory *memory)
{
	struct kdump *kdump = (struct kdump *)memory;

	close_library(kdump);
	dump_extents_free(&kdump->index.frames);
}

struct dump_memory *dump_open_kdump(struct dump_file *file,
				    struct dbf_error *err)
{
	static const struct dump_memory_ops ops = {
		.read = read_blocks,
		.probe = probe,
		.scan = scan,
		.release = release,
	};
	struct dump_memory *memory = dump_memory_new(file->source, file, &ops,
						     sizeof(struct kdump), err);
	struct kdump *kdump = (struct kdump *)memory;

	if (!memory)
		return NULL;
	memory->kind = file->flattened ? "flattened kdump" : "compressed kdump";
	kdump->stage = -1;
	if (dump_file_spool(file, err) ||
	    kdump_index_read(&kdump->index, file, err) ||
	    open_library(kdump, err)) {
		dump_memory_free(memory);
		return NULL;
	}
	dump_memory_read_release(memory, kdump->index.vmcoreinfo_at,
				 kdump->index.vmcoreinfo_size);
	if (kdump->index.split)
		dbf_damage(
			file->source,
			"this is one part of a split dump (join the parts with 'makedumpfile --reassemble')");
	return memory;
}

#else

struct dump_memory *dump_open_kdump(struct dump_file *file,
				    struct dbf_error *err)
{
	(void)dbf_fail(
		err,
		"%s: a compressed kdump file needs libkdumpfile, which this dbf was built without (use the dynamically linked dbf, or read /proc/vmcore itself)",
		file->source->info.name);
	return NULL;
}

#endif /* HAVE_LIBKDUMPFILE */
