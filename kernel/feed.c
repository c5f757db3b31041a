// SPDX-License-Identifier: GPL-2.0
/* The read loop of the views and of the records file. */

#include <linux/sched/signal.h>
#include <linux/uaccess.h>

#include "feed.h"

ssize_t dbf_feed_read(struct dbf_feed *feed, char __user *buf, size_t size,
		      loff_t *position)
{
	size_t done = 0;
	int status = 1;

	if (mutex_lock_killable(&feed->lock))
		return -EINTR;
	while (done < size && status > 0) {
		size_t part = min(feed->length, size - done);

		if (!part) {
			cond_resched();
			status = fatal_signal_pending(current) ?
					 -EINTR :
					 feed->refill(feed, !done);
		} else if (copy_to_user(buf + done, feed->piece, part)) {
			status = -EFAULT;
		} else {
			feed->piece += part;
			feed->length -= part;
			done += part;
		}
	}
	mutex_unlock(&feed->lock);

	*position += done;
	return done ? (ssize_t)done : min(status, 0);
}
