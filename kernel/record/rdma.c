// SPDX-License-Identifier: GPL-2.0
/*
 * The device of an RDMA message. On s390, RDMA's header brings in that of the
 * built-in s390dbf, so it cannot be in one file with dbf.h.
 */

#include <rdma/ib_verbs.h>

#include "record/probe.h"

const struct device *dbf_rdma_device(const struct ib_device *ibdev)
{
	return ibdev ? &ibdev->dev : NULL;
}
