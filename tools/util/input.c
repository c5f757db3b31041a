// SPDX-License-Identifier: GPL-2.0-or-later
/* A stream of bytes from a file, a pipe or memory. */
#define _GNU_SOURCE /* NOLINT: mkostemp() */
#include "util/input.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define SPOOL_BLOCK ((size_t)32768)
#define SPOOL_LEAVES ((uint64_t)1 << 30)
/* Stands in for a text of in->damage that would not last. */
#define DAMAGED "the file is truncated or corrupt"

struct dbf_input *dbf_input_new(const char *name, struct dbf_error *err)
{
	struct dbf_input *in = calloc(1, sizeof(*in));

	if (in)
		in->name = strdup(name);
	if (!in || !in->name) {
		free(in);
		dbf_fail_memory(err);
		return NULL;
	}
	in->fd = -1;
	in->stream_fd = -1;
	return in;
}

static void let_go(struct dbf_input *in)
{
	if (in->release)
		in->release(in);
	if (in->fd >= 0 && in->fd != in->stream_fd)
		close(in->fd);
	if (in->stream_fd >= 0)
		close(in->stream_fd);
	if (in->held.room)
		dbf_buf_free(&in->held);
}

void dbf_input_close(struct dbf_input *in)
{
	if (!in)
		return;
	let_go(in);
	free(in->name);
	free(in);
}

static ssize_t read_fd(struct dbf_input *in, void *to, size_t size,
		       struct dbf_error *err)
{
	ssize_t got;

	do {
		got = read(in->stream_fd, to, size);
	} while (got < 0 && errno == EINTR);
	return got < 0 ? dbf_fail_errno(err, errno, "%s", in->name) : got;
}

static void find_size(struct dbf_input *in, int fd)
{
	struct stat st;
	off_t size;

	if (fstat(fd, &st) || !(S_ISREG(st.st_mode) || S_ISBLK(st.st_mode)) ||
	    lseek(fd, 0, SEEK_CUR) != 0)
		return;
	size = st.st_size;
	if (S_ISBLK(st.st_mode)) {
		size = lseek(fd, 0, SEEK_END);
		lseek(fd, 0, SEEK_SET);
	}
	/* Files in debugfs and /proc claim to be empty. */
	if (size > 0) {
		in->fd = fd;
		in->size = (uint64_t)size;
	}
}

struct dbf_input *dbf_input_from_fd(const char *name, int fd,
				    struct dbf_error *err)
{
	struct dbf_input *in;

	if (fd < 0) {
		dbf_error_access(err, errno, name);
		return NULL;
	}
	in = dbf_input_new(name, err);
	if (!in) {
		close(fd);
		return NULL;
	}
	in->read = read_fd;
	in->stream_fd = fd;
	find_size(in, fd);
	return in;
}

struct dbf_input *dbf_input_from_memory(const char *name, const void *data,
					size_t size, struct dbf_error *err)
{
	struct dbf_input *in = dbf_input_new(name, err);

	if (!in)
		return NULL;
	/* It is all held; having no room says that this is not ours to free. */
	in->held.data = size ? (char *)data : "";
	in->held.size = size;
	in->ended = in->borrowed = true;
	dbf_input_peek(in, err);
	return in;
}

static ssize_t read_fully(struct dbf_input *in, char *to, size_t size,
			  struct dbf_error *err)
{
	size_t done = 0;

	while (done < size && !in->ended) {
		ssize_t got = in->read(in, to + done, size - done, err);

		if (got < 0)
			return -1;
		in->ended = !got;
		done += (size_t)got;
	}
	return (ssize_t)done;
}

int dbf_input_peek(struct dbf_input *in, struct dbf_error *err)
{
	if (!in->held.data) {
		char *to = dbf_buf_reserve(&in->held, DBF_INPUT_HEAD);
		ssize_t got;

		if (!to)
			return dbf_fail_memory(err);
		got = read_fully(in, to, DBF_INPUT_HEAD, err);
		if (got < 0)
			return -1;
		in->held.size = (size_t)got;
	}
	in->head = (const unsigned char *)in->held.data;
	in->head_size = dbf_min(in->held.size, DBF_INPUT_HEAD);
	return 0;
}

ssize_t dbf_input_read(struct dbf_input *in, void *to, size_t size,
		       struct dbf_error *err)
{
	size_t held = dbf_min(in->held.size - in->held_used, size);
	ssize_t got;

