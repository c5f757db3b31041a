// SPDX-License-Identifier: GPL-2.0-or-later
#include "lib/live/live.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#include <uapi/dbf_format.h>

#include "lib/live/keys.h"
#include "lib/live/mounts.h"
#include "lib/live/records.h"
#include "lib/text/tree.h"
#include "lib/text/views.h"
#include "util/times.h"

struct live {
	const char *debugfs;
	const char *module_dir; /* dbf/ */
	const char *views_dir; /* of the module's logs; NULL without it */
	const char *native_dir; /* s390dbf/ */
	const char *sysctls;
	int64_t load_time;
	int word_size;
	/* The module's logs by directory, and by id within one load. */
	struct dbf_names by_dir, by_id;
	struct dbf_tree native;
	struct dbf_buf keys;
	bool told_fallback;
};

/* The private part of one of the module's logs. */
struct live_log {
	const char *dir; /* under dbf/ */
	int fd; /* a follower's cursor, or -1 */
	bool finished;
};

static const char *join(struct dbf_source *source, const char *dir,
			const char *name)
{
	struct dbf_buf path = { 0 };
	const char *kept;

	dbf_buf_printf(&path, "%s/%s", dir, name);
	kept = path.failed ? NULL : dbf_keep(source, path.data, path.size);
	dbf_buf_free(&path);
	return kept;
}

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

static const char *keep_value(struct dbf_source *source, const char *key)
{
	const struct live *live = source->private;
	const char *value = dbf_keys_find(&live->keys, key, NULL);

	return value ? dbf_keep(source, value, DBF_UTS_LEN) : NULL;
}

static int64_t time_value(const struct dbf_buf *keys, const char *key)
{
	int64_t time = dbf_keys_number(keys, key, INT64_MIN, INT64_MAX);

	return time == DBF_UNKNOWN ? 0 : time;
}

static int take_status(struct dbf_source *source, struct dbf_error *err)
{
	struct live *live = source->private;
	const struct dbf_buf *keys = &live->keys;
	const char *root = dbf_keys_find(keys, "root", NULL);
	int64_t version = dbf_keys_number(keys, "version", 1, INT32_MAX);
	struct dbf_info *info = &source->info;

	info->release = keep_value(source, "release");
	info->arch = keep_value(source, "arch");
	info->format_version = version > 0 ? (int)version : 0;
	info->active = (int)dbf_keys_number(keys, "active", 0, 1);
	info->stoppable = (int)dbf_keys_number(keys, "stoppable", 0, 1);
	info->stop_reason = dbf_stop_reason_name(
		dbf_keys_number(keys, "stop_reason", 0, INT32_MAX));
	info->stop_time = time_value(keys, "stop_time");
	info->boot_time = time_value(keys, "boot_offset");
	live->load_time = time_value(keys, "load_time");
	live->word_size = (int)dbf_keys_number(keys, "word_size", 4, 8);
	if (!root || strchr(root, '/'))
		root = DBF_TREE_NAME;
	live->views_dir = join(source, live->debugfs, root);
	live->sysctls = join(source, "/proc/sys", root);
	return live->views_dir && live->sysctls ? 0 : dbf_fail_memory(err);
}

static int read_switch(struct live *live, const char *name)
{
	if (dbf_keys_read(&live->keys, live->sysctls, name, NULL) ||
	    !live->keys.size)
		return DBF_UNKNOWN;
	return strcmp(live->keys.data, "0") != 0;
}

static int64_t clock_now(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return (int64_t)now.tv_sec * DBF_SECOND + now.tv_nsec;
}

static void take_native_status(struct dbf_source *source)
{
	struct live *live = source->private;
	struct dbf_info *info = &source->info;
	struct utsname names;

	if (!uname(&names)) {
		info->release = dbf_keep(source, names.release, SIZE_MAX);
		info->arch = dbf_keep(source, names.machine, SIZE_MAX);
	}
	live->sysctls = "/proc/sys/" DBF_TREE_NAME;
	info->active = read_switch(live, "debug_active");
	info->stoppable = read_switch(live, "debug_stoppable");
	info->boot_time =
		clock_now(CLOCK_REALTIME) - clock_now(CLOCK_MONOTONIC);
}

/* "view KIND NAME". One that only takes input has no text. */
static int take_view(struct dbf_log *log, const char *value,
		     struct dbf_error *err)
{
	struct dbf_log_state *state = dbf_log_state(log);
	const char *name = strchr(value, ' '), *path = NULL;
	struct stat st;

