// SPDX-License-Identifier: GPL-2.0
/* dbf: a flight recorder for drivers. */

#include <linux/module.h>
#include <uapi/dbf_version.h>

#include "base/anchor.h"
#include "base/quiesce.h"
#include "base/root.h"
#include "base/scratch.h"
#include "console.h"
#include "debugfs/debugfs.h"
#include "log/stop.h"
#include "message/dictionary.h"
#include "register.h"

static int __init dbf_init(void)
{
	int err;

	err = dbf_quiesce_init();
	if (err)
		return err;
	err = dbf_scratch_init();
	if (err)
		goto err_quiesce;
	err = dbf_anchor_init();
	if (err)
		goto err_scratch;
	err = dbf_dictionary_init();
	if (err)
		goto err_anchor;
	err = dbf_root_init();
	if (err)
		goto err_dictionary;
	err = dbf_stop_init();
	if (err)
		goto err_root;
	err = dbf_view_init();
	if (err)
		goto err_stop;
	err = dbf_stats_create_status() ?: dbf_register_init();
	if (err)
		goto err_view;
	dbf_console_init();
	return 0;

err_view:
	dbf_view_exit();
err_stop:
	dbf_stop_exit();
err_root:
	dbf_root_exit();
err_dictionary:
	dbf_dictionary_exit();
err_anchor:
	dbf_anchor_exit();
err_scratch:
	dbf_scratch_exit();
err_quiesce:
	dbf_quiesce_exit();
	return err;
}

static void __exit dbf_exit(void)
{
	dbf_console_exit();
	dbf_register_exit();
	dbf_view_exit();
	dbf_stop_exit();
	dbf_root_exit();
	dbf_dictionary_exit();
	dbf_anchor_exit();
	dbf_scratch_exit();
	dbf_quiesce_exit();
}

module_init(dbf_init);
module_exit(dbf_exit);

MODULE_DESCRIPTION("Flight recorder for drivers, with the interface of s390dbf");
MODULE_LICENSE("GPL");
MODULE_VERSION(DBF_VERSION);
