// SPDX-License-Identifier: GPL-2.0-or-later
/* The running system as a source: opening it, and reading each log by its id. */
#include "lib/live/live.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <uapi/dbf_stream.h>

#include "lib/live/keys.h"
#include "lib/live/scan.h"
#include "lib/text/tree.h"

static bool is_same(const struct stat *st, const char *dir, const char *name)
{
	struct dbf_path path;
	struct stat other;

	return !stat(dbf_join(&path, dir, name), &other) &&
	       st->st_dev == other.st_dev && st->st_ino == other.st_ino;
}

/*
 * Set @root to debugfs if @path is one of the module's two directories, else to
 * @path. Returns whether that has dbf.ko's status.
 */
static bool find_root(struct dbf_path *root, const char *path)
{
	struct dbf_buf keys = { 0 };
	const char *views = NULL;
	struct stat st;
	bool found;

	dbf_join(root, path, "..");
	if (!stat(path, &st) &&
	    !dbf_keys_read(&keys, root->text, "dbf/.status", NULL))
		views = dbf_keys_find(&keys, "root", NULL);
	found = views && (is_same(&st, root->text, "dbf") ||
			  is_same(&st, root->text, views));
	if (!found) {
		snprintf(root->text, sizeof(root->text), "%s", path);
		/* In a copy that tar has made, this file is empty like all others. */
		found = !dbf_keys_read(&keys, path, "dbf/.status", NULL) &&
			keys.size;
	}
	dbf_buf_free(&keys);
	return found;
}

bool dbf_is_live(const char *path)
{
	struct dbf_path root;

	return find_root(&root, path);
}

static void fall_back(struct dbf_source *source, struct dbf_log *log)
{
	struct live *live = source->private;

	if (!live->told_fallback && live->other_version)
		dbf_note(
			source,
			"the loaded dbf.ko has format version %d, and this dbf %d: reading the views, which lack callers, losses and closed logs (use the dbf of that release, or reload dbf.ko)",
			source->info.format_version, DBF_FORMAT_VERSION);
	else if (!live->told_fallback)
		dbf_note(
			source,
			"the records need CAP_SYSLOG: reading the views, which lack callers and losses");
	live->told_fallback = true;
	dbf_log_set_text(log);
}

/* Returns 0 if the log's directory is still its own, else an errno. */
static int check_place(const struct dbf_log *log)
{
	struct live *live = dbf_log_state(log)->source->private;
	const struct live_log *own = own_part(log);
	struct dbf_error cause;
	const char *id;

	if (dbf_keys_read(&live->keys, live->module_dir.text, ".status",
			  &cause))
		return cause.errnum ? cause.errnum : ENOMEM;
	if (dbf_keys_number(&live->keys, "load_time", INT64_MIN, INT64_MAX) !=
	    own->load_time)
		return ENOENT;
	if (log->kernel)
		return 0;
	if (dbf_keys_read(&live->keys, own->dir, "stats", &cause))
		return cause.errnum ? cause.errnum : ENOMEM;
	id = dbf_keys_find(&live->keys, "id", NULL);
	return id && strcmp(id, own->id) != 0 ? ENOENT : 0;
}

static bool live_has_files(const struct dbf_log *log)
{
	return !own_part(log) || !dbf_is_gone(check_place(log));
}

static const char *records_path(struct live *live, const struct dbf_log *log)
{
	return dbf_join(&live->path, own_part(log)->dir,
			log->kernel ? own_part(log)->id : "records");
}

/*
 * A name may have passed to another log since the scan, but never comes back.
 * So the file is the right one if the directory is, afterwards. Returns an errno.
 */
