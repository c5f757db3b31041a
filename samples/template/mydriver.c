// SPDX-License-Identifier: GPL-2.0
/*
 * A driver to start from: /dev/mydriver takes commands of up to 16 bytes, and
 * logs what becomes of them.
 */

#include <linux/dbf.h>
#include <linux/miscdevice.h>
#include <linux/module.h>
#include <linux/uaccess.h>

#define COMMAND_SIZE 16

static debug_info_t *my_log, *my_data_log;

static void mydriver_create_logs(void)
{
	/* 4 areas of 2 pages; an entry holds a format and three arguments. */
	my_log = debug_register("mydriver", 2, 4, 4 * sizeof(long));
	debug_register_view(my_log, &debug_sprintf_view);

	my_data_log = debug_register("mydriver_data", 1, 1, COMMAND_SIZE);
	debug_register_view(my_data_log, &debug_hex_ascii_view);
}

static void mydriver_remove_logs(void)
{
	debug_unregister(my_data_log);
	debug_unregister(my_log);
}

static ssize_t mydriver_write(struct file *file, const char __user *buffer,
			      size_t size, loff_t *offset)
{
	char command[COMMAND_SIZE];

	if (size > sizeof(command)) {
		debug_sprintf_exception(my_log, 1, "%zu bytes is too long\n",
					size);
		return -EMSGSIZE;
	}
	if (copy_from_user(command, buffer, size))
		return -EFAULT;

	debug_sprintf_event(my_log, 3, "command of %zu bytes\n", size);
	debug_event(my_data_log, 5, command, size);
	return size;
}

static const struct file_operations mydriver_fops = {
	.owner = THIS_MODULE,
	.write = mydriver_write,
};

static struct miscdevice mydriver_device = {
	.minor = MISC_DYNAMIC_MINOR,
	.name = "mydriver",
	.fops = &mydriver_fops,
};

static int __init mydriver_init(void)
{
	int err;

	mydriver_create_logs();
	err = misc_register(&mydriver_device);
	debug_sprintf_event(my_log, err ? 0 : 2, "registered, rc=%d\n", err);
	if (err)
		mydriver_remove_logs();
	return err;
}

static void __exit mydriver_exit(void)
{
	misc_deregister(&mydriver_device);
	mydriver_remove_logs();
}

module_init(mydriver_init);
module_exit(mydriver_exit);

MODULE_DESCRIPTION("dbf sample: a template for a driver of your own");
MODULE_LICENSE("GPL");
