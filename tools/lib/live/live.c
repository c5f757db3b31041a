// SPDX-License-Identifier: GPL-2.0-or-later
/* The running system as a source: opening it, and reading each log by its id. */
#include "lib/live/live.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include <uapi/dbf_stream.h>

#include "lib/live/keys.h"
#include "lib/live/mounts.h"
#include "lib/live/scan.h"
#include "lib/live/status.h"
#include "lib/text/views.h"

#define PREVIOUS_FILE ".previous"

/* Whether @name, seen from @dir, is @dir itself. */
static bool leads_back(const char *dir, const char *name)
{
	int fd = open(dir, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	struct stat a, b;
	bool same = fd >= 0 && !fstatat(fd, name, &a, 0) && !fstat(fd, &b) &&
		    a.st_dev == b.st_dev && a.st_ino == b.st_ino;

	if (fd >= 0)
		close(fd);
	return same;
}

/* Whether @path is one of the module's two directories in debugfs. */
static bool is_module_dir(const char *path)
{
	struct dbf_buf keys = { 0 };
	char beside[DBF_NAME_LEN + 4];
	const char *root = NULL;

	if (!dbf_keys_read(&keys, path, "../dbf/.status", NULL))
		root = dbf_keys_find(&keys, "root", NULL);
	snprintf(beside, sizeof(beside), "../%s", root ? root : "");
	dbf_buf_free(&keys);
	return root && (leads_back(path, "../dbf") || leads_back(path, beside));
}

bool dbf_is_live(const char *path)
{
	struct dbf_buf keys = { 0 };
	/* In a copy that tar has made, this file is empty like all others. */
	bool is_debugfs = !dbf_keys_read(&keys, path, "dbf/.status", NULL) &&
			  keys.size;

	dbf_buf_free(&keys);
	return is_debugfs || is_module_dir(path);
}

static int fall_back(struct dbf_source *source, struct dbf_log *log,
		     struct dbf_error *err)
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
	return dbf_load_views(source, log, err);
}

