// SPDX-License-Identifier: GPL-2.0
/* The files that control a log: level, pages, flush, and dbf's own switches. */

#include <linux/ctype.h>
#include <linux/uaccess.h>

#include "base/root.h"
#include "debugfs/debugfs.h"

#define MAX_WRITE 127

struct control {
	const char *name;
	umode_t useful_mode;
	/* Returns the value, where a negative one reads as "-". */
	int (*get)(const struct dbf_live_log *log);
	/* Is given the input without the blanks around it. */
	int (*set)(struct dbf_live_log *log, char *text);
	/* A switch has neither. It lies under dbf/, away from s390dbf's scripts. */
	u32 flag;
	int on; /* the value that sets the flag */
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

static const struct control controls[] = {
	{ "level", 0666, get_level, set_level },
	{ "pages", 0666, get_pages, set_pages },
	{ "flush", 0222, NULL, set_flush },
	{ "active", 0666, .flag = DBF_LOG_STOPPED, .on = 0 },
	{ "keep_first", 0666, .flag = DBF_LOG_KEEP_FIRST, .on = 1 },
	{ "per_cpu", 0666, .flag = DBF_LOG_PER_CPU, .on = 1 },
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
	return find(name) && !find(name)->flag;
}

/* Nobody can rename a file in debugfs. */
static const struct control *control_of(const struct file *file)
{
	return find(file_dentry(file)->d_name.name);
}

/* Reads give the value as it was at the open. */
static int control_open(struct inode *inode, struct file *file)
{
	const struct control *control = control_of(file);
	const struct dbf_live_log *log = inode->i_private;
	long value = control->get ? control->get(log) :
				    dbf_log_has_flag(log, control->flag) ==
					    control->on;

	file->private_data = (void *)value;
	return nonseekable_open(inode, file);
}

static ssize_t control_read(struct file *file, char __user *buf, size_t size,
			    loff_t *position)
{
	long value = (long)file->private_data;
	char text[24] = "-\n";

	if (!(control_of(file)->useful_mode & 0444))
		return 0;
	if (value >= 0)
		snprintf(text, sizeof(text), "%ld\n", value);
	return simple_read_from_buffer(buf, size, position, text, strlen(text));
}

static int set(const struct control *control, struct dbf_live_log *log,
	       char *text)
{
	int value = dbf_controls_parse_number(text, 1);

	if (control->set)
		return control->set(log, text);
	if (value < 0)
		return value;
	return dbf_log_set_flag(log, control->flag, value == control->on);
}

static ssize_t control_write(struct file *file, const char __user *buf,
			     size_t size, loff_t *position)
{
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

	err = set(control_of(file), file_inode(file)->i_private, strim(text));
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
};

int dbf_controls_create(struct dbf_live_log *log)
{
	unsigned int i;
	int err = 0;

	for (i = 0; i < ARRAY_SIZE(controls) && !err; i++)
		err = dbf_root_error(debugfs_create_file(
			controls[i].name, log->mode & controls[i].useful_mode,
			controls[i].flag ? log->streams_dir : log->views_dir,
			log, &control_fops));
	return err;
}
