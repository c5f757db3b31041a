// SPDX-License-Identifier: GPL-2.0-or-later
/* Writing logs out again as the files of s390dbf. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/model/fields.h"
#include "lib/model/render.h"
#include "lib/model/source.h"

#define WRITE_CHUNK 65536
/* Leaves room for a suffix within NAME_MAX. */
#define FILE_NAME_MAX 200

static int write_bytes(const void *data, size_t size, FILE *out,
		       const char *target, struct dbf_error *err)
{
	if (size && fwrite(data, 1, size, out) != size)
		return dbf_fail_errno(err, errno, "cannot write %s", target);
	return 0;
}

static int copy_view(const struct dbf_log *log, const struct dbf_view *view,
		     FILE *out, const char *target, struct dbf_error *err)
{
	struct dbf_error cause;
	struct dbf_input *in = dbf_view_open(view, &cause);
	char chunk[8192];
	ssize_t got = -1;
	int ret = 0;

	while (in && !ret &&
	       (got = dbf_input_read(in, chunk, sizeof(chunk), &cause)) > 0)
		ret = write_bytes(chunk, (size_t)got, out, target, err);
	if (got < 0)
		dbf_damage(dbf_log_state(log)->source, "%s", cause.text);
	dbf_input_close(in);
	return ret;
}

static int render_view(const struct dbf_log *log, enum dbf_rendering rendering,
		       FILE *out, const char *target, struct dbf_error *err)
{
	const struct dbf_store *store = &dbf_log_state(log)->store;
	const struct dbf_entry *entry = dbf_store_at(store, 0);
	struct dbf_buf lines = { 0 }, scratch = { 0 };
	struct dbf_decoder decoder = { 0 };
	int ret = 0;

	while (entry && !ret) {
		struct dbf_record record;

		dbf_log_unpack(log, entry, &record);
		if (rendering == DBF_RENDER_FIELDS &&
		    !dbf_decode(&decoder, &record))
			scratch.failed = true;
		else if (dbf_apply_view(&record, rendering, &scratch))
			dbf_add_view_lines(&lines, &record);
		entry = dbf_store_next(store, entry);
		if (lines.failed || scratch.failed) {
			ret = dbf_fail_memory(err);
		} else if (!entry || lines.size >= WRITE_CHUNK) {
			ret = write_bytes(lines.data, lines.size, out, target,
					  err);
			lines.size = 0;
		}
	}
	dbf_buf_free(&lines);
	dbf_buf_free(&scratch);
	dbf_decoder_free(&decoder);
	return ret;
}

static int write_view(const struct dbf_log *log, const char *view, FILE *out,
		      const char *target, struct dbf_error *err)
{
	const struct dbf_view *text = dbf_text_view(log, view);

	if (text)
		return copy_view(log, text, out, target, err);
	if (dbf_rendering_of(view) == DBF_RENDER_CUSTOM)
		return dbf_fail_view(log, view, err);
	if (dbf_load_log(dbf_log_state(log)->source, log, err))
		return -1;
	return render_view(log, dbf_rendering_of(view), out, target, err);
}

int dbf_write_view(struct dbf_source *source, const struct dbf_log *log,
		   const char *view, FILE *out, struct dbf_error *err)
{
	(void)source;
	return write_view(log, view, out, "the output", err);
}

/* Add "/" and @name to @path, as one component that leads nowhere else. */
static void add_component(struct dbf_buf *path, const char *name)
{
	dbf_buf_add(path, "/", 1);
	if (!*name || !strcmp(name, ".") || !strcmp(name, ".."))
		dbf_buf_add(path, "!", 1);
	for (size_t i = 0; name[i] && i < FILE_NAME_MAX; i++) {
		bool safe = name[i] != '/' && (unsigned char)name[i] >= ' ';

		dbf_buf_add(path, safe ? &name[i] : "!", 1);
	}
}

/*
 * Make a new file or directory @name in @path, and add it to @path. Names may
 * repeat, or become equal when made safe: later ones get "~2" and so on. Logs
 * hold kernel addresses and device data, so all is for the owner alone.
 * Returns a file's descriptor, 0 for a directory, or -1.
 */
