// SPDX-License-Identifier: GPL-2.0
/* The files through which a program puts a marker into a log. */

#include <linux/uaccess.h>
#include <uapi/dbf_stream.h>

#include "base/root.h"
#include "debugfs/debugfs.h"

static_assert(DBF_MARK_MAX <= DBF_STRING_MAX);

static struct dentry *mark_file;
static debug_info_t *(*get_mark_log)(void);

static int mark_open(struct inode *inode, struct file *file)
{
	/* A script that reads every file must not bring the log about. */
	if (!(file->f_mode & FMODE_WRITE))
		return -EACCES;
	file->private_data = inode->i_private ?: get_mark_log();
	return file->private_data ? stream_open(inode, file) : -ENOMEM;
}

static ssize_t mark_write(struct file *file, const char __user *buf,
			  size_t size, loff_t *position)
{
	char text[DBF_MARK_MAX];

	if (!size || size > sizeof(text))
		return -EINVAL;
	if (copy_from_user(text, buf, size))
		return -EFAULT;
	if (!dbf_log_say(dbf_log_of(file->private_data), 0, 0, _THIS_IP_, text,
			 strnlen(text, size)))
		return -ENODATA;
	return size;
}

static const struct file_operations mark_fops = {
	.owner = THIS_MODULE,
	.open = mark_open,
	.write = mark_write,
};

int dbf_mark_create(struct dbf_live_log *log)
{
	return dbf_root_error(debugfs_create_file("mark", log->mode & 0222,
						  log->streams_dir, &log->info,
						  &mark_fops));
}

/* @get_default_log gives the log of dbf/.mark, or NULL. */
int __init dbf_mark_init(debug_info_t *(*get_default_log)(void))
{
	get_mark_log = get_default_log;
	mark_file = debugfs_create_file(".mark", 0200, dbf_root_streams, NULL,
					&mark_fops);
	return dbf_root_error(mark_file);
}

void dbf_mark_exit(void)
{
	debugfs_remove(mark_file);
}
