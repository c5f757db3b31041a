// SPDX-License-Identifier: GPL-2.0
/* A device with two logs, "io" with records and "msg", and a probe that may fail. */
#include <linux/platform_device.h>
#include <linux/slab.h>

#include "command.h"

enum outcome {
	PROBE_OK,
	PROBE_FAILS,
	PROBE_DEFERS,
	PROBE_BREAKS
};

static struct platform_device *device;
static enum outcome outcome;
static debug_info_t *io_log, *message_log;

static int probe(struct platform_device *pdev)
{
	struct dbf_config io = { .pages = 1,
				 .nr_areas = 2,
				 .fields = sample_fields,
				 .flags = DBF_PID };

	io_log = devm_dbf_create(&pdev->dev, "io", &io);
	message_log = devm_dbf_create(&pdev->dev, "msg", NULL);
	debug_sprintf_event(message_log, 1, "probing\n");
	if (outcome == PROBE_OK)
		return 0;
	if (outcome == PROBE_BREAKS)
		dbf_device_failed(&pdev->dev, "no answer\n");
	return outcome == PROBE_DEFERS ? -EPROBE_DEFER : -ENODEV;
}

static struct platform_driver driver = {
	.probe = probe,
	.driver.name = "drv",
};

debug_info_t *find_device_log(const char *name)
{
	if (!device || !device->dev.driver)
		return NULL;
	if (!strcmp(name, "@io"))
		return io_log;
	return strcmp(name, "@msg") ? NULL : message_log;
}

int do_plug(struct command *cmd)
{
	static const char *const outcomes[] = { "ok", "fail", "defer", "break",
						NULL };
	int err, id = take_number(cmd);

	outcome = take_choice(cmd, outcomes);
	if (!well_formed(cmd) || device)
		return -EINVAL;
	err = platform_driver_register(&driver);
	if (err)
		return err;
	device = platform_device_register_simple("drv", id, NULL, 0);
	if (!IS_ERR(device))
		return 0;
	err = PTR_ERR(device);
	device = NULL;
	platform_driver_unregister(&driver);
	return err;
}

int do_unplug(struct command *cmd)
{
	if (!device)
		return 0;
	stop_writer();
	platform_device_unregister(device);
	platform_driver_unregister(&driver);
	device = NULL;
	return 0;
}

int do_coredump(struct command *cmd)
{
	reply("%d\n", dbf_coredump(device ? &device->dev : NULL));
	return 0;
}

int do_fail(struct command *cmd)
{
	int count = take_number(cmd), i;

	if (!well_formed(cmd))
		return -EINVAL;
	local_irq_disable();
	for (i = 1; i <= count; i++)
		dbf_device_failed(device ? &device->dev : NULL, "failure %d\n",
				  i);
	local_irq_enable();
	return 0;
}

static void release_own(struct device *dev)
{
	kfree(dev);
}

/* A device that this module has to release fails, and is removed. */
int do_fail_and_go(struct command *cmd)
{
	struct device *dev = kzalloc(sizeof(*dev), GFP_KERNEL);
	int err;

	if (!dev)
		return -ENOMEM;
	dev->init_name = "own";
	dev->release = release_own;
	err = device_register(dev);
	if (!err) {
		dbf_device_failed(dev, "gone\n");
		/* This waits for any devcoredump. */
		debug_unregister(dbf_create("brief", NULL));
		device_del(dev);
	}
	put_device(dev);
	return err;
}

int do_error(struct command *cmd)
{
	debug_info_t *log = take_log(cmd);
	int evaluated = 0;

	if (!well_formed(cmd) || !device)
		return -EINVAL;
	dbf_dev_err(log, &device->dev, "error %d in %s\n", ++evaluated, "test");
	reply("%d\n", evaluated);
	return 0;
}

int do_chatter(struct command *cmd)
{
	debug_info_t *log = take_log(cmd);
	int count = take_number(cmd), i;

	if (!well_formed(cmd))
		return -EINVAL;
	for (i = 1; i <= count; i++)
		dbf_sprintf_ratelimited(log, 1, "number %d\n", i);
	return 0;
}
