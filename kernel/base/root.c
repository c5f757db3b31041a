// SPDX-License-Identifier: GPL-2.0
/* The two top directories in debugfs. */

#include <linux/capability.h>
#include <linux/cred.h>
#include <linux/module.h>

#include "base/root.h"

#define STREAMS_NAME "dbf"

char *dbf_root_name = "s390dbf";
module_param_named(root, dbf_root_name, charp, 0444);
MODULE_PARM_DESC(root, "Name of the directories in debugfs and /proc/sys");

struct dentry *dbf_root_views;
struct dentry *dbf_root_streams;

/*
 * What the result of a debugfs call comes to. Logs are of use without debugfs,
 * in a dump, so its absence is no error.
 */
int dbf_root_error(const struct dentry *created)
{
	return IS_ERR(dbf_root_views) ? 0 : PTR_ERR_OR_ZERO(created);
}

/* Whether the caller could read a file if it had @mode. A chmod overrides that. */
int dbf_root_permit(const struct inode *inode, umode_t mode)
{
	if ((inode->i_mode & S_IALLUGO) != DBF_ROOT_READABLE)
		return 0;
	if (uid_eq(current_fsuid(), inode->i_uid))
		mode >>= 6;
	else if (in_group_p(inode->i_gid))
		mode >>= 3;
	if ((mode & MAY_READ) || capable(CAP_DAC_READ_SEARCH) ||
	    capable(CAP_DAC_OVERRIDE))
		return 0;
	return -EACCES;
}

/* Whether /proc/kallsyms is sure to show addresses to the caller. */
bool dbf_root_shows_addresses(void)
{
	char text[2 * sizeof(void *) + 1];

	/* Only %pK tells a module of kptr_restrict: at 2, it prints zeros. */
	snprintf(text, sizeof(text), "%pK", text);
	return text[strspn(text, "0")] &&
	       ns_capable_noaudit(&init_user_ns, CAP_SYSLOG);
}

int __init dbf_root_init(void)
{
	int err;

	if (!*dbf_root_name || *dbf_root_name == '.' ||
	    strchr(dbf_root_name, '/') || strlen(dbf_root_name) > NAME_MAX ||
	    !strcmp(dbf_root_name, STREAMS_NAME)) {
		pr_err("root=%s: must be a plain file name other than %s\n",
		       dbf_root_name, STREAMS_NAME);
		return -EINVAL;
	}

	dbf_root_views = debugfs_create_dir(dbf_root_name, NULL);
	err = PTR_ERR_OR_ZERO(dbf_root_views);
	if (err == -EEXIST)
		pr_err("debugfs already has %s; choose another name with root=\n",
		       dbf_root_name);
	if (err == -EEXIST || err == -ENOMEM)
		return err;
	if (err) {
		pr_info("no debugfs; logs can be read only from a dump\n");
		dbf_root_streams = dbf_root_views;
		return 0;
	}

	dbf_root_streams = debugfs_create_dir(STREAMS_NAME, NULL);
	err = PTR_ERR_OR_ZERO(dbf_root_streams);
	if (err)
		debugfs_remove(dbf_root_views);
	return err;
}

void dbf_root_exit(void)
{
	debugfs_remove(dbf_root_streams);
	debugfs_remove(dbf_root_views);
}
