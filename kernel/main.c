// SPDX-License-Identifier: GPL-2.0
/* dbf: a flight recorder for drivers. */

#include <linux/module.h>
#include <uapi/dbf_version.h>

#include "base/anchor.h"
#include "base/chore.h"
#include "base/clock.h"
#include "base/quiesce.h"
#include "base/root.h"
#include "base/scratch.h"
#include "crash/incident.h"
#include "crash/mirror.h"
#include "crash/notify.h"
#include "debugfs/debugfs.h"
#include "dev_dbg.h"
#include "log/stop.h"
#include "message/dictionary.h"
#include "register.h"

/* They start in this order, and end in the reverse. */
static const struct {
	int (*init)(void);
	void (*exit)(void);
} parts[] __refconst = {
	{ dbf_chore_init, dbf_chore_exit },
	{ dbf_quiesce_init, dbf_quiesce_exit },
	{ dbf_scratch_init, dbf_scratch_exit },
	{ dbf_anchor_init, dbf_anchor_exit },
	{ dbf_clock_init, dbf_clock_exit },
	{ dbf_dictionary_init, dbf_dictionary_exit },
	{ dbf_root_init, dbf_root_exit },
	{ dbf_stop_init, dbf_stop_exit },
	{ dbf_view_init, dbf_view_exit },
	{ dbf_previous_init, dbf_previous_exit },
	{ dbf_stats_init, dbf_stats_exit },
	{ dbf_register_init, dbf_register_exit },
	{ dbf_dev_dbg_init, dbf_dev_dbg_exit },
	{ dbf_incident_init, dbf_incident_exit },
	{ dbf_mirror_init, dbf_mirror_exit },
	{ dbf_notify_init, dbf_notify_exit },
};

static void end_parts(unsigned int count)
{
	while (count--)
		parts[count].exit();
}

static int __init dbf_init(void)
{
	unsigned int i;
	int err;

	for (i = 0; i < ARRAY_SIZE(parts); i++) {
		err = parts[i].init();
		if (err) {
			end_parts(i);
			return err;
		}
	}
	return 0;
}

static void __exit dbf_exit(void)
{
	/* The parameters can be written until after this has returned. */
	kernel_param_lock(THIS_MODULE);
	end_parts(ARRAY_SIZE(parts));
	kernel_param_unlock(THIS_MODULE);
}

#ifdef MODULE
module_init(dbf_init);
#else
/* Right after debugfs, a core_initcall, and before any bus or driver. */
core_initcall_sync(dbf_init);
#endif
module_exit(dbf_exit);

MODULE_DESCRIPTION("Flight recorder for drivers, with the interface of s390dbf");
MODULE_LICENSE("GPL");
MODULE_VERSION(DBF_VERSION);
