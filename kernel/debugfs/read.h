/* SPDX-License-Identifier: GPL-2.0 */
/* The read loop that the views and the records file share. */
#ifndef _DBF_READ_H
#define _DBF_READ_H

#include <linux/mutex.h>
#include <linux/types.h>

/* Hands a file's content, which is made in pieces, to reads of any size. */
struct dbf_file_reader {
	/*
	 * Sets the next piece, which may be empty, and returns 1; or returns 0
	 * at the end, or an error. @is_first tells that the read has nothing yet.
	 */
	int (*refill)(struct dbf_file_reader *reader, bool is_first);
	const void *piece;
	size_t length;

	struct mutex lock;
	/* Pieces are short, and each copy to user space has its checks. */
	size_t batched;
	char batch[1536];
};

ssize_t dbf_file_read(struct dbf_file_reader *reader, char __user *buf,
		      size_t size, loff_t *position);

#endif /* _DBF_READ_H */
