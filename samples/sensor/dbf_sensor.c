// SPDX-License-Identifier: GPL-2.0
/*
 * A pretend sensor that carries an event id through its interrupt, for
 * "dbf timeline". Writing a number to /dev/dbf_sensor starts a measurement with
 * that id; a read waits for the result. An irq_work stands in for the device.
 */
#include <linux/dbf.h>
#include <linux/irq_work.h>
#include <linux/miscdevice.h>
#include <linux/module.h>
#include <linux/mutex.h>
#include <linux/uaccess.h>

static debug_info_t *sensor_log;

/* One measurement at a time; the lock keeps the id still until its interrupt. */
static DEFINE_MUTEX(sensor_lock);
static struct irq_work sensor_irq;
static u64 sensor_id;
static bool sensor_busy;

static void sensor_interrupt(struct irq_work *work)
{
	debug_sprintf_event(sensor_log, 3, "sample ready id=%llu\n", sensor_id);
}

static ssize_t sensor_write(struct file *file, const char __user *buf,
			    size_t count, loff_t *pos)
{
	u64 id;
	int err;

	err = kstrtou64_from_user(buf, count, 0, &id);
	if (err)
		return err;

	mutex_lock(&sensor_lock);
	irq_work_sync(&sensor_irq);
	sensor_id = id;
	sensor_busy = true;
	irq_work_queue(&sensor_irq);
	mutex_unlock(&sensor_lock);
	return count;
}

static ssize_t sensor_read(struct file *file, char __user *buf, size_t count,
			   loff_t *pos)
{
	char result[24];
	size_t length = 0;

	if (count < sizeof(result))
		return -EINVAL;

	mutex_lock(&sensor_lock);
	irq_work_sync(&sensor_irq);
	if (sensor_busy)
		length = scnprintf(result, sizeof(result), "%llu\n", sensor_id);
	sensor_busy = false;
	mutex_unlock(&sensor_lock);
	return copy_to_user(buf, result, length) ? -EFAULT : length;
}

static const struct file_operations sensor_fops = {
	.owner = THIS_MODULE,
	.open = nonseekable_open,
	.read = sensor_read,
	.write = sensor_write,
};

static struct miscdevice sensor_device = {
	.minor = MISC_DYNAMIC_MINOR,
	.name = "dbf_sensor",
	.fops = &sensor_fops,
};

static int __init sensor_init(void)
{
	int err;

	sensor_log = debug_register("sensor", 16, 1, 2 * sizeof(u64));
	if (!sensor_log)
		return -ENOMEM;
	debug_register_view(sensor_log, &debug_sprintf_view);

	init_irq_work(&sensor_irq, sensor_interrupt);
	err = misc_register(&sensor_device);
	if (err)
		debug_unregister(sensor_log);
	return err;
}

static void __exit sensor_exit(void)
{
	misc_deregister(&sensor_device);
	irq_work_sync(&sensor_irq);
	debug_unregister(sensor_log);
}

module_init(sensor_init);
module_exit(sensor_exit);
MODULE_DESCRIPTION("A pretend sensor whose events dbf timeline can follow");
MODULE_LICENSE("GPL");
