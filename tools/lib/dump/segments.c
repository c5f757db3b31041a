// SPDX-License-Identifier: GPL-2.0-or-later
/* A dump that holds memory uncompressed, in segments whose addresses it gives. */
#include "lib/dump/segments.h"

#include "lib/dump/sweep.h"

int dbf_dump_segments_add(struct dump_segments *segments, uint64_t address,
			  uint64_t size, uint64_t offset, struct dbf_error *err)
{
	const struct dump_file *file = segments->memory.file;

	segments->end = dump_max(segments->end, offset + size);
	/* Another segment may have what the file lacks of this one. */
	if (!file->stream)
		size = offset < file->size ?
			       dump_min(size, file->size - offset) :
			       0;
	if (dbf_dump_extents_add(&segments->offsets, address, size, offset,
				 err))
		return -1;
	return dbf_dump_extents_add(&segments->addresses, offset, size, address,
				    err);
}

/* The size of a stream is known only once it has been scanned. */
static void check_size(struct dump_segments *segments)
{
	if (segments->end > segments->memory.file->size)
		segments->memory.file->truncated = true;
}

static size_t read_segments(struct dump_memory *memory, uint64_t address,
			    void *to, size_t size)
{
	struct dump_segments *segments = (struct dump_segments *)memory;
	size_t done = 0, step = 1;

	while (done < size && step) {
		uint64_t offset = 0;

		step = dump_min(size - done,
				dbf_dump_extents_map(&segments->offsets,
						     address + done, &offset));
		if (step)
			step = dbf_dump_file_read(memory->file, offset,
						  (char *)to + done, step);
		done += step;
	}
	return done;
}

static int visit(struct dump_segments *segments, uint64_t step,
		 struct dump_pages *pages, struct dbf_error *err)
{
	uint64_t total = 0;

	/* Segments that claim the same bytes again and again could take days. */
	for (size_t i = 0; i < segments->offsets.count; i++) {
		total += segments->offsets.items[i].size;
		if (total / 2 > segments->memory.file->in->size)
			return 0;
	}
	return dbf_dump_memory_visit(&segments->memory, &segments->offsets, 1,
				     step, pages, err);
}

static int probe(struct dump_memory *memory, struct dump_pages *pages,
		 struct dbf_error *err)
{
	check_size((struct dump_segments *)memory);
	return visit((struct dump_segments *)memory, DBF_ANCHOR_ALIGN, pages,
		     err);
}

static int scan(struct dump_memory *memory, struct dump_pages *pages,
		struct dbf_error *err)
{
	struct dump_segments *segments = (struct dump_segments *)memory;
	uint64_t shift = 0;
	int ret;

	/* /proc/kcore is as large as the address space, and mostly no RAM. */
	if (memory->running)
		return pages->count ?
			       visit(segments, DUMP_PAGE_MIN, pages, err) :
			       0;
	ret = dbf_dump_sweep(memory, &segments->addresses, &shift, pages, err);
	check_size(segments);
	return ret;
}

static void release(struct dump_memory *memory)
{
	struct dump_segments *segments = (struct dump_segments *)memory;

	dbf_dump_extents_free(&segments->offsets);
	dbf_dump_extents_free(&segments->addresses);
}

struct dump_memory *dbf_dump_open_segments(
	struct dump_file *file,
	int (*read_headers)(struct dump_segments *, struct dbf_error *),
	struct dbf_error *err)
{
	static const struct dump_memory_ops ops = {
		.read = read_segments,
		.probe = probe,
		.scan = scan,
		.release = release,
	};
	struct dump_memory *memory = dbf_dump_memory_new(
		file->source, file, &ops, sizeof(struct dump_segments), err);
	struct dump_segments *segments = (struct dump_segments *)memory;

	if (memory && (read_headers(segments, err) ||
		       dbf_dump_extents_seal(&segments->offsets, err) ||
		       dbf_dump_extents_seal(&segments->addresses, err))) {
		dbf_dump_memory_free(memory);
		return NULL;
	}
	if (memory)
		memory->unrecognised = !segments->offsets.count;
	return memory;
}
