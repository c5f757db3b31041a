// SPDX-License-Identifier: GPL-2.0-or-later
/* Writing logs out again as the files of s390dbf. */
#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/model/fields.h"
#include "lib/model/render.h"
#include "lib/text/tree.h"

/* Leaves room for a suffix within NAME_MAX. */
#define FILE_NAME_MAX 200

static void copy_view(struct dbf_source *source, const struct dbf_view *view,
		      FILE *out)
{
	struct dbf_error cause;
	struct dbf_input *in = dbf_view_open(view, &cause);
	char chunk[8192];
	ssize_t got = -1;

	while (in && !ferror(out) &&
	       (got = dbf_input_read(in, chunk, sizeof(chunk), &cause)) > 0)
		fwrite(chunk, 1, (size_t)got, out);
	if (got < 0 && !ferror(out))
		dbf_damage(source, "%s", cause.text);
	dbf_input_close(in);
}

static void render_view(const struct dbf_log *log, enum dbf_rendering rendering,
			FILE *out)
{
	struct dbf_log_state *state = dbf_log_state(log);
	struct dbf_buf lines = { 0 }, scratch = { 0 };
	struct dbf_decoder decoder = { 0 };
	struct dbf_record record;

	dbf_for_each_entry(entry, &state->store) {
		dbf_log_unpack(log, entry, &record);
		lines.size = 0;
		if (ferror(out) ||
		    !dbf_allocated(state->source,
				   dbf_decode(&decoder, &record) &&
					   dbf_apply_view(&record, rendering,
							  &scratch)))
			break;
		dbf_add_view_lines(&lines, &record);
		if (dbf_allocated(state->source, !lines.failed) && lines.size)
			fwrite(lines.data, 1, lines.size, out);
	}
	dbf_buf_free(&lines);
	dbf_buf_free(&scratch);
	dbf_decoder_free(&decoder);
}

int dbf_write_view(struct dbf_source *source, const struct dbf_log *log,
		   const char *view, FILE *out, struct dbf_error *err)
{
	const struct dbf_view *text = dbf_text_view(log, view);

	if (text)
		copy_view(dbf_log_state(log)->source, text, out);
	else if (dbf_rendering_of(view) == DBF_RENDER_CUSTOM)
		dbf_fail_view(log, view);
	else if (!dbf_load_log(source, log, source->error))
		render_view(log, dbf_rendering_of(view), out);
	if (ferror(out))
		dbf_fail_errno(source->error, errno, "cannot write the output");
	return dbf_take_error(source, err);
}

/*
 * Make a new file or directory @name in @dir, as one component that leads nowhere
 * else. Names may repeat, or become equal when made safe: later ones get "~2" and
 * so on. Logs hold kernel addresses and device data, so all is for the owner alone.
 * Returns a file's descriptor, 0 for a directory, or -1.
 */
static int create(struct dbf_path *path, const char *dir, const char *name,
		  const char *suffix, bool directory, struct dbf_error *err)
{
	bool is_special = !*name || dbf_is_dots(name);
	char safe[NAME_MAX + 1];
	int size = snprintf(safe, sizeof(safe), "%s%.*s%.8s",
			    is_special ? "!" : "", FILE_NAME_MAX, name, suffix),
	    fd;

	for (char *at = safe; *at; at++)
		if (*at == '/' || (unsigned char)*at < ' ')
			*at = '!';
	for (unsigned int copy = 2;; copy++) {
		dbf_join(path, dir, safe);
		fd = directory ? mkdir(path->text, 0700) :
				 open(path->text,
				      O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
				      0600);
		if (fd >= 0)
			return fd;
		if (errno != EEXIST)
			return dbf_fail_errno(err, errno, "cannot create %s",
					      path->text);
		snprintf(safe + size, sizeof(safe) - (size_t)size, "~%u", copy);
	}
}

/* The control @name if it has a @value, which is -1 for off; else that view. */
static int write_file(const char *dir, const struct dbf_log *log,
		      const char *name, int value, struct dbf_error *err)
{
	struct dbf_path path;
	int fd = create(&path, dir, name, "", false, err), ret = 0;
	FILE *out;

	if (fd < 0)
		return -1;
	out = fdopen(fd, "w");
	if (!out) {
		close(fd);
		return dbf_fail_memory(err);
	}
	if (value == DBF_UNKNOWN)
		ret = dbf_write_view(dbf_log_state(log)->source, log, name, out,
				     err);
	else
		fprintf(out, value < 0 ? "-\n" : "%d\n", value);
	if (ferror(out) | fclose(out))
		return dbf_fail_errno(err, errno, "cannot write %s", path.text);
	return ret;
}

static int extract_log(struct dbf_source *source, const char *top,
		       const struct dbf_log *log, struct dbf_error *err)
{
	struct dbf_path dir;
	bool has_entries;

	/* Loading may show which views a log has, and that it is text. */
	if ((!dbf_log_is_text(log) && dbf_load_log(source, log, err)) ||
	    create(&dir, top, log->name, log->closed ? "~closed" : "", true,
		   err) ||
	    (log->level != DBF_UNKNOWN &&
	     write_file(dir.text, log, "level", log->level, err)) ||
	    (log->pages != DBF_UNKNOWN &&
	     write_file(dir.text, log, "pages", log->pages, err)))
		return -1;
	has_entries = dbf_log_is_text(log);
	for (const char *const *view = log->views; *view; view++) {
		bool builtin = dbf_view_is_rendered(log, *view);

		if ((builtin || dbf_text_view(log, *view)) &&
		    write_file(dir.text, log, *view, DBF_UNKNOWN, err))
			return -1;
		has_entries |= builtin;
	}
	return has_entries ? 0 :
			     write_file(dir.text, log, DBF_HEX_ASCII,
					DBF_UNKNOWN, err);
}

static bool is_empty(DIR *dir)
{
	const struct dirent *item;

	while ((item = readdir(dir)) && dbf_is_dots(item->d_name))
		;
	closedir(dir);
	return !item;
}

int dbf_extract(struct dbf_source *source, const char *dir,
		struct dbf_error *err)
{
	DIR *listing = !mkdir(dir, 0700) || errno == EEXIST ? opendir(dir) :
							      NULL;
	const struct dbf_log *log;

	if (!listing)
		return dbf_fail_errno(err, errno, "cannot create %s", dir);
	if (!is_empty(listing))
		return dbf_fail(
			err,
			"%s: the directory is not empty (name a new or empty one)",
			dir);
	for (size_t i = 0; (log = dbf_log_at(source, i)); i++)
		if (extract_log(source, dir, log, err))
			return -1;
	return 0;
}
