// SPDX-License-Identifier: GPL-2.0
/* A log's life: registered, unregistered, perhaps lingering, gone. */

#include <linux/moduleparam.h>
#include <uapi/dbf_stream.h>

#include "base/root.h"
#include "debugfs/debugfs.h"
#include "log/list.h"
#include "preset.h"
#include "register.h"

#define MARK_LOG_PAGES 16
#define MARK_LOG_BUF_SIZE 48

/* Protects the closed logs that are kept for readers, oldest first. */
static DEFINE_MUTEX(linger_lock);
static LIST_HEAD(lingering);
static unsigned int nr_lingering;
static unsigned int linger;

static int create_streams_dir(struct dbf_log *log, const char *name)
{
	int err;

	log->streams_dir = debugfs_create_dir(name, dbf_root_streams);
	err = dbf_root_error(log->streams_dir);
	if (!err)
		err = dbf_root_error(
			dbf_records_create(log, "records", log->streams_dir));
	return err ?: dbf_stats_create(log);
}

static int create_files(struct dbf_log *log)
{
	int err;

	log->views_dir = debugfs_create_dir(log->info.name, dbf_root_views);
	err = dbf_root_error(log->views_dir);
	if (!err)
		err = create_streams_dir(log, log->info.name);
	if (!err)
		err = dbf_controls_create(log);
	return err ?: dbf_mark_create(log);
}

/* Waits for whoever is in one of the files, so no lock of theirs is held. */
static void remove_files(struct dbf_log *log)
{
	dbf_view_remove_all(log);
	debugfs_remove(log->views_dir);
	debugfs_remove(log->streams_dir);
	dbf_list_free_name(log);
}

static void discard(struct dbf_log *log)
{
	dbf_list_remove(log);
	dbf_log_close(log);
	dbf_log_put(log);
}

static void trim_lingering(unsigned int most)
{
	lockdep_assert_held(&linger_lock);
	for (; nr_lingering > most; nr_lingering--) {
		struct dbf_log *log = list_first_entry(
			&lingering, struct dbf_log, in_lingering);

		list_del(&log->in_lingering);
		debugfs_remove(log->streams_dir);
		discard(log);
	}
}

static void let_linger(struct dbf_log *log)
{
	char name[DBF_NAME_LEN + sizeof("~closed4294967295")];

	dbf_log_close(log);
	snprintf(name, sizeof(name), "%s~closed%u", log->info.name,
		 dbf_log_id(log));
	if (create_streams_dir(log, name))
		pr_warn("%s: cannot create its files; it is in a dump only\n",
			name);

	mutex_lock(&linger_lock);
	list_add_tail(&log->in_lingering, &lingering);
	nr_lingering++;
	trim_lingering(linger);
	mutex_unlock(&linger_lock);
}

static int set_linger(const char *text, const struct kernel_param *param)
{
	int err;

	mutex_lock(&linger_lock);
	err = param_set_uint(text, param);
	trim_lingering(linger);
	mutex_unlock(&linger_lock);
	return err;
}

static const struct kernel_param_ops linger_ops = {
	.set = set_linger,
	.get = param_get_uint,
};

module_param_cb(linger, &linger_ops, &linger, 0644);
MODULE_PARM_DESC(linger, "Keep the last N unregistered logs for readers");

/* Returns what is wrong with a driver's request, or NULL. */
static const char *check_request(const char *name, int pages, int nr_areas,
				 int buf_size)
{
	if (!*name)
		return "the name is empty";
	if (pages < 0)
		return "pages is negative";
	if (nr_areas < 1 || nr_areas > DBF_MAX_AREAS)
		return "nr_areas is not 1 to " __stringify(DBF_MAX_AREAS);
	if (buf_size < 1 || buf_size > DBF_MAX_BUF_SIZE)
		return "buf_size is not 1 to " __stringify(DBF_MAX_BUF_SIZE);
	if (dbf_storage_is_too_large(&(struct dbf_shape){ pages, nr_areas, 1 }))
		return "too many pages: a log takes at most a quarter of RAM";
	return NULL;
}

