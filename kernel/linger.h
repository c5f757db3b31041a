/* SPDX-License-Identifier: GPL-2.0 */
/* What becomes of a log that is unregistered. */
#ifndef _DBF_LINGER_H
#define _DBF_LINGER_H

#include "log/log.h"

/* Closes a log whose views are gone, and takes over the reference to it. */
void dbf_linger_offer(struct dbf_live_log *log, bool probe_failed);
/* Frees all closed logs, and those that are offered from now on. */
void dbf_linger_exit(void);

#endif /* _DBF_LINGER_H */
