/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _DBF_VIEW_H
#define _DBF_VIEW_H

#include "log/log.h"

int dbf_view_init(void);
void dbf_view_exit(void);
void dbf_view_remove_all(struct dbf_log *log);

#endif /* _DBF_VIEW_H */
