// SPDX-License-Identifier: GPL-2.0
/* The read loop of the views and of the records file. */

#include <linux/sched/signal.h>
#include <linux/uaccess.h>

#include "debugfs/read.h"

/* Fills the batch up to @wanted bytes. Returns as refill does. */
static int gather(struct dbf_file_reader *reader, size_t wanted, bool is_first)
{
	while (reader->batched < wanted) {
		size_t part;

		if (!reader->length) {
			int status = reader->refill(
				reader, is_first && !reader->batched);

			if (status <= 0)
				return status;
			/* A view may print nothing for any number of entries. */
			if (!reader->length)
				cond_resched();
		}
		part = min(reader->length, wanted - reader->batched);
		memcpy(reader->batch + reader->batched, reader->piece, part);
		reader->batched += part;
		reader->piece += part;
		reader->length -= part;
	}
	return 1;
}

ssize_t dbf_file_read(struct dbf_file_reader *reader, char __user *buf,
		      size_t size, loff_t *position)
{
	size_t done = 0;
	int status = 1;

	if (mutex_lock_killable(&reader->lock))
		return -EINTR;
	while (done < size && status > 0) {
		size_t part = min(sizeof(reader->batch), size - done);

		status = gather(reader, part, !done);
		part = min(part, reader->batched);
		if (copy_to_user(buf + done, reader->batch, part)) {
			status = -EFAULT;
			break;
		}
		done += part;
		/* Something stays only if an earlier, longer read has failed. */
		reader->batched -= part;
		memmove(reader->batch, reader->batch + part, reader->batched);
		if (fatal_signal_pending(current))
			status = -EINTR;
		cond_resched();
	}
	mutex_unlock(&reader->lock);

	*position += done;
	return done ? (ssize_t)done : min(status, 0);
}
