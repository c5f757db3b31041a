/* SPDX-License-Identifier: GPL-2.0 */
/* With DBF_DEV_DBG, each module tells dbf where it wants its log. */
#ifndef _DBF_DEV_DBG_MODULEPARAM_H
#define _DBF_DEV_DBG_MODULEPARAM_H

#include_next <linux/moduleparam.h>

#ifdef MODULE
#include "../dbf_dev_dbg.h"

/* The linker keeps one, however many of the module's files get here. */
struct dbf_dev_dbg dbf_dev_dbg __weak;
module_param_cb(dbf_dev_dbg, &dbf_dev_dbg_ops, &dbf_dev_dbg, 0);
#endif

#endif /* _DBF_DEV_DBG_MODULEPARAM_H */
