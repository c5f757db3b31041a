// SPDX-License-Identifier: GPL-2.0-or-later
/* The bytes of a dump by offset: from a file, a flattened file or a stream. */
#include "lib/dump/file.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

void dbf_dump_file_init(struct dump_file *file, struct dbf_source *source,
			struct dbf_input *in)
{
	*file = (struct dump_file){
		.source = source,
		.in = in,
		.stream = in->fd < 0,
		.size = in->fd < 0 ? 0 : in->size,
	};
}

int dbf_dump_file_spool(struct dump_file *file, struct dbf_error *err)
{
	if (!file->stream)
		return 0;
	if (dbf_input_seekable(file->in, err))
		return -1;
	dbf_dump_file_init(file, file->source, file->in);
	return 0;
}

static size_t read_plain(struct dump_file *file, uint64_t offset,
			 unsigned char *to, size_t size)
{
	size_t done = 0;

	while (done < size) {
		ssize_t got = pread(file->in->fd, to + done, size - done,
				    (off_t)(offset + done));

		if (got < 0 && errno == EINTR)
			continue;
		if (got < 0)
			dbf_error_set(&file->error, DBF_ERR_FAILED, errno,
				      "cannot read at byte %" PRIu64,
				      offset + done);
		if (got <= 0)
			break;
		done += (size_t)got;
	}
	return done;
}

static size_t read_parts(struct dump_file *file, uint64_t offset,
			 unsigned char *to, size_t size)
{
	size_t done = 0;

	while (done < size) {
		uint64_t at = offset + done;
		const struct dump_extent *part =
			dbf_dump_extents_from(&file->parts, at);
		size_t step;

		if (!part)
			break;
		if (at < part->start) {
			step = dump_min(size - done, part->start - at);
			memset(to + done, 0, step);
		} else {
			at -= part->start;
			step = dump_min(size - done, part->size - at);
			if (read_plain(file, part->target + at, to + done,
				       step) < step)
				break;
		}
		done += step;
	}
	return done;
}

static size_t read_on(struct dump_file *file, void *to, size_t size)
{
	ssize_t got = dbf_input_read(file->in, to, size, &file->error);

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
			     dump_min(sizeof(skipped), offset - file->size)))
			break;
	return file->size == offset ? read_on(file, to, size) : 0;
}

size_t dbf_dump_file_read(struct dump_file *file, uint64_t offset, void *to,
			  size_t size)
{
	if (file->stream)
		return read_stream(file, offset, to, size);
	if (offset >= file->size)
		return 0;
	size = dump_min(size, file->size - offset);
	if (file->flattened)
		return read_parts(file, offset, to, size);
	return read_plain(file, offset, to, size);
}