static int open_in_place(struct live *live, struct dbf_log *log)
{
	int fd = open(records_path(live, log),
		      O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	int errnum = fd < 0 ? errno : check_place(log);

	if (!errnum)
		own_part(log)->records.fd = fd;
	else if (fd >= 0)
		close(fd);
	return errnum;
}

/* Its driver has unregistered it: turn to where it would linger. */
static void move_to_closed(struct live *live, struct dbf_log *log)
{
	struct dbf_log_state *state = dbf_log_state(log);
	char name[NAME_MAX + 1];

	snprintf(name, sizeof(name), "%s~closed%s", log->name,
		 own_part(log)->id);
	own_part(log)->dir = dbf_log_keep(
		log, dbf_join(&live->path, live->module_dir.text, name));
	log->closed = true;
	state->dir = NULL;
	for (size_t i = 0; i < state->views.count; i++)
		dbf_view_at(log, i)->path = NULL;
}

/* Whether a follower has had every slot that the last scan told of. */
static bool is_up_to_date(const struct dbf_log *log)
{
	const struct dbf_source *source = dbf_log_state(log)->source;
	const struct dbf_names *cursors = &own_part(log)->records.cursors;
	const struct live *live = source->private;
	uint64_t had = 0;

	for (size_t i = 0; i < cursors->count; i++)
		had += cursors->items[i].count;
	if (dbf_log_lists_incidents(log))
		return !source->info.incidents;
	return had ==
	       (uint64_t)(log->kernel ? live->kmsg_written : log->written);
}

/* No driver holds dbf.ko for these, so an open file would keep it from going. */
static bool is_modules_own(const struct dbf_log *log)
{
	return log->kernel || !strcmp(log->name, DBF_MARK_LOG);
}

static void open_records(struct dbf_source *source, struct dbf_log *log)
{
	struct live *live = source->private;
	struct live_log *own = own_part(log);
	int errnum = open_in_place(live, log);

	if (dbf_is_gone(errnum) && !log->kernel) {
		move_to_closed(live, log);
		errnum = open_in_place(live, log);
	}
	if (!errnum) {
		/* They come again at the start of the file. */
		dbf_names_free(&dbf_log_state(log)->fields);
	} else if ((errnum == EPERM || errnum == EACCES) &&
		   dbf_log_state(log)->dir) {
		fall_back(source, log);
	} else if (dbf_is_gone(errnum)) {
		own->finished = true;
		/* Its stats have told of entries, and nobody will see them now. */
		own->missed = log->written > 0 && !is_up_to_date(log);
	} else {
		own->finished = !dbf_records_failed(
			log, &own->records, records_path(live, log), errnum);
	}
}

static void load_records(struct dbf_source *source, struct dbf_log *log)
{
	struct live_log *own = own_part(log);
	bool more;

	if (own->records.resumed && is_modules_own(log) && is_up_to_date(log))
		return;
	if (!own->finished && own->records.fd < 0)
		open_records(source, log);
	if (own->missed)
		dbf_log_gap(log, DBF_NO_AREA, DBF_UNKNOWN, DBF_LOSS_UNKNOWN);
	own->missed = false;
	if (own->records.fd < 0)
		return;
	more = dbf_read_records(log, &own->records,
				records_path(source->private, log));
	own->finished = source->following && !more;
	if (!source->following || own->finished || is_modules_own(log)) {
		dbf_records_close(&own->records);
		own->records.resumed = source->following;
	}
}

static void live_load(struct dbf_source *source, struct dbf_log *log)
{
	const struct live *live = source->private;

	if (!dbf_log_is_text(log) && live->other_version)
		fall_back(source, log);
	if (!dbf_log_is_text(log))
		load_records(source, log);
	if (dbf_log_is_text(log))
		dbf_load_views(source, log);
}

static void live_close(struct dbf_source *source)
{
	struct live *live = source->private;

	for (size_t i = 0; i < source->nr_logs; i++)
		dbf_live_free_part(source->logs[i]);
	dbf_buf_free(&live->keys);
	dbf_names_free(&live->known);
	dbf_names_free(&live->by_id);
}

static const struct dbf_source_type live_source = {
	.kind = "live",
	.private_size = sizeof(struct live),
	.load = live_load,
	.refresh = dbf_live_scan,
	.has_files = live_has_files,
	.close = live_close,
};

static void start(struct dbf_source *source)
{
	struct live *live = source->private;
	const char *path = source->info.name;

	if (access(path, R_OK | X_OK)) {
		dbf_error_access(source->error, errno, path);
		return;
	}
	source->sysctls = live->sysctls.text;
	find_root(&live->debugfs, path);
	dbf_join(&live->module_dir, live->debugfs.text, "dbf");
	dbf_join(&live->native_dir, live->debugfs.text, DBF_TREE_NAME);
	dbf_live_scan(source);
	if (source->error->code || *live->views_dir.text)
		return;
	if (access(live->native_dir.text, F_OK))
		dbf_refuse_as(
			source, DBF_ERR_FAILED, ENODEV,
			"no dbf or s390dbf directory (load the module with `modprobe dbf`, or name a file with --from)");
	else
		dbf_take_native_status(source,
				       dbf_join(&live->sysctls, "/proc/sys",
						DBF_TREE_NAME));
}

const char *dbf_live_previous(struct dbf_source *now)
{
	struct live *live = now->private;
	const char *why =
		"dbf.ko was loaded without persist=, and both boots need it";
	const char *problem = NULL;

	if (!access(dbf_join(&live->path, live->module_dir.text, ".previous"),
		    F_OK))
		return live->path.text;
	if (dbf_keys_read(&live->keys, live->module_dir.text, ".status", NULL))
		why = "dbf.ko is not loaded";
	else if ((problem = dbf_keys_find(&live->keys, "region_problem", NULL)))
		why = "persist= was refused: ";
	else if (dbf_keys_number(&live->keys, "region_bytes", 1, INT64_MAX) > 0)
		why = "the region was new to dbf.ko (the last boot had no such persist=, the power was off, the firmware cleared memory, or the region has moved)";
	dbf_refuse_as(now, DBF_ERR_FAILED, ENODEV,
		      "no logs of the last boot: %s%s", why,
		      problem ? problem : "");
	return NULL;
}

struct dbf_source *dbf_open_live(const char *path,
				 const struct dbf_options *options,
				 struct dbf_error *err)
{
	struct dbf_source *source = NULL;
	struct dbf_path found;

	if (path || !dbf_find_debugfs(&found, err))
		source = dbf_source_new(path ? path : found.text, &live_source,
					options, err);
	if (!source)
		return NULL;
	source->info.running = !path || dbf_is_in_debugfs(path);
	start(source);
	return dbf_source_finish(source, err);
}

const char *dbf_live_switches(const struct dbf_log *log)
{
	return own_part(log) ? own_part(log)->dir : NULL;
}