static struct dbf_log *create_with_preset(const char *name, int pages,
					  int nr_areas, int buf_size)
{
	struct dbf_preset preset = dbf_preset_find(name);
	struct dbf_log *log = NULL;

	if (preset.has_pages) {
		log = dbf_log_create(preset.pages, nr_areas, buf_size, 0);
		if (!log)
			pr_warn("%s: no memory for the %d pages of logs=; trying the driver's %d\n",
				name, preset.pages, pages);
	}
	if (!log)
		log = dbf_log_create(pages, nr_areas, buf_size, 0);
	if (log && preset.has_level) {
		log->level_is_preset = true;
		dbf_log_set_level(log, preset.level);
	}
	return log;
}

static struct dbf_log *create(const char *name, int pages, int nr_areas,
			      int buf_size, umode_t mode)
{
	struct dbf_log *log =
		create_with_preset(name, pages, nr_areas, buf_size);

	if (!log)
		return NULL;
	log->mode = mode;
	dbf_list_take_name(log, name);
	if (create_files(log)) {
		remove_files(log);
		dbf_log_put(log);
		return NULL;
	}
	dbf_list_add(log);
	return log;
}

debug_info_t *dbf_register(const char *name, int pages, int nr_areas,
			   int buf_size, umode_t mode, uid_t uid, gid_t gid)
{
	char clean_name[DBF_NAME_LEN];
	struct dbf_log *log = NULL;
	const char *fault;

	dbf_list_clean_name(clean_name, name ?: "");
	fault = check_request(clean_name, pages, nr_areas, buf_size);
	if (!fault)
		log = create(clean_name, pages, nr_areas, buf_size, mode);
	if (!log) {
		pr_err("cannot register '%s' (%d, %d, %d): %s\n", clean_name,
		       pages, nr_areas, buf_size, fault ?: "out of memory");
		return NULL;
	}
	if (uid || gid)
		pr_warn("%s: ignoring uid %u and gid %u; root owns all files\n",
			log->info.name, uid, gid);
	return &log->info;
}
EXPORT_SYMBOL(dbf_register);

void dbf_unregister(debug_info_t *id)
{
	struct dbf_log *log;

	if (!id)
		return;
	log = dbf_log_of(id);
	remove_files(log);
	if (READ_ONCE(linger))
		let_linger(log);
	else
		discard(log);
}
EXPORT_SYMBOL(dbf_unregister);

void dbf_set_level(debug_info_t *id, int level)
{
	if (!id)
		return;
	if (level < DEBUG_OFF_LEVEL || level > DEBUG_MAX_LEVEL)
		pr_warn_ratelimited(
			"%s: ignoring level %d, which is not -1 to 6\n",
			id->name, level);
	else if (!READ_ONCE(dbf_log_of(id)->level_is_preset))
		dbf_log_set_level(dbf_log_of(id), level);
}
EXPORT_SYMBOL(dbf_set_level);

static DEFINE_MUTEX(mark_log_lock);
static debug_info_t *mark_log;

/* Made on demand, so that a system that has no use for it never shows it. */
static debug_info_t *get_mark_log(void)
{
	debug_info_t *id;

	mutex_lock(&mark_log_lock);
	if (!mark_log) {
		id = debug_register(DBF_MARK_LOG, MARK_LOG_PAGES, 1,
				    MARK_LOG_BUF_SIZE);
		if (debug_register_view(id, &debug_sprintf_view))
			debug_unregister(id);
		else
			mark_log = id;
	}
	id = mark_log;
	mutex_unlock(&mark_log_lock);
	return id;
}

int __init dbf_register_init(void)
{
	return dbf_mark_init(get_mark_log);
}

/* No driver is left, but one may have forgotten its log. */
void dbf_register_exit(void)
{
	dbf_mark_exit();
	debug_unregister(mark_log);

	mutex_lock(&linger_lock);
	linger = 0;
	trim_lingering(0);
	mutex_unlock(&linger_lock);

	while (debug_area_first) {
		struct dbf_log *log = dbf_log_of(debug_area_first);

		pr_warn("%s: its driver never unregistered it\n",
			log->info.name);
		remove_files(log);
		discard(log);
	}
}
