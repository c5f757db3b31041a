/* SPDX-License-Identifier: GPL-2.0 */
/* The two top directories in debugfs. */
#ifndef _DBF_ROOT_H
#define _DBF_ROOT_H

#include <linux/debugfs.h>

/* The name of the directories with the views and the sysctls. */
extern char *dbf_root_name;

/* s390dbf/ and dbf/. Without debugfs they are error pointers. */
extern struct dentry *dbf_root_views;
extern struct dentry *dbf_root_streams;

int dbf_root_init(void);
void dbf_root_exit(void);
int dbf_root_error(const struct dentry *created);

/*
 * Under lockdown, some kernels open a file only if its mode is exactly this. So
 * what libdbf reads has it, and asks dbf_root_permit() for its real mode.
 */
#define DBF_ROOT_READABLE 0444

int dbf_root_permit(const struct inode *inode, umode_t mode);
bool dbf_root_shows_addresses(void);

#endif /* _DBF_ROOT_H */
