/* SPDX-License-Identifier: GPL-2.0 */
/* With DBF_DEV_DBG, ibdev_dbg() writes to the module's log. */
#ifndef _DBF_DEV_DBG_IB_VERBS_H
#define _DBF_DEV_DBG_IB_VERBS_H

#include_next <rdma/ib_verbs.h>

#ifdef MODULE
#include "../dbf_dev_dbg.h"

static inline const char *dbf_ibdev_name(const struct ib_device *ibdev)
{
	return ibdev ? dbf_dev_name(&ibdev->dev) : "(NULL ib_device)";
}

#undef ibdev_dbg
#define ibdev_dbg(ibdev, ...) dbf_named_dbg(dbf_ibdev_name(ibdev), __VA_ARGS__)

#undef ibdev_dbg_ratelimited
#define ibdev_dbg_ratelimited(...) ibdev_dbg(__VA_ARGS__)
#endif

#endif /* _DBF_DEV_DBG_IB_VERBS_H */
