// SPDX-License-Identifier: GPL-2.0
/* The logs that a test has registered, by handle. */
#include <linux/list.h>
#include <linux/module.h>
#include <linux/slab.h>

#include "../dbf_test.h"
#include "command.h"

struct handle {
	struct list_head list;
	debug_info_t *log;
	char *name;
};

struct registration {
	char *handle;
	const char *name;
	int pages, areas, buf_size;
};

static LIST_HEAD(handles);

debug_info_t *dbf_test_find_log(const char *name)
{
	struct handle *handle;

	list_for_each_entry(handle, &handles, list)
		if (!strcmp(handle->name, name))
			return handle->log;
	return find_device_log(name);
}
EXPORT_SYMBOL_GPL(dbf_test_find_log);

debug_info_t *take_log(struct command *cmd)
{
	const char *name = take_word(cmd);
	debug_info_t *log = dbf_test_find_log(name);

	if (!log && strcmp(name, "NULL"))
		cmd->bad = true;
	return log;
}

static void take_registration(struct command *cmd, struct registration *reg)
{
	char *name = take_word(cmd);

	reg->handle = strsep(&name, "=");
	reg->name = name ?: reg->handle;
	if (!strcmp(reg->name, "NULL"))
		reg->name = NULL;
	reg->pages = take_number(cmd);
	reg->areas = take_number(cmd);
	reg->buf_size = take_number(cmd);
	if (dbf_test_find_log(reg->handle))
		cmd->bad = true;
}

static void remember(const char *name, debug_info_t *log)
{
	struct handle *handle;

	reply("%s\n", log ? "ok" : "NULL");
	if (!log)
		return;
	handle = kmalloc(sizeof(*handle), GFP_KERNEL | __GFP_NOFAIL);
	handle->name = kstrdup(name, GFP_KERNEL | __GFP_NOFAIL);
	handle->log = log;
	list_add_tail(&handle->list, &handles);
}

static void forget(struct handle *handle)
{
	list_del(&handle->list);
	kfree(handle->name);
	kfree(handle);
}

int do_register(struct command *cmd)
{
	struct registration reg;
	debug_info_t *log;

	take_registration(cmd, &reg);
	if (cmd->bad)
		return -EINVAL;
	log = debug_register(reg.name, reg.pages, reg.areas, reg.buf_size);
	remember(reg.handle, log);

	while (log && has_more(cmd)) {
		struct debug_view *view = take_view(cmd);

		if (!view || debug_register_view(log, view))
			return -EINVAL;
	}
	return 0;
}

int do_register_mode(struct command *cmd)
{
	struct registration reg;
	umode_t mode;
	uid_t uid;
	gid_t gid;

	take_registration(cmd, &reg);
	mode = take_number(cmd);
	uid = take_number(cmd);
	gid = take_number(cmd);
	if (!well_formed(cmd))
		return -EINVAL;
	remember(reg.handle, debug_register_mode(reg.name, reg.pages, reg.areas,
						 reg.buf_size, mode, uid, gid));
	return 0;
}

int do_create(struct command *cmd)
{
	struct dbf_config config = {};
	struct registration reg;

	take_registration(cmd, &reg);
	config.pages = reg.pages;
	config.nr_areas = reg.areas;
	config.buf_size = reg.buf_size;
	config.flags = take_number(cmd);
	config.fields = take_fields(cmd);
	if (has_more(cmd))
		config.view = take_view(cmd);
	if (!well_formed(cmd))
		return -EINVAL;
	remember(reg.handle, dbf_create(reg.name, &config));
	return 0;
}

/* Also forgets the handle, so that nothing here uses the log again. */
static debug_info_t *take_log_for_good(struct command *cmd)
{
	debug_info_t *log = take_log(cmd);
	struct handle *handle, *next;

	if (!well_formed(cmd))
		return NULL;
	stop_writer_of(log);
	list_for_each_entry_safe(handle, next, &handles, list)
		if (handle->log == log)
			forget(handle);
	return log;
}

int do_unregister(struct command *cmd)
{
	debug_unregister(take_log_for_good(cmd));
	return well_formed(cmd) ? 0 : -EINVAL;
}

int do_abandon(struct command *cmd)
{
	return take_log_for_good(cmd) ? 0 : -EINVAL;
}

void unregister_all_logs(void)
{
	struct handle *handle, *next;

	list_for_each_entry_safe(handle, next, &handles, list) {
		debug_unregister(handle->log);
		forget(handle);
	}
}

int do_info(struct command *cmd)
{
	debug_info_t *log = take_log(cmd);

	if (!well_formed(cmd) || !log)
		return -EINVAL;
	reply("%s %d %d %d %d\n", log->name, log->level, log->pages_per_area,
	      log->nr_areas, log->buf_size);
	return 0;
}

int do_level(struct command *cmd)
{
	debug_info_t *log = take_log(cmd);
	int level = take_number(cmd);

	if (!well_formed(cmd))
		return -EINVAL;
	debug_set_level(log, level);
	return 0;
}

int do_enabled(struct command *cmd)
{
	debug_info_t *log = take_log(cmd);
	int level = take_number(cmd);

	if (!well_formed(cmd))
		return -EINVAL;
	reply("%d\n", debug_level_enabled(log, level));
	return 0;
}