static int create(struct dbf_buf *path, const char *name, const char *suffix,
		  bool directory, struct dbf_error *err)
{
	size_t size;

	add_component(path, name);
	dbf_buf_printf(path, "%s", suffix);
	size = path->size;
	for (unsigned long copy = 2; !path->failed; copy++) {
		int fd = directory ?
				 mkdir(path->data, 0700) :
				 open(path->data,
				      O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
				      0600);

		if (fd >= 0)
			return fd;
		if (errno != EEXIST)
			return dbf_fail_errno(err, errno, "cannot create %s",
					      path->data);
		path->size = size;
		dbf_buf_printf(path, "~%lu", copy);
	}
	return dbf_fail_memory(err);
}

/* A file with @content, or without that the view @name. */
static int write_file(struct dbf_buf *path, const struct dbf_log *log,
		      const char *name, const char *content,
		      struct dbf_error *err)
{
	size_t size = path->size;
	int fd = create(path, name, "", false, err), ret;
	FILE *out;

	if (fd < 0)
		return -1;
	out = fdopen(fd, "w");
	if (!out) {
		close(fd);
		return dbf_fail_memory(err);
	}
	ret = content ? write_bytes(content, strlen(content), out, path->data,
				    err) :
			write_view(log, name, out, path->data, err);
	if (fclose(out) && !ret)
		ret = dbf_fail_errno(err, errno, "cannot write %s", path->data);
	path->size = size;
	return ret;
}

static int write_control(struct dbf_buf *path, const struct dbf_log *log,
			 const char *name, int value, struct dbf_error *err)
{
	char text[16] = "-\n";

	if (value == DBF_UNKNOWN)
		return 0;
	if (value >= 0)
		snprintf(text, sizeof(text), "%d\n", value);
	return write_file(path, log, name, text, err);
}

static int extract_log(struct dbf_buf *path, const struct dbf_log *log,
		       struct dbf_error *err)
{
	bool has_entries = dbf_log_is_text(log);

	if (create(path, log->name, log->closed ? "~closed" : "", true, err) ||
	    write_control(path, log, "level", log->level, err) ||
	    write_control(path, log, "pages", log->pages, err))
		return -1;
	for (const char *const *view = log->views; *view; view++) {
		bool builtin = dbf_view_is_rendered(log, *view);

		if ((builtin || dbf_text_view(log, *view)) &&
		    write_file(path, log, *view, NULL, err))
			return -1;
		has_entries |= builtin;
	}
	return has_entries ? 0 :
			     write_file(path, log, DBF_HEX_ASCII, NULL, err);
}

static int prepare_directory(const char *path, struct dbf_error *err)
{
	const struct dirent *item;
	bool empty = true;
	DIR *dir;

	if (!mkdir(path, 0700))
		return 0;
	dir = errno == EEXIST ? opendir(path) : NULL;
	if (!dir)
		return dbf_fail_errno(err, errno, "cannot create %s", path);
	while (empty && (item = readdir(dir)))
		empty = !strcmp(item->d_name, ".") ||
			!strcmp(item->d_name, "..");
	closedir(dir);
	if (!empty)
		return dbf_fail(
			err,
			"%s: the directory is not empty (name a new or empty one)",
			path);
	return 0;
}

int dbf_extract(struct dbf_source *source, const char *dir,
		struct dbf_error *err)
{
	struct dbf_buf path = { 0 };
	int ret = prepare_directory(dir, err);

	for (size_t i = 0; !ret && i < source->nr_logs; i++) {
		const struct dbf_log *log = source->logs[i];

		if (log->kernel)
			continue;
		path.size = 0;
		dbf_buf_printf(&path, "%s", dir);
		/* Loading may show which views a log has, and that it is text. */
		if (!dbf_log_is_text(log))
			ret = dbf_load_log(source, log, err);
		if (!ret)
			ret = extract_log(&path, log, err);
	}
	dbf_buf_free(&path);
	return ret;
}