	if (!name++)
		return 0;
	if (state->dir && !strchr(name, '/'))
		path = join(state->source, state->dir, name);
	if (path &&
	    (lstat(path, &st) || !S_ISREG(st.st_mode) || !(st.st_mode & 0444)))
		path = NULL;
	return dbf_log_new_view(log, name, path, err) ? 0 : -1;
}

static int take_stats(struct dbf_log *log, const struct dbf_buf *keys,
		      struct dbf_error *err)
{
	const char *view = NULL;

	log->level = (int)dbf_keys_number(keys, "level", -1, 6);
	log->pages = (int)dbf_keys_number(keys, "pages", 0, INT32_MAX);
	log->areas = (int)dbf_keys_number(keys, "areas", 1, DBF_MAX_AREAS);
	log->buf_size =
		(int)dbf_keys_number(keys, "buf_size", 1, DBF_MAX_BUF_SIZE);
	log->written = dbf_keys_number(keys, "written", 0, INT64_MAX);
	log->overwritten = dbf_keys_number(keys, "overwritten", 0, INT64_MAX);
	log->dropped = dbf_keys_number(keys, "dropped", 0, INT64_MAX);
	log->cut = dbf_keys_number(keys, "cut", 0, INT64_MAX);
	while ((view = dbf_keys_find(keys, "view", view)))
		if (take_view(log, view, err))
			return -1;
	return 0;
}

static struct dbf_log *add_log(struct dbf_source *source, const char *dir_name,
			       struct dbf_error *err)
{
	struct live *live = source->private;
	const char *name = dbf_keys_find(&live->keys, "name", NULL);
	struct dbf_log *log = dbf_log_add(source, name ? name : dir_name, err);
	struct live_log *own = log ? calloc(1, sizeof(*own)) : NULL;

	if (!own) {
		dbf_fail_memory(err);
		return NULL;
	}
	*dbf_log_private(log) = own;
	own->fd = -1;
	log->word_size = live->word_size;
	log->closed = dbf_keys_number(&live->keys, "closed", 0, 1) == 1;
	if (!log->closed)
		dbf_log_state(log)->dir =
			join(source, live->views_dir, dir_name);
	return log;
}

/* A log keeps its id when it moves to another directory to linger there. */
static struct dbf_log *log_by_id(struct dbf_source *source,
				 const char *dir_name, struct dbf_error *err)
{
	struct live *live = source->private;
	int64_t id = dbf_keys_number(&live->keys, "id", 0, INT64_MAX);
	long index = dbf_names_add(&live->by_id, (uint64_t)live->load_time,
				   id < 0 ? dir_name : (const char *)&id,
				   id < 0 ? strlen(dir_name) : sizeof(id));

	if (index < 0) {
		dbf_fail_memory(err);
		return NULL;
	}
	if (!live->by_id.items[index].value)
		live->by_id.items[index].value = add_log(source, dir_name, err);
	return live->by_id.items[index].value;
}

/* Only a log that is being followed tells when its name becomes free. */
static bool is_followed(struct dbf_log *log)
{
	const struct live_log *own = log ? *dbf_log_private(log) : NULL;

	return own && own->fd >= 0;
}

static int scan_log(struct dbf_source *source, const char *dir_name,
		    struct dbf_error *err)
{
	struct live *live = source->private;
	const char *dir = join(source, live->module_dir, dir_name);
	long index =
		dbf_names_add(&live->by_dir, 0, dir_name, strlen(dir_name));
	struct dbf_error cause;
	struct live_log *own;
	struct dbf_log *log;

	if (!dir || index < 0)
		return dbf_fail_memory(err);
	if (is_followed(live->by_dir.items[index].value))
		return 0;
	if (dbf_keys_read(&live->keys, dir, "stats", &cause)) {
		/* These say that it is no log, or has just gone. */
		if (cause.errnum != ENOENT && cause.errnum != ENOTDIR &&
		    cause.errnum != EIO && !source->following)
			dbf_damage(source, "%s", cause.text);
		return 0;
	}
	log = log_by_id(source, dir_name, err);
	if (!log)
		return -1;
	live->by_dir.items[index].value = log;
	own = *dbf_log_private(log);
	own->dir = dir;
	return take_stats(log, &live->keys, err);
}

