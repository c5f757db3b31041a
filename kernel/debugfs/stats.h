/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _DBF_STATS_H
#define _DBF_STATS_H

#include "log/log.h"

int dbf_stats_create(struct dbf_log *log);
int dbf_stats_create_status(void);

#endif /* _DBF_STATS_H */
