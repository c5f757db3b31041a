/* SPDX-License-Identifier: GPL-2.0 */
/* The logs of modules that were built with DBF_DEV_DBG. */
#ifndef _DBF_KERNEL_DEV_DBG_H
#define _DBF_KERNEL_DEV_DBG_H

int dbf_dev_dbg_init(void);
void dbf_dev_dbg_exit(void);

#endif /* _DBF_KERNEL_DEV_DBG_H */
