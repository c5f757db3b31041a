// SPDX-License-Identifier: GPL-2.0
/*
 * dbf_record.ko, and the parameter through which `dbf record` drives it:
 *
 *	+NAME SITES KEYS	record NAME, which has about SITES call sites and,
 *				if KEYS is 1, handles keystrokes
 *	-NAME			stop
 *
 * Reading it gives the names. No module can switch a site on: the command does.
 */

#include <linux/security.h>

#include "dev_dbg.h"
#include "record/probe.h"
#include "record/target.h"

static int start(const char *name, const char *numbers)
{
	unsigned int nr_sites, has_keystrokes;

	if (sscanf(numbers, "%u %u", &nr_sites, &has_keystrokes) != 2)
		return -EINVAL;
	if (has_keystrokes && !dbf_debug_has_payload(name))
		return -ENOKEY;
	if (security_locked_down(LOCKDOWN_KPROBES))
		return -EPERM;
	return dbf_probe_arm() ?: dbf_target_start(name, nr_sites);
}

/* The lock of the module's parameters keeps writers and readers apart. */
static int set_record(const char *text, const struct kernel_param *param)
{
	size_t end = strcspn(text, " \n");
	char name[MODULE_NAME_LEN];
	int err = 0;

	/* On the command line of insmod, it would switch no site on. */
	if (THIS_MODULE->state != MODULE_STATE_LIVE)
		return -EBUSY;
	if (end < 2 || end > sizeof(name) || !strchr("+-", *text))
		return -EINVAL;
	strscpy(name, text + 1, end);
	if (*text == '+')
		err = start(name, text + end);
	else
		dbf_target_stop(name);
	if (!dbf_target_count())
		dbf_probe_disarm();
	return err;
}

static int get_record(char *page, const struct kernel_param *param)
{
	return dbf_target_names(page);
}

static const struct kernel_param_ops record_ops = {
	.set = set_record,
	.get = get_record,
};

module_param_cb(record, &record_ops, NULL, 0644);
MODULE_PARM_DESC(record, "What is recorded; use \"dbf record\" to change it");

static int __init dbf_record_init(void)
{
	return security_locked_down(LOCKDOWN_KPROBES) ?: dbf_target_init();
}

static void __exit dbf_record_exit(void)
{
	dbf_probe_exit();
	dbf_target_exit();
}

module_init(dbf_record_init);
module_exit(dbf_record_exit);

MODULE_DESCRIPTION("Records the debug messages of unchanged drivers in dbf");
MODULE_LICENSE("GPL");
