// SPDX-License-Identifier: GPL-2.0-or-later
/* The bytes of a dump by offset: from a file, a flattened file or a stream. */
#include "lib/dump/file.h"

#include <inttypes.h>
#include <unistd.h>

static size_t read_plain(struct dump_file *file, uint64_t offset, void *to,
			 size_t size)
{
	ssize_t got;

	do {
		got = pread(file->in->fd, to, size, (off_t)offset);
	} while (got < 0 && errno == EINTR);
	if (got >= 0)
		return (size_t)got;
	dbf_error_set(&file->flaws->error, DBF_ERR_FAILED, errno,
		      "cannot read at byte %" PRIu64, offset);
	return 0;
}

/* The last part ends a flattened file, so every offset is in one or before one. */
static size_t read_file(struct dump_file *file, uint64_t offset, void *to,
			size_t size)
{
	const struct dump_extent *part =
		dbf_dump_extents_from(&file->parts, offset);

	if (!file->flattened)
		return read_plain(file, offset, to, size);
	if (offset < part->start) {
		size = dbf_min(size, part->start - offset);
		memset(to, 0, size);
		return size;
	}
	offset -= part->start;
	return read_plain(file, part->target + offset, to,
			  dbf_min(size, part->size - offset));
}

static size_t read_on(struct dump_file *file, void *to, size_t size)
{
	ssize_t got = dbf_input_read(file->in, to, size, &file->flaws->error);

	if (got < 0)
		return 0;
	file->size += (uint64_t)got;
	return (size_t)got;
}

static size_t read_stream(struct dump_file *file, uint64_t offset, void *to,
			  size_t size)
{
	char skipped[4096];

	while (file->size < offset)
		if (!read_on(file, skipped,
			     dbf_min(sizeof(skipped), offset - file->size)))
			break;
	return file->size == offset ? read_on(file, to, size) : 0;
}

void dbf_dump_file_init(struct dump_file *file, struct dbf_input *in,
			struct dump_flaws *flaws)
{
	*file = (struct dump_file){
		.read = read_file,
		.in = in,
		.stream = in->fd < 0,
		.size = in->fd < 0 ? 0 : in->size,
		.flaws = flaws,
	};
}

size_t dbf_dump_file_read(struct dump_file *file, uint64_t offset, void *to,
			  size_t size)
{
	size_t done = 0, step = 1;

	if (file->stream)
		return read_stream(file, offset, to, size);
	size = offset < file->size ? dbf_min(size, file->size - offset) : 0;
	for (; done < size && step; done += step)
		step = file->read(file, offset + done, (char *)to + done,
				  size - done);
	return done;
}
