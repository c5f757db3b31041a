// SPDX-License-Identifier: GPL-2.0
/* The list of targets, which follows their modules as they come and go. */

#include <linux/rculist.h>
#include <linux/slab.h>

#include "dev_dbg.h"
#include "record/target.h"

/* So that their names fit the page that sysfs gives a parameter. */
#define MAX_TARGETS 64

static_assert(MAX_TARGETS * MODULE_NAME_LEN <= PAGE_SIZE);

/* Only grows, so it is read without a lock. */
static LIST_HEAD(targets);
/* Orders the search for a target's module against that module's notifiers. */
static DEFINE_MUTEX(modules_lock);

#define for_each_target(target) \
	list_for_each_entry_lockless(target, &targets, list)

static struct dbf_target *find(const char *name)
{
	struct dbf_target *target;

	for_each_target(target)
		if (target->name[0] == name[0] && !strcmp(target->name, name))
			return target;
	return NULL;
}

struct dbf_target *dbf_target_at(const void *address)
{
	struct dbf_target *target;

	for_each_target(target) {
		struct module *mod = READ_ONCE(target->mod);

		if (mod && within_module((unsigned long)address, mod))
			return READ_ONCE(target->is_on) ? target : NULL;
	}
	return NULL;
}

/* Twice for each message, so only built-in code has its name compared. */
struct dbf_target *dbf_target_of(const struct _ddebug *site)
{
	struct dbf_target *target;

	for_each_target(target) {
		struct module *mod = READ_ONCE(target->mod);

		if (target->name[0] == site->modname[0] &&
		    (mod ? within_module_core((unsigned long)site, mod) :
			   !strcmp(target->name, site->modname)))
			return READ_ONCE(target->is_on) ? target : NULL;
	}
	/* An object that several modules share has all their names. */
	return dbf_target_at(site);
}

/* find_module() is not exported, but each module has a directory in sysfs. */
static struct module *find_loaded(const char *name)
{
	struct kobject *kobj =
		kset_find_obj(THIS_MODULE->mkobj.kobj.kset, name);
	struct module *mod;

	if (!kobj)
		return NULL;
	mod = container_of(kobj, struct module_kobject, kobj)->mod;
	if (mod && !module_is_live(mod))
		mod = NULL;
	kobject_put(kobj);
	return mod;
}

static struct dbf_target *create(const char *name, unsigned int nr_sites)
{
	struct dbf_target *target = kzalloc(sizeof(*target), GFP_KERNEL);

	if (!target)
		return NULL;
	strscpy(target->name, name, sizeof(target->name));
	target->log = dbf_debug_open(name, nr_sites);
	if (!target->log) {
		kfree(target);
		return NULL;
	}
	mutex_lock(&modules_lock);
	target->mod = find_loaded(name);
	list_add_tail_rcu(&target->list, &targets);
	mutex_unlock(&modules_lock);
	return target;
}

int dbf_target_start(const char *name, unsigned int nr_sites)
{
	struct dbf_target *target = find(name);

	if (!(target && target->is_on) && dbf_target_count() == MAX_TARGETS)
		return -ENOSPC;
	target = target ?: create(name, nr_sites);
	if (!target)
		return -ENOMEM;
	WRITE_ONCE(target->is_on, true);
	return 0;
}

void dbf_target_stop(const char *name)
{
	struct dbf_target *target = find(name);

	if (target)
		WRITE_ONCE(target->is_on, false);
}

unsigned int dbf_target_count(void)
{
	struct dbf_target *target;
	unsigned int count = 0;

	for_each_target(target)
		count += target->is_on;
	return count;
}

int dbf_target_names(char *page)
{
	struct dbf_target *target;
	int length = 0;

	for_each_target(target)
		if (target->is_on)
			length += sysfs_emit_at(page, length, "%s\n",
						target->name);
	return length;
}

/* The kernel waits for RCU between GOING and freeing the module. */
static int module_changed(struct notifier_block *block, unsigned long change,
			  void *arg)
{
	bool is_going = change == MODULE_STATE_GOING;
	struct module *mod = arg;
	struct dbf_target *target;

	mutex_lock(&modules_lock);
	target = find(mod->name);
	if (target) {
		if (is_going && target->is_loading && READ_ONCE(target->is_on))
			debug_sprintf_exception(target->log, 0,
						"the module failed to load\n");
		target->is_loading = change == MODULE_STATE_COMING;
		WRITE_ONCE(target->mod, is_going ? NULL : mod);
	}
	mutex_unlock(&modules_lock);
	return NOTIFY_OK;
}

static struct notifier_block module_notifier = {
	.notifier_call = module_changed,
};

int __init dbf_target_init(void)
{
	return register_module_notifier(&module_notifier);
}

void __exit dbf_target_exit(void)
{
	struct dbf_target *target, *next;
	LIST_HEAD(gone);

	unregister_module_notifier(&module_notifier);
	/* The parameter can be read until after this has returned. */
	kernel_param_lock(THIS_MODULE);
	list_splice_init(&targets, &gone);
	kernel_param_unlock(THIS_MODULE);
	list_for_each_entry_safe(target, next, &gone, list) {
		dbf_debug_close(target->log, false);
		kfree(target);
	}
}
