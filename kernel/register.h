/* SPDX-License-Identifier: GPL-2.0 */
/* The registration of logs. */
#ifndef _DBF_REGISTER_H
#define _DBF_REGISTER_H

#include "log/log.h"

extern bool dbf_is_running;

void dbf_register_end(struct dbf_live_log *log, bool probe_failed);

int dbf_register_init(void);
void dbf_register_exit(void);

#endif /* _DBF_REGISTER_H */
