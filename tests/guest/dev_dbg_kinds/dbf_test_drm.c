// SPDX-License-Identifier: GPL-2.0
/* The debug calls of a graphics driver. */
#include <drm/drm_device.h>
#include <drm/drm_print.h>
#include <linux/module.h>

static int __init start(void)
{
	static struct device dev = { .init_name = "card0" };
	static struct drm_device card = { .dev = &dev };
	struct drm_device *drm = &card;

	drm_dbg(drm, "ring %d\n", 1);
	drm_dbg_kms(drm, "mode %dx%d\n", 640, 480);
	DRM_DEBUG("no device\n");
	return 0;
}

static void __exit end(void)
{
}

module_init(start);
module_exit(end);
MODULE_DESCRIPTION("A synthetic graphics driver");
MODULE_LICENSE("GPL");
