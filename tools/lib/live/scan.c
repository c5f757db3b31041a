// SPDX-License-Identifier: GPL-2.0-or-later
/* Finding the logs of the running system, as they come and go. */
#include "lib/live/scan.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/live/keys.h"
#include "lib/live/status.h"

#define KERNEL_FILE ".kmsg"
#define INCIDENTS_FILE ".incidents"
/* One scan may miss a log that is moving to the directory where it lingers. */
#define SCANS_TO_FORGET 10

const char *dbf_live_join(struct dbf_source *source, const char *dir,
			  const char *name)
{
	struct dbf_buf *path = &((struct live *)source->private)->path;

	path->size = 0;
	dbf_buf_printf(path, "%s/%s", dir, name);
	return path->failed ? NULL : path->data;
}

const char *dbf_live_keep_path(struct dbf_source *source, const char *dir,
			       const char *name)
{
	const char *path = dbf_live_join(source, dir, name);

	return path ? dbf_keep(source, path, SIZE_MAX) : NULL;
}

static int take_status(struct dbf_source *source, struct dbf_error *err)
{
	struct live *live = source->private;
	const struct dbf_buf *keys = &live->keys;
	const char *root = dbf_keys_find(keys, "root", NULL);

	live->load_time =
		dbf_keys_number(keys, "load_time", INT64_MIN, INT64_MAX);
	live->word_size = (int)dbf_keys_number(keys, "word_size", 4, 8);
	live->page_size = dbf_keys_number(keys, "page_size", 1, 1 << 20);
	live->kmsg_written =
		dbf_keys_number(keys, "kmsg_written", 0, INT64_MAX);
	live->other_version = dbf_keys_number(keys, "version", 0, INT32_MAX) !=
			      DBF_FORMAT_VERSION;
	if (!root || strchr(root, '/'))
		root = DBF_TREE_NAME;
	live->views_dir = dbf_live_keep_path(source, live->debugfs, root);
	live->sysctls = dbf_live_keep_path(source, "/proc/sys", root);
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
		path = dbf_live_join(state->source, state->dir, name);
	if (path &&
	    (lstat(path, &st) || !S_ISREG(st.st_mode) || !(st.st_mode & 0444)))
		path = NULL;
	return dbf_log_new_view(log, name, path, err) ? 0 : -1;
}

static int take_stats(struct dbf_log *log, const struct dbf_buf *keys,
		      struct dbf_error *err)
{
	int64_t flags = dbf_keys_number(keys, "flags", 0, UINT32_MAX);
	const struct live *live = dbf_log_state(log)->source->private;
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
	dbf_log_set_bytes(log, live->page_size);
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

struct dbf_log *dbf_live_add_log(struct dbf_source *source, const char *name,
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
	return log;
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
		log = dbf_live_add_log(source, name ? name : dir_name,
				       id ? id : dir_name, err);
	if (!log || index_log(live, log, err))
		return -1;
	own_part(log)->scans_missed = 0;
	dir = dbf_log_keep(log,
			   dbf_live_join(source, live->module_dir, dir_name));
	if (!dir)
		return dbf_fail_memory(err);
	own_part(log)->dir = dir;
	log->closed = dbf_keys_number(&live->keys, "closed", 0, 1) == 1;
	if (!log->closed)
		dbf_log_state(log)->dir = dbf_log_keep(
			log, dbf_live_join(source, live->views_dir, dir_name));
	return take_stats(log, &live->keys, err);
}

/* One of the module's hidden logs. Whoever may not read it is not told of it. */
static int scan_hidden(struct dbf_source *source, const char *file,
		       const char *path, struct dbf_error *err)
{
	struct live *live = source->private;
	struct dbf_log *log = find_log(live, file);
	bool is_list = !strcmp(file, INCIDENTS_FILE);
	int fd;

	if (log) {
		own_part(log)->scans_missed = 0;
		return 0;
	}
	if (live->other_version)
		return 0;
	fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	if (fd >= 0)
		close(fd);
	else if (errno == EPERM || errno == EACCES || errno == ENOENT)
		return 0;
	log = dbf_live_add_log(source, is_list ? "incidents" : "kernel", file,
			       err);
	if (!log)
		return -1;
	dbf_log_set_flags(log,
			  DBF_LOG_KERNEL | (is_list ? DBF_LOG_INCIDENT_LIST :
						      DBF_LOG_DMESG));
	return index_log(live, log, err);
}

static int scan_log(struct dbf_source *source, const char *dir_name,
		    struct dbf_error *err)
{
	struct live *live = source->private;
	const char *dir = dbf_live_join(source, live->module_dir, dir_name);
	struct dbf_error cause = { 0 };

	if (!dir)
		return dbf_fail_memory(err);
	if (!strcmp(dir_name, KERNEL_FILE) || !strcmp(dir_name, INCIDENTS_FILE))
		return scan_hidden(source, dir_name, dir, err);
	if (dbf_names_find(&live->known, 0, dir, strlen(dir)) >= 0)
		return 0;
	if (dbf_keys_read(&live->keys, dir, "stats", &cause) &&
	    dbf_is_gone(cause.errnum))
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

void dbf_live_free_part(struct dbf_log *log)
{
	struct live_log *own = own_part(log);

	if (!own)
		return;
	dbf_records_close(&own->records);
	dbf_names_free(&own->records.cursors);
	free(own);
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
		dbf_live_free_part(log);
		dbf_log_free(log);
	}
	source->nr_logs = kept;
}

int dbf_live_scan(struct dbf_source *source, struct dbf_error *err)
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
