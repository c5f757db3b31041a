// SPDX-License-Identifier: GPL-2.0
/* A log for each module built with DBF_DEV_DBG, for as long as it is loaded. */

#include <linux/dbf.h>
#include <linux/device.h>
#include <linux/moduleparam.h>
#include <linux/netdevice.h>
#include <dev_dbg/dbf_dev_dbg.h>

#include "dev_dbg.h"

static_assert(DBF_DBG_LEVEL == DEBUG_DEFAULT_LEVEL);

static int refuse(const char *text, const struct kernel_param *param)
{
	return -EPERM;
}

/*
 * A module points to its struct dbf_dev_dbg with a hidden parameter that has
 * these operations. That also makes it depend on dbf.
 */
const struct kernel_param_ops dbf_dev_dbg_ops = { .set = refuse };
EXPORT_SYMBOL(dbf_dev_dbg_ops);

const char *dbf_dev_name(const struct device *dev)
{
	return dev ? dev_name(dev) : "(NULL device *)";
}
EXPORT_SYMBOL(dbf_dev_name);

/* Until it is registered, an interface has no name, or only a pattern for one. */
const char *dbf_netdev_name(const struct net_device *dev)
{
	if (!dev)
		return "(NULL net_device)";
	if (dev->reg_state == NETREG_UNINITIALIZED && dev->dev.parent)
		return dev_name(dev->dev.parent);
	return netdev_name(dev);
}
EXPORT_SYMBOL(dbf_netdev_name);

/* Makes the next line that print_hex_dump() would print, if there is one. */
bool dbf_hex_dump_next(struct dbf_hex_dump *dump)
{
	size_t row_size = dump->row_size == 32 ? 32 : 16;
	size_t length = min(row_size, dump->length - dump->done);
	const void *row = dump->buf + dump->done;
	size_t size = sizeof(dump->line), used = 0;

	if (!length)
		return false;
	if (dump->prefix_type == DUMP_PREFIX_ADDRESS)
		used = scnprintf(dump->line, size, "%p: ", row);
	else if (dump->prefix_type == DUMP_PREFIX_OFFSET)
		used = scnprintf(dump->line, size, "%08zx: ", dump->done);
	hex_dump_to_buffer(row, length, row_size, dump->group_size,
			   dump->line + used, size - used, dump->ascii);
	dump->done += length;
	return true;
}
EXPORT_SYMBOL(dbf_hex_dump_next);

#ifdef CONFIG_MODULES

static const int level_off = DEBUG_OFF_LEVEL;

static struct dbf_dev_dbg *state_of(const struct module *mod)
{
	unsigned int i;

	for (i = 0; i < mod->num_kp; i++)
		if (mod->kp[i].ops == &dbf_dev_dbg_ops)
			return mod->kp[i].arg;
	return NULL;
}

/* Without a log, the module loads all the same. */
static void open_log(struct dbf_dev_dbg *state, struct module *mod)
{
	static const struct dbf_config config = {
		.pages = 32,
		.nr_areas = 1,
		/* A format, a device's name and four numbers fit one slot. */
		.buf_size = 64,
	};

	state->owner = mod;
	state->log = dbf_create(mod->name, &config);
	state->level = state->log ? &state->log->level : &level_off;
}

static void close_log(struct dbf_dev_dbg *state)
{
	/* An exception makes the log linger. */
	if (!state->is_live)
		debug_sprintf_exception(state->log, 0,
					"the module failed to load\n");
	state->level = &level_off;
	debug_unregister(state->log);
}

static int module_changed(struct notifier_block *block, unsigned long change,
			  void *mod)
{
	struct dbf_dev_dbg *state = state_of(mod);

	if (!state)
		return NOTIFY_DONE;
	if (change == MODULE_STATE_COMING)
		open_log(state, mod);
	else if (change == MODULE_STATE_LIVE)
		state->is_live = true;
	else if (change == MODULE_STATE_GOING)
		close_log(state);
	return NOTIFY_OK;
}

#else
#define module_changed NULL
#endif

static struct notifier_block module_notifier = {
	.notifier_call = module_changed,
};

int __init dbf_dev_dbg_init(void)
{
	return register_module_notifier(&module_notifier);
}

void dbf_dev_dbg_exit(void)
{
	unregister_module_notifier(&module_notifier);
}
