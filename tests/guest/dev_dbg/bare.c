// SPDX-License-Identifier: GPL-2.0
/* A file that includes neither <linux/module.h> nor <linux/device.h>. */
#include <linux/dev_printk.h>
#include <linux/printk.h>

#include "unaware.h"

void speak_barely(struct device *dev)
{
	dev_dbg(dev, "first\n");
	pr_debug("last\n");
}
