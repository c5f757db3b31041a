// SPDX-License-Identifier: GPL-2.0-or-later
/* The running system as a source: finding its logs, and keeping up with them. */
#include "lib/live/live.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/live/keys.h"
#include "lib/live/mounts.h"
#include "lib/live/records.h"
#include "lib/live/status.h"
#include "lib/text/tree.h"
#include "lib/text/views.h"

#define KERNEL_FILE ".kmsg"
#define PREVIOUS_FILE ".previous"
/* One scan may miss a log that is moving to the directory where it lingers. */
#define SCANS_TO_FORGET 10

struct live {
	const char *debugfs;
	const char *module_dir; /* dbf/ */
	const char *views_dir; /* of the module's logs; NULL without it */
	const char *native_dir; /* s390dbf/ */
	const char *sysctls;
	int64_t load_time;
	int word_size;
	/* During a scan: the directories that need no look, and the logs by id. */
	struct dbf_names known, by_id;
	bool scan_failed;
	struct dbf_tree native;
	struct dbf_buf keys, path;
	bool told_fallback;
};

/* The private part of one of the module's logs. */
struct live_log {
	const char *dir; /* under dbf/ */
	const char *id; /* unique within the instance of @load_time */
	int64_t load_time;
	struct dbf_records records; /* a follower keeps it open, as its cursor */
	unsigned int scans_missed;
	bool finished;
};

static struct live_log *own_part(const struct dbf_log *log)
{
	return dbf_log_state(log)->private;
}

/* A path that lasts until the next call; NULL without memory. */
static const char *join(struct dbf_source *source, const char *dir,
			const char *name)
{
	struct dbf_buf *path = &((struct live *)source->private)->path;

	path->size = 0;
	dbf_buf_printf(path, "%s/%s", dir, name);
	return path->failed ? NULL : path->data;
}

