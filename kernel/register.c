// SPDX-License-Identifier: GPL-2.0
/* The registration of logs, by the calls of s390dbf and by dbf_create(). */

#include <uapi/dbf_stream.h>

#include "base/root.h"
#include "crash/incident.h"
#include "crash/mirror.h"
#include "debugfs/debugfs.h"
#include "failure.h"
#include "linger.h"
#include "log/early.h"
#include "log/list.h"
#include "message/fields.h"
#include "preset.h"
#include "register.h"
#include "view/abi.h"

#define MARK_LOG_PAGES 16
#define MARK_LOG_BUF_SIZE 48

#define DEFAULT_PAGES 4
#define DEFAULT_AREAS 4
#define DEFAULT_BUF_SIZE (4 * sizeof(long))

#define ALL_FLAGS (DBF_KEEP_FIRST | DBF_PER_CPU | DBF_PID | DBF_INCIDENTS)
static_assert(DBF_KEEP_FIRST == DBF_LOG_KEEP_FIRST &&
	      DBF_PER_CPU == DBF_LOG_PER_CPU && DBF_PID == DBF_LOG_PID &&
	      DBF_INCIDENTS == DBF_LOG_INCIDENTS);

/* Built in, dbf can be called before it starts, or after it has failed to. */
bool dbf_is_running;

static int create_files(struct dbf_live_log *log)
{
	int err;

	log->views_dir = debugfs_create_dir(log->info.name, dbf_root_views);
	err = dbf_root_error(log->views_dir);
	if (!err)
		err = dbf_stats_create_dir(log, log->info.name);
	if (!err)
		err = dbf_controls_create(log);
	return err ?: dbf_mark_create(log);
}

/* Waits for whoever is in one of the files, so no lock of theirs is held. */
static void remove_views(struct dbf_live_log *log)
{
	dbf_view_remove_all(log);
	debugfs_remove(log->views_dir);
}

/* Returns what is wrong with a driver's request, or NULL. */
static const char *check_request(const char *name,
				 const struct dbf_config *config)
{
	if (!READ_ONCE(dbf_is_running))
		return "dbf is not running";
	if (!*name)
		return "the name is empty";
	if (config->pages < 0)
		return "pages is negative";
	if (config->nr_areas < 1 || config->nr_areas > DBF_MAX_AREAS)
		return "nr_areas is not 1 to " __stringify(DBF_MAX_AREAS);
	if (config->buf_size < 1 || config->buf_size > DBF_MAX_BUF_SIZE)
		return "buf_size is not 1 to " __stringify(DBF_MAX_BUF_SIZE);
	if (dbf_storage_is_too_large(
		    &(struct dbf_shape){ config->pages, config->nr_areas, 1 }))
		return "too many pages: a log takes at most a quarter of RAM";
	if (config->flags & ~ALL_FLAGS)
		return "a flag is unknown";
	if ((config->flags & DBF_KEEP_FIRST) && config->nr_areas < 2)
		return "DBF_KEEP_FIRST needs two areas or more";
	if ((config->flags & DBF_INCIDENTS) && config->nr_areas < 2)
		return "DBF_INCIDENTS needs two areas or more";
	return NULL;
}

static struct dbf_live_log *make(struct dbf_live_log *place,
				 const struct dbf_config *config, int pages,
				 u32 flags)
{
	int nr_areas = config->nr_areas, buf_size = config->buf_size;

	/* By the operator's wish: for the first incident, the latest, and now. */
	if (flags & ~config->flags & DBF_LOG_INCIDENTS)
		nr_areas = max(nr_areas, 3);
	if (!place)
		return dbf_log_create(pages, nr_areas, buf_size, flags);
	return dbf_log_init(place, pages, nr_areas, buf_size, flags) ? NULL :
								       place;
}

static struct dbf_live_log *create_with_preset(struct dbf_live_log *place,
					       const char *name,
					       const struct dbf_config *config)
{
	const u32 costly = DBF_LOG_PER_CPU | DBF_LOG_INCIDENTS;
	struct dbf_preset preset = dbf_preset_find(name);
	int pages = preset.has_pages ? preset.pages : config->pages;
	struct dbf_live_log *log;

	if (config->nr_areas < 2)
		preset.flags &= ~DBF_LOG_KEEP_FIRST;
	log = make(place, config, pages, config->flags | preset.flags);
	if (!log && (preset.has_pages || (preset.flags & costly))) {
		pr_warn("%s: no memory for the %d pages of logs=; trying the driver's %d\n",
			name, pages, config->pages);
		log = make(place, config, config->pages,
			   config->flags | (preset.flags & ~costly));
	}
	if (log)
		dbf_preset_hold_level(log, &preset);
	return log;
}

/*
 * Returns NULL after a message. @place is a static log, or NULL for a new one.
 * @config has no defaults left to fill in.
 */
