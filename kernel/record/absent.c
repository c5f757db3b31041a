// SPDX-License-Identifier: GPL-2.0
/* All of dbf_record.ko for a kernel that cannot record: DKMS needs the file. */

#include <linux/module.h>

static int __init dbf_record_init(void)
{
	return -EOPNOTSUPP;
}

module_init(dbf_record_init);

MODULE_DESCRIPTION("Stands in for dbf's recorder of unchanged drivers");
MODULE_LICENSE("GPL");
