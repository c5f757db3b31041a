/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A stream of bytes from a file, a pipe or memory, decompressed on the way. */
#ifndef DBF_UTIL_INPUT_H
#define DBF_UTIL_INPUT_H

#include <sys/types.h>

#include "util/text.h"

/* It reaches to the second header of a kdump of 64K pages. */
#define DBF_INPUT_HEAD (65536 + 4096)
/* Compressed layers around one file, and archives inside each other. */
#define DBF_NESTING_LIMIT 4

struct dbf_input {
	char *name;
	/*
	 * Where the content is a plain file or block device that starts at
	 * offset 0: a descriptor for pread(), and its size. Otherwise -1.
	 */
	int fd;
	uint64_t size;
	bool compressed;
	/* The first bytes: DBF_INPUT_HEAD of them, or all of a shorter one. */
	const unsigned char *head;
	size_t head_size;
	int kind; /* for whoever recognises the content; starts as 0 */
	/* It reads from what another owns: memory, or an archive. */
	bool borrowed;
	/*
	 * Set when compressed data ended early or turned bad: a phrase that
	 * says so. Reading then ends as at the end of a file. dbf_open()
	 * reports it as damage.
	 */
	const char *damage;
	/* Optional: told how far a copy has come, then a NULL @what. */
	void (*progress)(void *context, const char *what, uint64_t done,
			 uint64_t total);
	void *context;

	/* The rest is private. */
	ssize_t (*read)(struct dbf_input *in, void *to, size_t size,
			struct dbf_error *err);
	void (*release)(struct dbf_input *in);
	void *state;
	int stream_fd;
	bool ended;
	struct dbf_buf held;
	size_t held_used;
};

/* Open @path, or "-", and undo any gzip, bzip2, xz or zstd around it. */
struct dbf_input *dbf_input_open(const char *path, struct dbf_error *err);

/* These three decompress nothing. The first takes over what open() just returned. */
struct dbf_input *dbf_input_from_fd(const char *name, int fd,
				    struct dbf_error *err);
struct dbf_input *dbf_input_from_memory(const char *name, const void *data,
					size_t size, struct dbf_error *err);
/* The caller sets @read, and @release and @state if it needs them. */
struct dbf_input *dbf_input_new(const char *name, struct dbf_error *err);

/* Takes over @in, which may be NULL, and returns it without its compression. */
struct dbf_input *dbf_input_decompress(struct dbf_input *in,
				       struct dbf_error *err);

/* Fill @head, before the first read. Only one from an fd, or a new one, lacks it. */
int dbf_input_peek(struct dbf_input *in, struct dbf_error *err);

/* Returns less than @size only at the end, and -1 on failure. */
ssize_t dbf_input_read(struct dbf_input *in, void *to, size_t size,
		       struct dbf_error *err);

/* Add the next @size bytes to @buf, or all that are left. It grows as they come. */
int dbf_input_append(struct dbf_input *in, struct dbf_buf *buf, uint64_t size,
		     struct dbf_error *err);

/* Add all that is left to @buf; more than @limit bytes is a failure. */
int dbf_input_slurp(struct dbf_input *in, struct dbf_buf *buf, size_t limit,
		    struct dbf_error *err);

/*
 * Make @fd and @size valid, if need be by copying the content to a sparse,
 * nameless file in $TMPDIR or /var/tmp. Only before the first read; afterwards
 * use pread() alone. The copy fails rather than leave less than 1 GiB free there,
 * or than half of what was free, if that is less.
 */
int dbf_input_seekable(struct dbf_input *in, struct dbf_error *err);

/*
 * Make it borrow nothing, before the first read. With a @limit, read it all into
 * memory, so that it holds no file open either.
 */
int dbf_input_detach(struct dbf_input *in, size_t limit, struct dbf_error *err);

void dbf_input_close(struct dbf_input *in);

#endif /* DBF_UTIL_INPUT_H */
