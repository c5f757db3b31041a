/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _DBF_MARK_H
#define _DBF_MARK_H

#include "log/log.h"

int dbf_mark_init(void);
void dbf_mark_exit(void);
int dbf_mark_create(struct dbf_log *log);

#endif /* _DBF_MARK_H */
