// SPDX-License-Identifier: GPL-2.0
/*
 * A driver to start from: /dev/mydriver takes commands of up to 16 bytes, and
 * logs what becomes of them. It makes up a device for itself, which fails at the
 * command "hang".
 */

#include <linux/dbf.h>
#include <linux/miscdevice.h>
#include <linux/mod_devicetable.h>
#include <linux/module.h>
#include <linux/platform_device.h>
#include <linux/uaccess.h>

struct mydriver {
	struct miscdevice misc;
	debug_info_t *events, *data;
};

struct command {
	u32 size;
	char text[16];
};

static const struct dbf_field command_fields[] = {
	DBF_FIELD(struct command, size),
	DBF_FIELD(struct command, text),
	{},
};

static void mydriver_create_logs(struct device *dev, struct mydriver *my)
{
	struct dbf_config events = { .flags = DBF_INCIDENTS };
	struct dbf_config data = { .nr_areas = 1, .fields = command_fields };

	my->events = devm_dbf_create(dev, "events", &events);
	my->data = devm_dbf_create(dev, "data", &data);
}

static ssize_t mydriver_write(struct file *file, const char __user *buffer,
			      size_t size, loff_t *offset)
{
	struct mydriver *my =
		container_of(file->private_data, struct mydriver, misc);
	struct command command = { .size = size };

	if (size > sizeof(command.text)) {
		debug_sprintf_exception(my->events, 1,
					"%zu bytes is too long\n", size);
		return -EMSGSIZE;
	}
	if (copy_from_user(command.text, buffer, size))
		return -EFAULT;

	debug_sprintf_event(my->events, 3, "command of %zu bytes\n", size);
	debug_event(my->data, 5, &command, sizeof(command));
	if (!strncmp(command.text, "hang", strlen("hang"))) {
		dbf_device_failed(my->misc.parent, "command timed out\n");
		return -ETIMEDOUT;
	}
	return size;
}

static const struct file_operations mydriver_fops = {
	.owner = THIS_MODULE,
	.write = mydriver_write,
};

static void mydriver_deregister(void *misc)
{
	misc_deregister(misc);
}

static int mydriver_probe(struct platform_device *pdev)
{
	struct device *dev = &pdev->dev;
	struct mydriver *my = devm_kzalloc(dev, sizeof(*my), GFP_KERNEL);
	int err;

	if (!my)
		return -ENOMEM;
	mydriver_create_logs(dev, my);

	my->misc.minor = MISC_DYNAMIC_MINOR;
	my->misc.name = "mydriver";
	my->misc.fops = &mydriver_fops;
	my->misc.parent = dev;
	err = misc_register(&my->misc);
	if (err) {
		dbf_dev_err(my->events, dev, "cannot register: %d\n", err);
		return err;
	}
	debug_sprintf_event(my->events, 2, "registered\n");
	return devm_add_action_or_reset(dev, mydriver_deregister, &my->misc);
}

static const struct platform_device_id mydriver_ids[] = {
	{ .name = "mydevice" },
	{},
};

static struct platform_driver mydriver_driver = {
	.probe = mydriver_probe,
	.id_table = mydriver_ids,
	.driver.name = "mydriver",
	/* An open file holds on to the module, but not to the binding. */
	.driver.suppress_bind_attrs = true,
};

static struct platform_device *mydevice;

static int __init mydriver_init(void)
{
	int err = platform_driver_register(&mydriver_driver);

	if (err)
		return err;
	mydevice = platform_device_register_simple(
		"mydevice", PLATFORM_DEVID_NONE, NULL, 0);
	if (IS_ERR(mydevice))
		platform_driver_unregister(&mydriver_driver);
	return PTR_ERR_OR_ZERO(mydevice);
}

static void __exit mydriver_exit(void)
{
	platform_device_unregister(mydevice);
	platform_driver_unregister(&mydriver_driver);
}

module_init(mydriver_init);
module_exit(mydriver_exit);

MODULE_DESCRIPTION("dbf sample: a template for a driver of your own");
MODULE_LICENSE("GPL");