static int scan_module(struct dbf_source *source, struct dbf_error *err)
{
	struct live *live = source->private;
	DIR *dir = opendir(live->module_dir);
	const struct dirent *item;
	int ret = 0;

	if (!dir)
		return source->following ?
			       0 :
			       dbf_fail_access(err, errno, live->module_dir);
	while (!ret && (item = readdir(dir)))
		if (strcmp(item->d_name, ".") != 0 &&
		    strcmp(item->d_name, "..") != 0)
			ret = scan_log(source, item->d_name, err);
	closedir(dir);
	return ret;
}

static int live_refresh(struct dbf_source *source, struct dbf_error *err)
{
	struct live *live = source->private;
	struct dbf_error cause;

	if (!dbf_keys_read(&live->keys, live->module_dir, ".status", &cause)) {
		if (take_status(source, err) || scan_module(source, err))
			return -1;
	} else if (cause.errnum != ENOENT && !source->following) {
		if (err)
			*err = cause;
		return -1;
	}
	/* On s390 the module has a root of its own, beside the native one. */
	if ((live->views_dir && !strcmp(live->views_dir, live->native_dir)) ||
	    access(live->native_dir, F_OK))
		return 0;
	return dbf_tree_scan(source, &live->native, live->native_dir, err);
}

static int fall_back(struct dbf_source *source, struct dbf_log *log,
		     struct dbf_error *err)
{
	struct live *live = source->private;

	if (!live->told_fallback)
		dbf_note(
			source,
			"the records need CAP_SYSLOG: reading the views, which lack callers and losses");
	live->told_fallback = true;
	dbf_log_set_text(log);
	return dbf_load_views(source, log, err);
}

static int open_records(struct dbf_source *source, struct dbf_log *log,
			const char *path, struct dbf_error *err)
{
	struct live_log *own = *dbf_log_private(log);
	struct dbf_error cause;

	own->fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	if (own->fd >= 0 || errno == ENOENT)
		return 0;
	if ((errno == EPERM || errno == EACCES) && dbf_log_state(log)->dir)
		return fall_back(source, log, err);
	dbf_error_access(&cause, errno, path);
	dbf_damage(source, "%s", cause.text);
	own->finished = true;
	return 0;
}

static int live_load(struct dbf_source *source, struct dbf_log *log,
		     struct dbf_error *err)
{
	struct live_log *own = *dbf_log_private(log);
	const char *path;
	bool first;
	int more;

	if (dbf_log_is_text(log))
		return dbf_load_views(source, log, err);
	if (own->finished)
		return 0;
	path = join(source, own->dir, "records");
	first = own->fd < 0;
	if (!path)
		return dbf_fail_memory(err);
	if (first && open_records(source, log, path, err))
		return -1;
	if (own->fd < 0)
		return 0;
	more = dbf_read_records(log, own->fd, path, first, err);
	if (more <= 0 || !source->following) {
		close(own->fd);
		own->fd = -1;
		own->finished = source->following;
	}
	return more < 0 ? -1 : 0;
}

static void live_close(struct dbf_source *source)
{
	struct live *live = source->private;

	for (size_t i = 0; i < source->nr_logs; i++) {
		struct live_log *own = *dbf_log_private(source->logs[i]);

		if (own && own->fd >= 0)
			close(own->fd);
		free(own);
	}
	if (!live)
		return;
	dbf_names_free(&live->by_dir);
	dbf_names_free(&live->by_id);
	dbf_tree_free(&live->native);
	dbf_buf_free(&live->keys);
	free(live);
}

static const struct dbf_source_type live_source = {
	.kind = "live",
	.load = live_load,
	.refresh = live_refresh,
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
	live->debugfs = is_module_dir(path) ? join(source, path, "..") : path;
	if (!live->debugfs)
		return dbf_fail_memory(err);
	live->module_dir = join(source, live->debugfs, "dbf");
	live->native_dir = join(source, live->debugfs, DBF_TREE_NAME);
	if (!live->module_dir || !live->native_dir)
		return dbf_fail_memory(err);
	if (live_refresh(source, err))
		return -1;
	if (live->views_dir)
		return 0;
	if (access(live->native_dir, F_OK))
		return dbf_fail(
			err,
			"%s: no dbf or s390dbf directory (load the module with `modprobe dbf`, or name a file with --from)",
			path);
	take_native_status(source);
	return 0;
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
	return source ? dbf_source_finish(source, start(source, err)) : NULL;
}

const char *dbf_live_sysctls(const struct dbf_source *source)
{
	const struct live *live = source->private;

	return source->type == &live_source ? live->sysctls : NULL;
}

bool dbf_live_is_native(const struct dbf_log *log)
{
	return !dbf_log_state(log)->private;
}