static const char *keep_path(struct dbf_source *source, const char *dir,
			     const char *name)
{
	const char *path = join(source, dir, name);

	return path ? dbf_keep(source, path, SIZE_MAX) : NULL;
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

static int take_status(struct dbf_source *source, struct dbf_error *err)
{
	struct live *live = source->private;
	const struct dbf_buf *keys = &live->keys;
	const char *root = dbf_keys_find(keys, "root", NULL);

	live->load_time =
		dbf_keys_number(keys, "load_time", INT64_MIN, INT64_MAX);
	live->word_size = (int)dbf_keys_number(keys, "word_size", 4, 8);
	if (!root || strchr(root, '/'))
		root = DBF_TREE_NAME;
	live->views_dir = keep_path(source, live->debugfs, root);
	live->sysctls = keep_path(source, "/proc/sys", root);
	if (!live->views_dir || !live->sysctls)
		return dbf_fail_memory(err);
	return dbf_take_status(source, keys, err);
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
	int64_t flags = dbf_keys_number(keys, "flags", 0, UINT32_MAX);
	const char *view = NULL;

	if (flags >= 0)
		dbf_log_set_flags(log, (uint32_t)flags);
	log->rings = (int)dbf_keys_number(keys, "rings", 1, DBF_MAX_RINGS);
	log->kept_area =
		(int)dbf_keys_number(keys, "kept_area", -1, DBF_MAX_AREAS - 1);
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

static struct dbf_log *find_log(const struct live *live, const char *id)
{
	long index = dbf_names_find(&live->by_id, (uint64_t)live->load_time, id,
				    strlen(id));

	return index < 0 ? NULL : live->by_id.items[index].value;
}

static int index_log(struct live *live, struct dbf_log *log,
		     struct dbf_error *err)
{
	const struct live_log *own = own_part(log);
	long index = dbf_names_add(&live->by_id, (uint64_t)own->load_time,
				   own->id, strlen(own->id));

	if (index < 0)
		return dbf_fail_memory(err);
	live->by_id.items[index].value = log;
	/*
	 * An open log tells when its name becomes free, so it needs no further
	 * look, once its driver has registered a view.
	 */
	if (own->records.fd >= 0 && log->views[0] &&
	    dbf_names_add(&live->known, 0, own->dir, strlen(own->dir)) < 0)
		return dbf_fail_memory(err);
	return 0;
}

static struct dbf_log *add_log(struct dbf_source *source, const char *name,
			       const char *id, struct dbf_error *err)
{
	struct live *live = source->private;
	struct dbf_log *log = dbf_log_add(source, name, err);
	struct live_log *own = log ? malloc(sizeof(*own)) : NULL;

	id = own ? dbf_log_keep(log, id) : NULL;
	if (!id) {
		free(own);
		dbf_fail_memory(err);
		return NULL;
	}
	*own = (struct live_log){
		.dir = live->module_dir,
		.id = id,
		.load_time = live->load_time,
		.records.fd = -1,
	};
	*dbf_log_private(log) = own;
	log->word_size = live->word_size;
	return index_log(live, log, err) ? NULL : log;
}

/* A log keeps its id when it moves to another directory to linger there. */
static int take_log(struct dbf_source *source, const char *dir_name,
		    struct dbf_error *err)
{
	struct live *live = source->private;
	const char *name = dbf_keys_find(&live->keys, "name", NULL);
	const char *id = dbf_keys_find(&live->keys, "id", NULL);
	struct dbf_log *log = find_log(live, id ? id : dir_name);
	const char *dir;

	if (!log)
		log = add_log(source, name ? name : dir_name,
			      id ? id : dir_name, err);
	if (!log)
		return -1;
	own_part(log)->scans_missed = 0;
	dir = dbf_log_keep(log, join(source, live->module_dir, dir_name));
	if (!dir)
		return dbf_fail_memory(err);
	own_part(log)->dir = dir;
	log->closed = dbf_keys_number(&live->keys, "closed", 0, 1) == 1;
	if (!log->closed)
		dbf_log_state(log)->dir = dbf_log_keep(
			log, join(source, live->views_dir, dir_name));
	return take_stats(log, &live->keys, err);
}

/* Whoever may not read the kernel's messages is not told of them. */
static int scan_kernel_log(struct dbf_source *source, const char *path,
			   struct dbf_error *err)
{
	struct dbf_log *log = find_log(source->private, KERNEL_FILE);
	int fd;

	if (log) {
		own_part(log)->scans_missed = 0;
		return 0;
	}
	fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	if (fd >= 0)
		close(fd);
	else if (errno == EPERM || errno == EACCES || errno == ENOENT)
		return 0;
	log = add_log(source, "kernel", KERNEL_FILE, err);
	if (log)
		log->kernel = true;
	return log ? 0 : -1;
}

/* Whether @errnum says that a file is no log's, or has just gone. */
static bool is_gone(int errnum)
{
	return errnum == ENOENT || errnum == ENOTDIR || errnum == EIO;
}

static int scan_log(struct dbf_source *source, const char *dir_name,
		    struct dbf_error *err)
{
	struct live *live = source->private;
	const char *dir = join(source, live->module_dir, dir_name);
	struct dbf_error cause = { 0 };

	if (!dir)
		return dbf_fail_memory(err);
	if (!strcmp(dir_name, KERNEL_FILE))
		return scan_kernel_log(source, dir, err);
	if (dbf_names_find(&live->known, 0, dir, strlen(dir)) >= 0)
		return 0;
	if (dbf_keys_read(&live->keys, dir, "stats", &cause) &&
	    is_gone(cause.errnum))
		return 0;
	if (dbf_names_add(&live->known, 0, dir, strlen(dir)) < 0)
		return dbf_fail_memory(err);
	if (!cause.code)
		return take_log(source, dir_name, err);
	live->scan_failed = true;
	if (!source->following)
		dbf_damage(source, "%s", cause.text);
	return 0;
}

static int scan_module(struct dbf_source *source, struct dbf_error *err)
{
	struct live *live = source->private;
	DIR *dir = opendir(live->module_dir);
	const struct dirent *item;
	int ret = 0;

	live->scan_failed = !dir;
	if (!dir)
		return source->following ?
			       0 :
			       dbf_fail_access(err, errno, live->module_dir);
	for (size_t i = 0; !ret && i < source->nr_logs; i++)
		if (own_part(source->logs[i]))
			ret = index_log(live, source->logs[i], err);
	/* A log moves once, so it cannot slip past two looks. */
	for (int looks = source->following ? 1 : 2; looks--; rewinddir(dir))
		while (!ret && (item = readdir(dir)))
			if (strcmp(item->d_name, ".") != 0 &&
			    strcmp(item->d_name, "..") != 0)
				ret = scan_log(source, item->d_name, err);
	closedir(dir);
	dbf_names_free(&live->known);
	dbf_names_free(&live->by_id);
	return ret;
}

static void free_own_part(struct dbf_log *log)
{
	if (own_part(log))
		dbf_records_close(&own_part(log)->records);
	free(own_part(log));
}

static void forget_gone_logs(struct dbf_source *source)
{
	size_t kept = 0;

	for (size_t i = 0; i < source->nr_logs; i++) {
		struct dbf_log *log = source->logs[i];
		struct live_log *own = own_part(log);

		if (!own || own->records.fd >= 0 ||
		    ++own->scans_missed <= SCANS_TO_FORGET) {
			source->logs[kept++] = log;
			continue;
		}
		free_own_part(log);
		dbf_log_free(log);
	}
	source->nr_logs = kept;
}

static int live_refresh(struct dbf_source *source, struct dbf_error *err)
{
	struct live *live = source->private;
	struct dbf_error cause;

	if (!dbf_keys_read(&live->keys, live->module_dir, ".status", &cause)) {
		if (take_status(source, err) || scan_module(source, err))
			return -1;
	} else if (cause.errnum == ENOENT || source->following) {
		live->scan_failed = cause.errnum != ENOENT;
	} else {
		if (err)
			*err = cause;
		return -1;
	}
	if (source->forgetful && !live->scan_failed)
		forget_gone_logs(source);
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
	return !own_part(log) || !is_gone(check_place(log));
}

static const char *records_path(struct dbf_source *source,
				const struct dbf_log *log)
{
	return join(source, own_part(log)->dir,
		    log->kernel ? KERNEL_FILE : "records");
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

static int open_records(struct dbf_source *source, struct dbf_log *log,
			struct dbf_error *err)
{
	struct live_log *own = own_part(log);
	int errnum = open_in_place(source, log);
	const char *path;

	if (is_gone(errnum) && !log->kernel)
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
	own->finished = is_gone(errnum) ||
			!dbf_records_failed(log, &own->records, path, errnum);
	/* Its stats have told of entries, and nobody will see them now. */
	if (is_gone(errnum) && log->written > 0)
		return dbf_log_gap(log, DBF_NO_AREA, DBF_UNKNOWN,
				   DBF_LOSS_UNKNOWN, err);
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
	if (own->finished)
		return 0;
	if (own->records.fd < 0 && open_records(source, log, err))
		return -1;
	if (own->records.fd < 0)
		return 0;
	path = records_path(source, log);
	if (!path)
		return dbf_fail_memory(err);
	more = dbf_read_records(log, &own->records, path, err);
	if (more <= 0 || !source->following) {
		dbf_records_close(&own->records);
		own->finished = source->following;
	}
	return more < 0 ? -1 : 0;
}

static void live_close(struct dbf_source *source)
{
	struct live *live = source->private;

	for (size_t i = 0; i < source->nr_logs; i++)
		free_own_part(source->logs[i]);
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
	.refresh = live_refresh,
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
	live->debugfs = is_module_dir(path) ? keep_path(source, path, "..") :
					      path;
	if (!live->debugfs)
		return dbf_fail_memory(err);
	live->module_dir = keep_path(source, live->debugfs, "dbf");
	live->native_dir = keep_path(source, live->debugfs, DBF_TREE_NAME);
	if (!live->module_dir || !live->native_dir)
		return dbf_fail_memory(err);
	if (live_refresh(source, err))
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
	const char *path = join(now, live->module_dir, PREVIOUS_FILE);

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

const char *dbf_live_sysctls(const struct dbf_source *source)
{
	const struct live *live = source->private;

	return source->type == &live_source ? live->sysctls : NULL;
}

bool dbf_live_is_native(const struct dbf_log *log)
{
	return !own_part(log);
}

const char *dbf_live_switches(const struct dbf_log *log)
{
	return own_part(log)->dir;
}