static struct dbf_live_log *create(struct dbf_live_log *place,
				   const char *wanted_name,
				   const struct dbf_config *config,
				   umode_t mode)
{
	const struct dbf_field *field = NULL;
	struct dbf_live_log *log = NULL;
	char name[DBF_NAME_LEN];
	const char *fault;

	dbf_list_clean_name(name, wanted_name ?: "");
	fault = check_request(name, config);
	if (!fault)
		log = create_with_preset(place, name, config);
	if (log && config->fields)
		fault = dbf_fields_describe(log->page, config->fields, &field);
	if (log && !fault) {
		log->mode = mode;
		log->at_exception = dbf_incident_at_exception;
		dbf_list_take_name(log, name);
		if (!create_files(log)) {
			dbf_list_add(log);
			return log;
		}
		remove_views(log);
		debugfs_remove(log->streams_dir);
		dbf_list_free_name(log);
	}

	if (log)
		dbf_log_put(log);
	if (fault && field)
		pr_err("cannot register '%s': field '%s' %s\n", name,
		       field->name ?: "", fault);
	else
		pr_err("cannot register '%s' (%d, %d, %d): %s\n", name,
		       config->pages, config->nr_areas, config->buf_size,
		       fault ?: "out of memory");
	return NULL;
}

debug_info_t *dbf_register(const char *name, int pages, int nr_areas,
			   int buf_size, umode_t mode, uid_t uid, gid_t gid)
{
	struct dbf_live_log *log =
		create(NULL, name,
		       &(struct dbf_config){ pages, nr_areas, buf_size }, mode);

	if (!log)
		return NULL;
	if (uid || gid)
		pr_warn("%s: ignoring uid %u and gid %u; root owns all files\n",
			log->info.name, uid, gid);
	return &log->info;
}
EXPORT_SYMBOL(dbf_register);

#ifndef MODULE

int __init dbf_register_static(debug_info_t *id, int pages, int nr_areas)
{
	if (!id || !dbf_log_is_early(dbf_log_of(id)))
		return 0;
	if (!create(dbf_log_of(id), id->name,
		    &(struct dbf_config){ pages, nr_areas, id->buf_size },
		    0600))
		return -EINVAL;
	dbf_early_hand_over(dbf_log_of(id));
	return 0;
}

/* The initcall of each static log, and its last chance. */
int __init dbf_start_static(debug_info_t *id, int pages, int nr_areas,
			    struct debug_view *view, bool sized)
{
	int err = dbf_register_static(id, pages, nr_areas);

	if (err)
		dbf_early_give_up(dbf_log_of(id));
	else
		dbf_register_view(id, view, sized);
	return err;
}

#endif

static void fill_in_defaults(struct dbf_config *config, bool sized)
{
	const struct dbf_field *field;
	int record_size = 0;

	for (field = config->fields; field && field->kind; field++)
		record_size = max_t(int, record_size, field->record_size);
	config->pages = config->pages ?: DEFAULT_PAGES;
	config->nr_areas = config->nr_areas ?: DEFAULT_AREAS;
	config->buf_size = config->buf_size ?: record_size ?: DEFAULT_BUF_SIZE;
	if (!config->view)
		config->view = record_size ? dbf_abi(sized)->fields_view :
					     dbf_abi(sized)->sprintf_view;
}

debug_info_t *dbf_make(const char *name, const struct dbf_config *wanted,
		       bool sized)
{
	struct dbf_config config = wanted ? *wanted : (struct dbf_config){};
	struct dbf_live_log *log;

	fill_in_defaults(&config, sized);
	log = create(NULL, name, &config, 0600);
	if (!log)
		return NULL;
	log->keeps_evidence = true;
	if (!dbf_register_view(&log->info, config.view, sized))
		return &log->info;
	dbf_register_end(log, false);
	return NULL;
}
EXPORT_SYMBOL(dbf_make);

void dbf_register_end(struct dbf_live_log *log, bool probe_failed)
{
	/* An error that the driver has just printed may be an incident. */
	dbf_mirror_catch_up();
	dbf_failure_flush();
	WRITE_ONCE(log->device, NULL);
	remove_views(log);
	dbf_linger_offer(log, probe_failed);
}

void dbf_unregister(debug_info_t *id)
{
	if (!id)
		return;
	if (dbf_log_of(id)->is_static)
		pr_warn("%s: a static log cannot be unregistered\n", id->name);
	else if (dbf_log_of(id)->device)
		pr_warn("%s: it goes with its device, and cannot be unregistered\n",
			id->name);
	else
		dbf_register_end(dbf_log_of(id), false);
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
	int err = dbf_mark_init(get_mark_log);

	WRITE_ONCE(dbf_is_running, !err);
	return err;
}

/* No driver is left, but one may have forgotten its log. */
void dbf_register_exit(void)
{
	dbf_failure_exit();
	dbf_mark_exit();
	WRITE_ONCE(dbf_is_running, false);
	debug_unregister(mark_log);

	dbf_linger_exit();

	while (debug_area_first) {
		struct dbf_live_log *log = dbf_log_of(debug_area_first);

		pr_warn("%s: its driver never unregistered it\n",
			log->info.name);
		dbf_register_end(log, false);
	}
}
