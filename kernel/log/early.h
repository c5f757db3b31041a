/* SPDX-License-Identifier: GPL-2.0 */
/* The entries of a static log that is not registered yet. */
#ifndef _DBF_EARLY_H
#define _DBF_EARLY_H

#include "log/log.h"

/*
 * For writers that find the log early, with preemption off. A message has @args,
 * and raw data has none. Returns -EAGAIN if the log has got its areas meanwhile.
 */
int dbf_early_write(struct dbf_live_log *log, const struct dbf_call *call,
		    va_list *args, const void *data, size_t length);

/* One of these must have been called before init memory is freed. */
void dbf_early_hand_over(struct dbf_live_log *log);
void dbf_early_give_up(struct dbf_live_log *log);

#endif /* _DBF_EARLY_H */
