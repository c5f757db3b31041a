// SPDX-License-Identifier: GPL-2.0
/* Three debug calls of an RDMA driver. */
#include <linux/module.h>
#include <rdma/ib_verbs.h>

static int __init start(void)
{
	static struct ib_device rdma = { .dev.init_name = "rdma0" };

	ibdev_dbg(&rdma, "queue pair %d\n", 2);
	ibdev_dbg_ratelimited(&rdma, "no arguments\n");
	ibdev_dbg(NULL, "nobody\n");
	return 0;
}

static void __exit end(void)
{
}

module_init(start);
module_exit(end);
MODULE_DESCRIPTION("A synthetic RDMA driver");
MODULE_LICENSE("GPL");
