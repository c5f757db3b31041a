// SPDX-License-Identifier: GPL-2.0-or-later
/* Finding the logs of the running system, as they come and go. */
#include "lib/live/scan.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/live/keys.h"

#define KERNEL_FILE ".kmsg"
#define INCIDENTS_FILE ".incidents"
/* One scan may miss a log that is moving to the directory where it lingers. */
#define SCANS_TO_FORGET 10

static void take_status(struct dbf_source *source)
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
	dbf_join(&live->views_dir, live->debugfs.text, root);
	dbf_join(&live->sysctls, "/proc/sys", root);
	dbf_take_status(source, keys);
}

/* "view KIND NAME". One that only takes input has no text. */
static void take_view(struct dbf_log *log, const char *value)
{
	struct dbf_log_state *state = dbf_log_state(log);
	const char *name = strchr(value, ' ');
	struct dbf_path path;
	struct stat st;
	bool has_text;

	if (!name++)
		return;
	has_text = state->dir && !strchr(name, '/') &&
		   !lstat(dbf_join(&path, state->dir, name), &st) &&
		   S_ISREG(st.st_mode) && (st.st_mode & 0444);
	dbf_log_add_view(log, name, has_text ? path.text : NULL);
}

static void take_stats(struct dbf_log *log, const struct dbf_buf *keys)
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
		take_view(log, view);
}

struct dbf_log *dbf_live_find_log(const struct live *live, const char *id)
{
	const struct dbf_name *known =
		dbf_lookup(&live->by_id, (uint64_t)live->load_time, id);

	return known ? known->value : NULL;
}

struct dbf_log *dbf_live_add_log(struct dbf_source *source, const char *name,
				 const char *id)
{
	struct live *live = source->private;
	struct live_log *own = malloc(sizeof(*own));
	struct dbf_log *log = NULL;

	if (dbf_allocated(source, own))
		log = dbf_log_add(source, name);
	if (!log) {
		free(own);
		return NULL;
	}
	*own = (struct live_log){
		.dir = live->module_dir.text,
		.id = dbf_log_keep(log, id),
		.load_time = live->load_time,
		.records.fd = -1,
	};
	dbf_log_state(log)->private = own;
	log->word_size = live->word_size;
	dbf_intern(source, &live->by_id, (uint64_t)live->load_time, id)->value =
		log;
	return log;
}

/* A log keeps its id when it moves to another directory to linger there. */
static void take_log(struct dbf_source *source, const char *dir,
		     const char *dir_name)
{
	struct live *live = source->private;
	const char *name = dbf_keys_find(&live->keys, "name", NULL);
	const char *id = dbf_keys_find(&live->keys, "id", NULL);
	struct dbf_log *log = dbf_live_find_log(live, id ? id : dir_name);

	if (!log)
		log = dbf_live_add_log(source, name ? name : dir_name,
				       id ? id : dir_name);
	if (!log)
		return;
	own_part(log)->scans_missed = 0;
	own_part(log)->dir = dbf_log_keep(log, dir);
	log->closed = dbf_keys_number(&live->keys, "closed", 0, 1) == 1;
	if (!log->closed)
		dbf_log_state(log)->dir = dbf_log_keep(
			log,
			dbf_join(&live->path, live->views_dir.text, dir_name));
	take_stats(log, &live->keys);
}

/* One of the module's hidden logs. Whoever may not read it is not told of it. */
static void scan_hidden(struct dbf_source *source, const char *path,
			const char *file)
{
	struct live *live = source->private;
	struct dbf_log *log = dbf_live_find_log(live, file);
	bool is_list = !strcmp(file, INCIDENTS_FILE);
	int fd;

	if (log)
		own_part(log)->scans_missed = 0;
	if (log || live->other_version)
		return;
	fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	if (fd >= 0)
		close(fd);
	else if (errno == EPERM || errno == EACCES || errno == ENOENT)
		return;
	log = dbf_live_add_log(source, is_list ? "incidents" : "kernel", file);
	if (log)
		dbf_log_set_flags(
			log, DBF_LOG_KERNEL | (is_list ? DBF_LOG_INCIDENT_LIST :
							 DBF_LOG_DMESG));
}

static void scan_item(struct dbf_source *source, const char *name)
{
	struct live *live = source->private;
	struct dbf_error cause = { 0 };
	struct dbf_path path;
	const char *dir = dbf_join(&path, live->module_dir.text, name);

	if (!strcmp(name, KERNEL_FILE) || !strcmp(name, INCIDENTS_FILE)) {
		scan_hidden(source, dir, name);
		return;
	}
	if (dbf_lookup(&live->known, 0, dir) ||
	    (dbf_keys_read(&live->keys, dir, "stats", &cause) &&
	     dbf_is_gone(cause.errnum)))
		return;
	dbf_intern(source, &live->known, 0, dir);
	live->scan_failed |= cause.code;
	if (!cause.code)
		take_log(source, dir, name);
	else if (!source->following)
		dbf_damage(source, "%s", cause.text);
}

static void index_logs(struct dbf_source *source)
{
	struct live *live = source->private;

	dbf_names_free(&live->known);
	dbf_names_free(&live->by_id);
	for (size_t i = 0; i < source->nr_logs; i++) {
		struct dbf_log *log = source->logs[i];
		const struct live_log *own = own_part(log);

		if (own)
			dbf_intern(source, &live->by_id,
				   (uint64_t)own->load_time, own->id)
				->value = log;
		/*
		 * An open log tells when its name becomes free, so it needs no
		 * further look, once its driver has registered a view.
		 */
		if (own && own->records.fd >= 0 && log->views[0])
			dbf_intern(source, &live->known, 0, own->dir);
	}
}

static void scan_module(struct dbf_source *source)
{
	struct live *live = source->private;
	DIR *dir = opendir(live->module_dir.text);
	const struct dirent *item;

	live->scan_failed = !dir;
	if (!dir && !source->following)
		dbf_error_access(source->error, errno, live->module_dir.text);
	if (!dir)
		return;
	index_logs(source);
	/* A log moves once, so it cannot slip past two looks. */
	for (int looks = source->following ? 1 : 2; looks--; rewinddir(dir))
		while ((item = readdir(dir)))
			if (!dbf_is_dots(item->d_name))
				scan_item(source, item->d_name);
	closedir(dir);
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

void dbf_live_scan(struct dbf_source *source)
{
	struct live *live = source->private;
	const char *native = live->native_dir.text;
	struct dbf_error cause;

	if (!dbf_keys_read(&live->keys, live->module_dir.text, ".status",
			   &cause)) {
		take_status(source);
		scan_module(source);
	} else if (cause.errnum == ENOENT || source->following) {
		live->scan_failed = cause.errnum != ENOENT;
	} else {
		*source->error = cause;
	}
	if (source->forgetful && !live->scan_failed)
		forget_gone_logs(source);
	/* On s390 the module has a root of its own, beside the native one. */
	if (strcmp(live->views_dir.text, native) != 0 && !source->error->code &&
	    !access(native, F_OK))
		dbf_tree_scan(source, native, NULL);
}
