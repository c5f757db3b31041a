/* SPDX-License-Identifier: GPL-2.0 */
/* The page from which the reader of a dump finds all others. */
#ifndef _DBF_ANCHOR_H
#define _DBF_ANCHOR_H

#include "base/page.h"

extern struct dbf_anchor_page *dbf_anchor;

int dbf_anchor_init(void);
void dbf_anchor_exit(void);
void dbf_anchor_refresh_clock(void);

#endif /* _DBF_ANCHOR_H */