/* Returns 0 if the log's directory is still its own, else an errno. */
static int check_place(const struct dbf_log *log)
{
	struct live *live = dbf_log_state(log)->source->private;
	const struct live_log *own = own_part(log);
	struct dbf_error cause;
	const char *id;

	if (dbf_keys_read(&live->keys, live->module_dir, ".status", &cause))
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

static const char *records_path(struct dbf_source *source,
				const struct dbf_log *log)
{
	return dbf_live_join(source, own_part(log)->dir,
			     log->kernel ? own_part(log)->id : "records");
}

/*
 * A name may have passed to another log since the scan, but never comes back.
 * So the file is the right one if the directory is, afterwards. Returns an errno.
 */
static int open_in_place(struct dbf_source *source, struct dbf_log *log)
{
	struct dbf_records *records = &own_part(log)->records;
	const char *path = records_path(source, log);
	int errnum;

	if (!path)
		return ENOMEM;
	records->fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	if (records->fd < 0)
		return errno;
	errnum = check_place(log);
	if (errnum) {
		close(records->fd);
		records->fd = -1;
	}
	return errnum;
}

/* Its driver has unregistered it: turn to where it would linger. */
static bool move_to_closed(struct dbf_source *source, struct dbf_log *log)
{
	struct dbf_log_state *state = dbf_log_state(log);
	struct live *live = source->private;
	const char *dir;

	live->path.size = 0;
	dbf_buf_printf(&live->path, "%s/%s~closed%s", live->module_dir,
		       log->name, own_part(log)->id);
	dir = live->path.failed ? NULL : dbf_log_keep(log, live->path.data);
	if (!dir)
		return false;
	own_part(log)->dir = dir;
	log->closed = true;
	state->dir = NULL;
	for (size_t i = 0; i < state->nr_views; i++)
		state->views[i].path = NULL;
	return true;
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

static int open_records(struct dbf_source *source, struct dbf_log *log,
			struct dbf_error *err)
{
	struct live_log *own = own_part(log);
	int errnum = open_in_place(source, log);
	const char *path;

	if (dbf_is_gone(errnum) && !log->kernel)
		errnum = move_to_closed(source, log) ?
				 open_in_place(source, log) :
				 ENOMEM;
	if (!errnum) {
		/* They come again at the start of the file. */
		dbf_names_free(&dbf_log_state(log)->fields);
		return 0;
	}
	if ((errnum == EPERM || errnum == EACCES) && dbf_log_state(log)->dir)
		return fall_back(source, log, err);
	path = records_path(source, log);
	if (!path)
		return dbf_fail_memory(err);
	own->finished = dbf_is_gone(errnum) ||
			!dbf_records_failed(log, &own->records, path, errnum);
	/* Its stats have told of entries, and nobody will see them now. */
	own->missed = dbf_is_gone(errnum) && log->written > 0 &&
		      !is_up_to_date(log);
	return 0;
}

static int live_load(struct dbf_source *source, struct dbf_log *log,
		     struct dbf_error *err)
{
	struct live_log *own = own_part(log);
	const char *path;
	int more;

	if (dbf_log_is_text(log))
		return dbf_load_views(source, log, err);
	if (((struct live *)source->private)->other_version)
		return fall_back(source, log, err);
	if (own->records.resumed && is_modules_own(log) && is_up_to_date(log))
		return 0;
	if (!own->finished && own->records.fd < 0 &&
	    open_records(source, log, err))
		return -1;
	if (own->missed) {
		own->missed = false;
		return dbf_log_gap(log, DBF_NO_AREA, DBF_UNKNOWN,
				   DBF_LOSS_UNKNOWN, err);
	}
	if (own->records.fd < 0)
		return 0;
	path = records_path(source, log);
	if (!path)
		return dbf_fail_memory(err);
	more = dbf_read_records(log, &own->records, path, err);
	own->finished = source->following && more <= 0;
	if (!source->following || own->finished || is_modules_own(log)) {
		dbf_records_close(&own->records);
		own->records.resumed = source->following;
	}
	return more < 0 ? -1 : 0;
}

static void live_close(struct dbf_source *source)
{
	struct live *live = source->private;

	for (size_t i = 0; i < source->nr_logs; i++)
		dbf_live_free_part(source->logs[i]);
	if (!live)
		return;
	dbf_tree_free(&live->native);
	dbf_buf_free(&live->keys);
	dbf_buf_free(&live->path);
	free(live);
}

static const struct dbf_source_type live_source = {
	.kind = "live",
	.load = live_load,
	.refresh = dbf_live_scan,
	.has_files = live_has_files,
	.close = live_close,
};

static int start(struct dbf_source *source, struct dbf_error *err)
{
	struct live *live = calloc(1, sizeof(*live));
	const char *path = source->info.name;

	source->private = live;
	if (!live)
		return dbf_fail_memory(err);
	if (access(path, R_OK | X_OK))
		return dbf_fail_access(err, errno, path);
	live->debugfs = is_module_dir(path) ?
				dbf_live_keep_path(source, path, "..") :
				path;
	if (!live->debugfs)
		return dbf_fail_memory(err);
	live->module_dir = dbf_live_keep_path(source, live->debugfs, "dbf");
	live->native_dir =
		dbf_live_keep_path(source, live->debugfs, DBF_TREE_NAME);
	if (!live->module_dir || !live->native_dir)
		return dbf_fail_memory(err);
	if (dbf_live_scan(source, err))
		return -1;
	if (live->views_dir)
		return 0;
	if (access(live->native_dir, F_OK))
		return dbf_fail_kind(
			err, ENODEV,
			"%s: no dbf or s390dbf directory (load the module with `modprobe dbf`, or name a file with --from)",
			path);
	live->sysctls = "/proc/sys/" DBF_TREE_NAME;
	dbf_take_native_status(source, live->sysctls);
	return 0;
}

static int fail_no_previous(struct dbf_source *now, struct dbf_error *err)
{
	struct live *live = now->private;
	const char *why =
		"dbf.ko was loaded without persist=, and both boots need it";
	const char *problem = NULL;

	if (dbf_keys_read(&live->keys, live->module_dir, ".status", NULL))
		why = "dbf.ko is not loaded";
	else if ((problem = dbf_keys_find(&live->keys, "region_problem", NULL)))
		why = "persist= was refused: ";
	else if (dbf_keys_number(&live->keys, "region_bytes", 1, INT64_MAX) > 0)
		why = "the region was new to dbf.ko (the last boot had no such persist=, the power was off, the firmware cleared memory, or the region has moved)";
	return dbf_fail_kind(err, ENODEV, "%s: no logs of the last boot: %s%s",
			     now->info.name, why, problem ? problem : "");
}

const char *dbf_live_previous(struct dbf_source *now, struct dbf_error *err)
{
	const struct live *live = now->private;
	const char *path = dbf_live_join(now, live->module_dir, PREVIOUS_FILE);

	if (path && !access(path, F_OK))
		return path;
	if (path)
		fail_no_previous(now, err);
	else
		dbf_fail_memory(err);
	return NULL;
}

struct dbf_source *dbf_open_live(const char *path,
				 const struct dbf_options *options,
				 struct dbf_error *err)
{
	struct dbf_source *source = NULL;
	struct dbf_buf found = { 0 };

	if (path || !dbf_find_debugfs(&found, err))
		source = dbf_source_new(path ? path : found.data, &live_source,
					options, err);
	dbf_buf_free(&found);
	if (source) {
		source->info.running = !path || dbf_is_in_debugfs(path);
		source = dbf_source_finish(source, start(source, err));
	}
	return source;
}

bool dbf_source_is_live(const struct dbf_source *source)
{
	return source->type == &live_source;
}

const char *dbf_live_sysctls(const struct dbf_source *source)
{
	const struct live *live = source->private;

	return dbf_source_is_live(source) ? live->sysctls : NULL;
}

bool dbf_live_is_native(const struct dbf_log *log)
{
	return !own_part(log);
}

const char *dbf_live_switches(const struct dbf_log *log)
{
	return own_part(log)->dir;
}
