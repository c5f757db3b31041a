// SPDX-License-Identifier: GPL-2.0
/*
 * The files through which a program puts a marker into a log. This is a client
 * of the driver API like any other.
 */

#include <linux/uaccess.h>
#include <uapi/dbf_stream.h>

#include "debugfs/mark.h"
#include "base/root.h"

#define MARK_LOG_PAGES 16
#define MARK_LOG_BUF_SIZE 48

static DEFINE_MUTEX(mark_log_lock);
static debug_info_t *mark_log;
static struct dentry *mark_file;

/* Made on demand, so that a system that has no use for it never shows it. */
static debug_info_t *get_mark_log(void)
{
	debug_info_t *id;

	mutex_lock(&mark_log_lock);
	if (!mark_log) {
		id = debug_register(DBF_MARK_LOG, MARK_LOG_PAGES, 1,
				    MARK_LOG_BUF_SIZE);
		if (debug_register_view(id, &debug_sprintf_view))
			debug_unregister(id);
		else
			mark_log = id;
	}
	id = mark_log;
	mutex_unlock(&mark_log_lock);
	return id;
}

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
	if (!debug_sprintf_event(file->private_data, 0, "%.*s", (int)size,
				 text))
		return -ENODATA;
	return size;
}

static const struct file_operations mark_fops = {
	.owner = THIS_MODULE,
	.open = mark_open,
	.write = mark_write,
};

int dbf_mark_create(struct dbf_log *log)
{
	return dbf_root_error(debugfs_create_file("mark", log->mode & 0222,
						  log->streams_dir, &log->info,
						  &mark_fops));
}

int __init dbf_mark_init(void)
{
	mark_file = debugfs_create_file(".mark", 0200, dbf_root_streams, NULL,
					&mark_fops);
	return dbf_root_error(mark_file);
}

void dbf_mark_exit(void)
{
	debugfs_remove(mark_file);
	debug_unregister(mark_log);
}
