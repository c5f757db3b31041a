/* SPDX-License-Identifier: GPL-2.0 */
/* Getting the reserved region out of the caches, which a reset discards. */
#ifndef _DBF_WRITEBACK_H
#define _DBF_WRITEBACK_H

void dbf_writeback_init(void);
void dbf_writeback_exit(void);

/* Any context. */
void dbf_writeback_now(void);

#endif /* _DBF_WRITEBACK_H */
