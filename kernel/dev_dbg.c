// SPDX-License-Identifier: GPL-2.0
/* Logs of debug messages, and one for each module built with DBF_DEV_DBG. */

#include <linux/device.h>
#include <linux/moduleparam.h>
#include <linux/netdevice.h>

#include "dev_dbg.h"
#include "log/log.h"
#include "message/dictionary.h"
#include "message/names.h"
#include "preset.h"

static_assert(DBF_DBG_LEVEL == DEBUG_DEFAULT_LEVEL);
static_assert(DBF_ERR_LEVEL == DBF_ERROR_LEVEL);

/* The longest line of hex_dump_to_buffer(). */
#define HEX_LINE_SIZE (32 * 3 + 2 + 32 + 1)

debug_info_t *dbf_debug_open(const char *name, unsigned int nr_sites)
{
	static const struct dbf_config config = {
		.pages = 32,
		.nr_areas = 3,
		/* A format, a device's name and three numbers fit one slot. */
		.buf_size = 40,
		.flags = DBF_INCIDENTS,
	};
	debug_info_t *id = dbf_create(name, &config);

	if (id) {
		dbf_log_of(id)->nr_sites = nr_sites;
		dbf_dictionary_expect(nr_sites);
	}
	return id;
}
EXPORT_SYMBOL_GPL(dbf_debug_open);

void dbf_debug_close(debug_info_t *id, bool failed_to_load)
{
	if (id)
		dbf_dictionary_expect(-dbf_log_of(id)->nr_sites);
	/* An exception makes the log linger. */
	if (failed_to_load)
		debug_sprintf_exception(id, 0, "the module failed to load\n");
	debug_unregister(id);
}
EXPORT_SYMBOL_GPL(dbf_debug_close);

bool dbf_debug_has_payload(const char *name)
{
	return dbf_preset_find(name).flags & DBF_LOG_PAYLOAD;
}
EXPORT_SYMBOL_GPL(dbf_debug_has_payload);

notrace const char *dbf_dev_name(const struct device *dev)
{
	const char *name;

	if (unlikely(!dev))
		return "(NULL device *)";
	name = dev_name(dev);
	return likely(name) ? dbf_names_find(name) : "(null)";
}
EXPORT_SYMBOL(dbf_dev_name);

/* Until it is registered, an interface has no name, or only a pattern for one. */
notrace const char *dbf_netdev_name(const struct net_device *dev)
{
	if (unlikely(!dev))
		return "(NULL net_device)";
	if (likely(dev->reg_state != NETREG_UNINITIALIZED))
		return dbf_names_find(dev->name);
	return dev->dev.parent ? dbf_dev_name(dev->dev.parent) :
				 netdev_name(dev);
}
EXPORT_SYMBOL(dbf_netdev_name);

notrace void dbf_debug_vmessage(debug_info_t *id, const struct _ddebug *site,
				struct module *owner, const char *name,
				const char *fmt, va_list *args)
{
	const struct dbf_call call = {
		/* Tail calls falsify the return address. */
		.address = (unsigned long)site + !!name,
		.format = fmt,
		.name = name,
		.tag = DBF_TAG(owner, DBF_DBG_LEVEL, DBF_TAG_DEBUG),
		.descriptor = site,
		/* The compiler has put it into the descriptor. */
		.has_constant_format = true,
	};

	dbf_log_call(dbf_log_of(id), &call, args);
}
EXPORT_SYMBOL_GPL(dbf_debug_vmessage);

void dbf_debug_complain(debug_info_t *id, unsigned long tag, unsigned long ip,
			const char *printk_level, const struct device *dev,
			struct va_format *message)
{
	struct dbf_call call = { ip, tag | DBF_TAG_EXCEPTION, message->fmt };
	va_list args;

	/* The log first, since printk can take long, or never return. */
	if (debug_level_enabled(id, tag & DBF_TAG_LEVEL)) {
		call.name = tag & DBF_TAG_DEBUG ? dbf_dev_name(dev) : NULL;
		va_copy(args, *message->va);
		dbf_log_call(dbf_log_of(id), &call, &args);
		va_end(args);
	}
	dev_printk(printk_level, dev, "%pV", message);
}
EXPORT_SYMBOL_GPL(dbf_debug_complain);

void dbf_dev_printk(debug_info_t *id, unsigned long tag,
		    const char *printk_level, const struct device *dev,
		    const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	dbf_debug_complain(id, tag, _RET_IP_, printk_level, dev,
			   &(struct va_format){ fmt, &args });
	va_end(args);
}
EXPORT_SYMBOL(dbf_dev_printk);

