// SPDX-License-Identifier: GPL-2.0
/* The files that control a log: level, pages, flush, and dbf's own switches. */

#include <linux/ctype.h>
#include <linux/uaccess.h>

#include "base/alloc.h"
#include "base/root.h"
#include "debugfs/debugfs.h"

#define MAX_WRITE 127

struct control {
	const char *name;
	umode_t useful_mode;
	bool is_switch; /* under dbf/, where s390dbf's scripts do not look */
	/* Returns the value, where a negative one reads as "-". */
	int (*get)(const struct dbf_live_log *log);
	/* Is given the input without the blanks around it. */
	int (*set)(struct dbf_live_log *log, char *text);
};

struct open_control {
	const struct control *control;
	char text[16]; /* the value at open */
};

/* Returns a decimal number from 0 to @max, or -EINVAL. */
int dbf_controls_parse_number(const char *text, int max)
{
	int value;

	if (!isdigit(*text) || kstrtoint(text, 10, &value) || value > max)
		return -EINVAL;
	return value;
}

int dbf_controls_parse_level(const char *text, int *level)
{
	if (!strcmp(text, "-")) {
		*level = DEBUG_OFF_LEVEL;
		return 0;
	}
	*level = dbf_controls_parse_number(text, DEBUG_MAX_LEVEL);
	return min(*level, 0);
}

static int get_level(const struct dbf_live_log *log)
{
	return READ_ONCE(log->info.level);
}

static int set_level(struct dbf_live_log *log, char *text)
{
	int level;

	if (dbf_controls_parse_level(text, &level))
		return -EINVAL;
	WRITE_ONCE(log->level_is_preset, false);
	dbf_log_set_level(log, level);
	return 0;
}

static int get_pages(const struct dbf_live_log *log)
{
	return READ_ONCE(log->info.pages_per_area);
}

static int set_pages(struct dbf_live_log *log, char *text)
{
	int pages = dbf_controls_parse_number(strsep(&text, " \t"), INT_MAX);
	bool keep = text;

	if (pages < 0 || (keep && strcmp(skip_spaces(text), "keep")))
		return -EINVAL;
	return dbf_log_resize(log, pages, keep);
}

static int set_flush(struct dbf_live_log *log, char *text)
{
	int area = DEBUG_FLUSH_ALL;

	if (strcmp(text, "-")) {
		area = dbf_controls_parse_number(text, log->info.nr_areas - 1);
		if (area < 0)
			return area;
	}
	return dbf_log_flush(log, area);
}

static int set_switch(struct dbf_live_log *log, const char *text, u32 flag,
		      int on)
{
	int value = dbf_controls_parse_number(text, 1);

	return value < 0 ? value : dbf_log_set_flag(log, flag, value == on);
}

/* @on is the value that sets the flag. */
#define DEFINE_SWITCH(name, flag, on)                               \
	static int get_##name(const struct dbf_live_log *log)       \
	{                                                           \
		return dbf_log_has_flag(log, flag) == (on);         \
	}                                                           \
	static int set_##name(struct dbf_live_log *log, char *text) \
	{                                                           \
		return set_switch(log, text, flag, on);             \
	}

DEFINE_SWITCH(active, DBF_LOG_STOPPED, 0)
DEFINE_SWITCH(keep_first, DBF_LOG_KEEP_FIRST, 1)
DEFINE_SWITCH(per_cpu, DBF_LOG_PER_CPU, 1)

static const struct control controls[] = {
	{ "level", 0666, false, get_level, set_level },
	{ "pages", 0666, false, get_pages, set_pages },
	{ "flush", 0222, false, NULL, set_flush },
	{ "active", 0666, true, get_active, set_active },
	{ "keep_first", 0666, true, get_keep_first, set_keep_first },
	{ "per_cpu", 0666, true, get_per_cpu, set_per_cpu },
};

static const struct control *find(const char *name)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(controls); i++)
		if (!strcmp(controls[i].name, name))
			return &controls[i];
	return NULL;
}

bool dbf_controls_has_name(const char *name)
{
	return find(name) && !find(name)->is_switch;
}

static int control_open(struct inode *inode, struct file *file)
{
	struct open_control *open = kzalloc(sizeof(*open), DBF_GFP_READER);
	int value;

	if (!open)
		return -ENOMEM;
	/* Nobody can rename a file in debugfs. */
	open->control = find(file_dentry(file)->d_name.name);
	if (open->control->get) {
		value = open->control->get(inode->i_private);
		if (value < 0)
			strscpy(open->text, "-\n", sizeof(open->text));
		else
			snprintf(open->text, sizeof(open->text), "%d\n", value);
	}
	file->private_data = open;
	return nonseekable_open(inode, file);
}

static int control_release(struct inode *inode, struct file *file)
{
	kfree(file->private_data);
	return 0;
}

static ssize_t control_read(struct file *file, char __user *buf, size_t size,
			    loff_t *position)
{
	const struct open_control *open = file->private_data;

	return simple_read_from_buffer(buf, size, position, open->text,
				       strlen(open->text));
}

static ssize_t control_write(struct file *file, const char __user *buf,
			     size_t size, loff_t *position)
{
	const struct open_control *open = file->private_data;
	char text[MAX_WRITE + 1];
	int err;

	/* As in s390dbf, a descriptor takes one value. */
	if (*position)
		return -EPIPE;
	if (size > MAX_WRITE)
		return -EINVAL;
	if (copy_from_user(text, buf, size))
		return -EFAULT;
	text[size] = '\0';
	if (strlen(text) != size)
		return -EINVAL;

	err = open->control->set(file_inode(file)->i_private, strim(text));
	if (err)
		return err;
	*position += size;
	return size;
}

static const struct file_operations control_fops = {
	.owner = THIS_MODULE,
	.open = control_open,
	.read = control_read,
	.write = control_write,
	.release = control_release,
};

int dbf_controls_create(struct dbf_live_log *log)
{
	unsigned int i;
	int err = 0;

	for (i = 0; i < ARRAY_SIZE(controls) && !err; i++)
		err = dbf_root_error(debugfs_create_file(
			controls[i].name, log->mode & controls[i].useful_mode,
			controls[i].is_switch ? log->streams_dir :
						log->views_dir,
			log, &control_fops));
	return err;
}