	if (held)
		memcpy(to, in->held.data + in->held_used, held);
	in->held_used += held;
	got = read_fully(in, (char *)to + held, size - held, err);
	return got < 0 ? -1 : got + (ssize_t)held;
}

int dbf_input_append(struct dbf_input *in, struct dbf_buf *buf, uint64_t size,
		     struct dbf_error *err)
{
	for (;;) {
		char *to = dbf_buf_reserve(buf, 64);
		size_t step = buf->room - buf->size - 1;
		ssize_t got;

		if (!to)
			return dbf_fail_memory(err);
		got = dbf_input_read(in, to, dbf_min(size, step), err);
		if (got < 0)
			return -1;
		to[got] = '\0';
		buf->size += (size_t)got;
		size -= (size_t)got;
		if ((size_t)got < step)
			return 0;
	}
}

int dbf_input_slurp(struct dbf_input *in, struct dbf_buf *buf, size_t limit,
		    struct dbf_error *err)
{
	size_t start = buf->size;

	if (dbf_input_append(in, buf, limit + (limit < SIZE_MAX), err))
		return -1;
	if (buf->size - start > limit)
		return dbf_fail(err, "%s: larger than the limit of %zu bytes",
				in->name, limit);
	return 0;
}

static const char *temporary_directory(void)
{
	const char *dir = getenv("TMPDIR");

	if (dir && *dir)
		return dir;
	/* /tmp is often in memory, and a dump is as large as memory. */
	return access("/var/tmp", W_OK) ? "/tmp" : "/var/tmp";
}

static int fail_temporary(struct dbf_error *err, int errnum)
{
	return dbf_fail_errno(
		err, errnum,
		"cannot write a temporary file in %s (TMPDIR chooses the place)",
		temporary_directory());
}

/* A file system that tells no size has no limit either. */
static uint64_t free_space(int fd)
{
	struct statvfs fs;

	if (fstatvfs(fd, &fs) || !fs.f_blocks)
		return UINT64_MAX;
	return (uint64_t)fs.f_bavail * fs.f_frsize;
}

/* Leaves a hole for each block of zeros. */
static int copy_to(struct dbf_input *in, int fd, struct dbf_error *err)
{
	uint64_t size = 0, leave = dbf_min(free_space(fd) / 2, SPOOL_LEAVES);
	char block[SPOOL_BLOCK];
	ssize_t got;

	while ((got = dbf_input_read(in, block, sizeof(block), err)) > 0) {
		if (free_space(fd) < leave + (uint64_t)got)
			return dbf_fail(
				err,
				"%s: unpacking it would leave less than the limit of %" PRIu64
				" MiB free in %s (set TMPDIR to a place with more room)",
				in->name, leave >> 20, temporary_directory());
		/* For a write that is short. */
		errno = ENOSPC;
		if (!dbf_is_all(block, (size_t)got, 0) &&
		    pwrite(fd, block, (size_t)got, (off_t)size) != got)
			return fail_temporary(err, errno);
		size += (uint64_t)got;
		if (in->progress)
			in->progress(in->context, "unpacking", size, 0);
	}
	if (got < 0)
		return -1;
	if (ftruncate(fd, (off_t)size))
		return fail_temporary(err, errno);
	in->size = size;
	return 0;
}

int dbf_input_seekable(struct dbf_input *in, struct dbf_error *err)
{
	char path[PATH_MAX];
	int fd, ret;

	if (in->fd >= 0)
		return 0;
	snprintf(path, sizeof(path), "%s/dbf.XXXXXX", temporary_directory());
	fd = mkostemp(path, O_CLOEXEC);
	if (fd < 0)
		return fail_temporary(err, errno);
	unlink(path);
	ret = copy_to(in, fd, err);
	if (in->progress)
		in->progress(in->context, NULL, 0, 0);
	if (ret)
		close(fd);
	else
		in->fd = fd;
	return ret;
}

int dbf_input_detach(struct dbf_input *in, size_t limit, struct dbf_error *err)
{
	struct dbf_input own = { in->name, .fd = -1, .read = read_fd,
				 .ended = limit };

	if (!limit && !in->borrowed)
		return 0;
	if (limit ? dbf_input_slurp(in, &own.held, limit, err) :
		    dbf_input_seekable(in, err)) {
		dbf_buf_free(&own.held);
		return -1;
	}
	if (!limit) {
		own.fd = in->fd;
		own.size = in->size;
		in->fd = -1;
	}
	own.stream_fd = own.fd;
	own.damage = in->damage ? DAMAGED : NULL;
	let_go(in);
	*in = own;
	return dbf_input_peek(in, err);
}
