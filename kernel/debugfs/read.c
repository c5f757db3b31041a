// SPDX-License-Identifier: GPL-2.0
/* The read loop of the views and of the records file. */

#include <linux/sched/signal.h>
#include <linux/uaccess.h>

#include "debugfs/read.h"

/* Fills the batch up to @wanted bytes. Returns as refill does. */
static int gather(struct dbf_feed *feed, size_t wanted, bool is_first)
{
	while (feed->batched < wanted) {
		size_t part;

		if (!feed->length) {
			int status =
				feed->refill(feed, is_first && !feed->batched);

			if (status <= 0)
				return status;
			/* A view may print nothing for any number of entries. */
			if (!feed->length)
				cond_resched();
		}
		part = min(feed->length, wanted - feed->batched);
		memcpy(feed->batch + feed->batched, feed->piece, part);
		feed->batched += part;
		feed->piece += part;
		feed->length -= part;
	}
	return 1;
}

ssize_t dbf_feed_read(struct dbf_feed *feed, char __user *buf, size_t size,
		      loff_t *position)
{
	size_t done = 0;
	int status = 1;

	if (mutex_lock_killable(&feed->lock))
		return -EINTR;
	while (done < size && status > 0) {
		size_t part = min(sizeof(feed->batch), size - done);

		status = gather(feed, part, !done);
		part = min(part, feed->batched);
		if (copy_to_user(buf + done, feed->batch, part)) {
			status = -EFAULT;
			break;
		}
		done += part;
		/* Something stays only if an earlier, longer read has failed. */
		feed->batched -= part;
		memmove(feed->batch, feed->batch + part, feed->batched);
		if (fatal_signal_pending(current))
			status = -EINTR;
		cond_resched();
	}
	mutex_unlock(&feed->lock);

	*position += done;
	return done ? (ssize_t)done : min(status, 0);
}
