// SPDX-License-Identifier: GPL-2.0
/*
 * A driver for a disk that does not exist, with a bug that its logs explain.
 *
 *   echo 5 > /sys/devices/platform/pd0/requests   runs five requests
 *   echo 1 > /sys/devices/platform/pd0/unplug     CRASHES THE KERNEL
 *
 * The oops says only that an interrupt handler followed a NULL pointer. The logs
 * say why: the queue was freed while a request was still in flight.
 */

#include <linux/dbf.h>
#include <linux/irq_work.h>
#include <linux/mod_devicetable.h>
#include <linux/module.h>
#include <linux/platform_device.h>
#include <linux/slab.h>

#define MAX_REQUESTS 1000000
/* Every so many requests, the device is busy at the first try. */
#define BUSY_INTERVAL 4

enum {
	LOG_NOTICE = 2,
	LOG_INFO = 3,
	LOG_DETAIL = 6
};

enum step {
	SUBMIT,
	COMPLETE
};

enum status {
	GOOD,
	BUSY,
	GONE
};

/* What goes to the device, and comes back with an interrupt. */
struct command {
	u8 step;
	u8 status;
	__be16 tag;
	__be32 sector;
};

static const char *const steps[] = { "submit", "complete" };
static const char *const statuses[] = { "good", "busy", "gone" };

static const struct dbf_field command_fields[] = {
	DBF_FIELD_ENUM(struct command, step, steps),
	DBF_FIELD(struct command, tag, DBF_BIG_ENDIAN),
	DBF_CASE(struct command, step, SUBMIT),
	DBF_FIELD(struct command, sector, DBF_BIG_ENDIAN),
	DBF_CASE(struct command, step, COMPLETE),
	DBF_FIELD_ENUM(struct command, status, statuses),
	{},
};

struct queue {
	unsigned int in_flight;
};

struct disk {
	debug_info_t *log, *io_log;
	struct irq_work interrupt;

	/* Held for each request, until its interrupt has been handled. */
	struct mutex lock;
	struct queue *queue;
	struct command command;
	u16 last_tag;
};

static noinline void pretend_submit(struct disk *disk)
{
	disk->command = (struct command){
		.step = SUBMIT,
		.tag = cpu_to_be16(disk->last_tag),
		.sector = cpu_to_be32(disk->last_tag * 8),
	};
	disk->queue->in_flight++;
	debug_event(disk->io_log, LOG_DETAIL, &disk->command,
		    sizeof(disk->command));
}

static void pretend_interrupt(struct irq_work *work)
{
	struct disk *disk = container_of(work, struct disk, interrupt);

	debug_event(disk->io_log,
		    disk->command.status == GOOD ? LOG_DETAIL : LOG_NOTICE,
		    &disk->command, sizeof(disk->command));
	/* The bug: after an unplug, there is no queue. */
	READ_ONCE(disk->queue)->in_flight--;
}

/* The device's part. */
static void pretend_complete(struct disk *disk, enum status status)
{
	disk->command.step = COMPLETE;
	disk->command.status = status;
	irq_work_queue(&disk->interrupt);
	irq_work_sync(&disk->interrupt);
}

static void pretend_request(struct disk *disk)
{
	disk->last_tag++;
	pretend_submit(disk);
	if (disk->last_tag % BUSY_INTERVAL == 0) {
		pretend_complete(disk, BUSY);
		dbf_sprintf_ratelimited(disk->log, LOG_NOTICE,
					"tag %u: device busy, retrying\n",
					disk->last_tag);
		pretend_submit(disk);
	}
	pretend_complete(disk, GOOD);
}

static ssize_t requests_store(struct device *dev, struct device_attribute *attr,
			      const char *text, size_t size)
{
	struct disk *disk = dev_get_drvdata(dev);
	unsigned int count, i;

	if (kstrtouint(text, 0, &count) || count > MAX_REQUESTS)
		return -EINVAL;
	for (i = 0; i < count; i++) {
		mutex_lock(&disk->lock);
		pretend_request(disk);
		mutex_unlock(&disk->lock);
		cond_resched();
	}
	debug_sprintf_event(disk->log, LOG_INFO, "%u requests done\n", count);
	return size;
}
static DEVICE_ATTR_WO(requests);

static ssize_t unplug_store(struct device *dev, struct device_attribute *attr,
			    const char *text, size_t size)
{
	struct disk *disk = dev_get_drvdata(dev);

	if (!sysfs_streq(text, "1"))
		return -EINVAL;
	mutex_lock(&disk->lock);
	disk->last_tag++;
	pretend_submit(disk);
	dbf_device_failed(dev, "link down, rc=%d\n", -ENODEV);
	debug_sprintf_event(disk->log, LOG_NOTICE,
			    "freeing the queue with %u request in flight\n",
			    disk->queue->in_flight);
	devm_kfree(dev, disk->queue);
	WRITE_ONCE(disk->queue, NULL);
	pretend_complete(disk, GONE);
	mutex_unlock(&disk->lock);
	return size;
}
static DEVICE_ATTR_WO(unplug);

static struct attribute *pretend_attrs[] = {
	&dev_attr_requests.attr,
	&dev_attr_unplug.attr,
	NULL,
};
ATTRIBUTE_GROUPS(pretend);

static int pretend_probe(struct platform_device *pdev)
{
	struct dbf_config io = { .nr_areas = 1, .fields = command_fields };
	struct device *dev = &pdev->dev;
	struct disk *disk = devm_kzalloc(dev, sizeof(*disk), GFP_KERNEL);

	if (!disk)
		return -ENOMEM;
	/* The driver works without its logs too: every call accepts NULL. */
	disk->log = devm_dbf_create(dev, "log", NULL);
	disk->io_log = devm_dbf_create(dev, "io", &io);

	disk->queue = devm_kzalloc(dev, sizeof(*disk->queue), GFP_KERNEL);
	if (!disk->queue)
		return -ENOMEM;
	mutex_init(&disk->lock);
	init_irq_work(&disk->interrupt, pretend_interrupt);
	platform_set_drvdata(pdev, disk);
	debug_sprintf_event(disk->log, LOG_INFO, "found %s, link up\n",
			    dev_name(dev));
	return 0;
}

static const struct platform_device_id pretend_ids[] = {
	{ .name = "pd0" },
	{},
};

static struct platform_driver pretend_driver = {
	.probe = pretend_probe,
	.id_table = pretend_ids,
	.driver.name = "pretend",
	.driver.dev_groups = pretend_groups,
};

static struct platform_device *pretend_device;

static int __init pretend_init(void)
{
	int err = platform_driver_register(&pretend_driver);

	if (err)
		return err;
	pretend_device = platform_device_register_simple(
		"pd0", PLATFORM_DEVID_NONE, NULL, 0);
	if (IS_ERR(pretend_device))
		platform_driver_unregister(&pretend_driver);
	return PTR_ERR_OR_ZERO(pretend_device);
}

static void __exit pretend_exit(void)
{
	platform_device_unregister(pretend_device);
	platform_driver_unregister(&pretend_driver);
}

module_init(pretend_init);
module_exit(pretend_exit);

MODULE_DESCRIPTION("dbf sample: a pretend disk whose logs end in an oops");
MODULE_LICENSE("GPL");