static __printf(3, 4) void log_line(struct dbf_live_log *log,
				    struct dbf_call *call, const char *fmt, ...)
{
	va_list args;

	call->format = fmt;
	va_start(args, fmt);
	dbf_log_call(log, call, &args);
	va_end(args);
}

void dbf_debug_hex_dump(debug_info_t *id, struct module *owner,
			unsigned long ip, const char *prefix, int prefix_type,
			int row_size, int group_size, const void *buf,
			size_t length, bool ascii)
{
	struct dbf_live_log *log = dbf_log_of(id);
	struct dbf_call call = {
		.address = ip ?: _RET_IP_,
		.tag = DBF_TAG(owner, DBF_DBG_LEVEL, DBF_TAG_DEBUG),
		.has_constant_format = true,
	};
	char line[HEX_LINE_SIZE];
	size_t done;

	if (length && !READ_ONCE(log->takes_payload)) {
		log_line(log, &call, "%s%*ph\n", prefix,
			 (int)min_t(size_t, length, INT_MAX), buf);
		return;
	}
	row_size = row_size == 32 ? 32 : 16;
	for (done = 0; done < length; done += row_size) {
		hex_dump_to_buffer(buf + done,
				   min_t(size_t, row_size, length - done),
				   row_size, group_size, line, sizeof(line),
				   ascii);
		if (prefix_type == DUMP_PREFIX_ADDRESS)
			log_line(log, &call, "%s%p: %s\n", prefix, buf + done,
				 line);
		else if (prefix_type == DUMP_PREFIX_OFFSET)
			log_line(log, &call, "%s%08zx: %s\n", prefix, done,
				 line);
		else
			log_line(log, &call, "%s%s\n", prefix, line);
	}
}
EXPORT_SYMBOL(dbf_debug_hex_dump);

static const int level_off = DEBUG_OFF_LEVEL;

/*
 * A module's code still runs after the kernel has said that it is going: in the
 * methods of its parameters, until their files are removed. So its log ends when
 * the kernel frees the parameters, by which time it no longer pins dbf for that.
 */
static void close_log(void *arg)
{
	struct dbf_dev_dbg *state = arg;
	debug_info_t *log = state->log;

	if (--state->declarations)
		return;
	state->level = &level_off;
	state->log = NULL;
	dbf_debug_close(log, !state->is_live);
	module_put(THIS_MODULE);
}

static int refuse(const char *text, const struct kernel_param *param)
{
	return -EPERM;
}

/*
 * A module points to its struct dbf_dev_dbg with a hidden parameter that has
 * these operations. That also makes it depend on dbf.
 */
const struct kernel_param_ops dbf_dev_dbg_ops = {
	.set = refuse,
	.free = close_log,
};
EXPORT_SYMBOL(dbf_dev_dbg_ops);

#ifdef CONFIG_MODULES

static struct dbf_dev_dbg *state_of(const struct module *mod,
				    unsigned int *declarations)
{
	struct dbf_dev_dbg *state = NULL;
	unsigned int i;

	for (i = 0; i < mod->num_kp; i++) {
		if (mod->kp[i].ops == &dbf_dev_dbg_ops) {
			state = mod->kp[i].arg;
			++*declarations;
		}
	}
	return state;
}

/* Without a log, the module loads all the same. */
static void open_log(struct dbf_dev_dbg *state, const struct module *mod)
{
	u32 sites = dbf_count_marks(dbf_rodata_start(mod), dbf_rodata_size(mod),
				    DBF_DEBUG_MARK);

	__module_get(THIS_MODULE);
	state->log = dbf_debug_open(mod->name, 0);
	state->level = state->log ? &state->log->level : &level_off;
	if (state->log)
		dbf_log_set_flag(dbf_log_of(state->log),
				 DBF_LOG_WITH_SITES(min(sites, 0xfffeU)), true);
	if (!sites)
		pr_notice(
			"%s: built with DBF_DEV_DBG, but has no debug calls to record\n",
			mod->name);
}

static int module_changed(struct notifier_block *block, unsigned long change,
			  void *arg)
{
	const struct module *mod = arg;
	unsigned int declarations = 0;
	struct dbf_dev_dbg *state = state_of(mod, &declarations);

	if (!state)
		return NOTIFY_DONE;
	if (change == MODULE_STATE_COMING) {
		state->declarations = declarations;
		open_log(state, mod);
	} else if (change == MODULE_STATE_LIVE) {
		state->is_live = true;
	} else if (mod->state == MODULE_STATE_COMING) {
		/* Another notifier has refused it: no parameter will be freed. */
		state->declarations = 1;
		close_log(state);
	}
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
