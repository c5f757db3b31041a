// SPDX-License-Identifier: GPL-2.0
/* Logs that belong to a device. */

#include <linux/devcoredump.h>
#include <linux/device.h>

#include "register.h"
#include "view/saved.h"

static int is_same(struct device *dev, const void *other)
{
	return dev == other;
}

/*
 * While its resources are released, a device still has its driver. It is in that
 * driver's list only if the probe succeeded.
 */
static bool has_failed_probe(struct device *dev)
{
	struct device *found;

	if (!dev->driver)
		return false;
	found = driver_find_device(dev->driver, NULL, dev, is_same);
	put_device(found);
	return !found;
}

static void release(void *data)
{
	struct dbf_live_log *log = data;

	dbf_register_end(log, has_failed_probe(log->device));
}

debug_info_t *dbf_make_managed(struct device *dev, const char *purpose,
			       const struct dbf_config *config, bool sized)
{
	char name[DBF_NAME_LEN], suffix[DBF_NAME_LEN / 2] = "";
	const char *driver;
	struct dbf_live_log *log;
	debug_info_t *id;

	if (!dev)
		return dbf_make(purpose, config, sized);
	/* A name that is too long keeps its purpose. */
	if (purpose && *purpose)
		snprintf(suffix, sizeof(suffix), "-%s", purpose);
	driver = dev_driver_string(dev);
	snprintf(name, sizeof(name) - strlen(suffix), "%s%s%s", driver,
		 *driver ? "-" : "", dev_name(dev));
	strlcat(name, suffix, sizeof(name));

	id = dbf_make(name, config, sized);
	if (!id)
		return NULL;
	log = dbf_log_of(id);
	WRITE_ONCE(log->device, dev);
	if (!devm_add_action_or_reset(dev, release, log))
		return id;
	pr_err("cannot register '%s': out of memory\n", name);
	return NULL;
}
EXPORT_SYMBOL_GPL(dbf_make_managed);

int dbf_attach_coredump(struct device *dev, const char *module)
{
	struct dbf_coredump *dump;

	if (!IS_ENABLED(CONFIG_DEV_COREDUMP))
		return -EOPNOTSUPP;
	dump = dev ? dbf_coredump_make(dev, module) : ERR_PTR(-ENOENT);
	if (IS_ERR(dump))
		return PTR_ERR(dump);
	dev_coredumpm(dev, THIS_MODULE, dump, 0, GFP_KERNEL, dbf_coredump_read,
		      dbf_coredump_free);
	return 0;
}
EXPORT_SYMBOL_GPL(dbf_attach_coredump);
