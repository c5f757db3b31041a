// SPDX-License-Identifier: GPL-2.0-or-later
/* The s390dbf tree, or a copy of it: a directory for each log. */
#include "lib/text/tree.h"

#include <dirent.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/vfs.h>

#include "util/lines.h"
#include "util/times.h"

/* Ends the walk where a directory is mounted inside itself. */
#define DEPTH_LIMIT 64

/* As in <linux/magic.h>, which musl's compiler may not see. */
#define DEBUGFS_MAGIC 0x64626720
#define PROC_SUPER_MAGIC 0x9fa0
#define SYSFS_MAGIC 0x62656572

/* A file's name without the suffix that a compressor adds. */
static void plain_name(char name[NAME_MAX + 1], const char *path)
{
	static const char *const suffixes[] = { ".gz", ".bz2", ".xz", ".zst" };
	char *dot;

	snprintf(name, NAME_MAX + 1, "%s", dbf_base_name(path));
	dot = strrchr(name, '.');
	for (size_t i = 0; dot && dot > name && i < ARRAY_SIZE(suffixes); i++)
		if (!strcmp(dot, suffixes[i]))
			*dot = '\0';
}

static bool is_control(const char *name)
{
	return !strcmp(name, "level") || !strcmp(name, "pages");
}

void dbf_tree_skip_link(struct dbf_source *source, const char *path)
{
	dbf_note(source, "%s: skipped, a symbolic link", path);
}

unsigned int dbf_tree_signs(const char *path)
{
	const char *above = dbf_base_name(path);
	char name[NAME_MAX + 1];
	int up = 0;

	plain_name(name, path);
	for (; up < 2 && above > path; up++)
		above = dbf_word_before(path, above - 1, "/");
	if (dbf_view_is_standard(name) ||
	    (up == 2 && dbf_starts(above, DBF_TREE_NAME "/")))
		return DBF_LOG_SIGNS;
	return is_control(name);
}

const char *dbf_unique_name(struct dbf_source *source, const char *name,
			    const char *place)
{
	struct dbf_source *whole = source->merged ? source->merged : source;
	size_t count =
		(size_t)++dbf_intern(source, &whole->log_names, 0, name)->count;
	char unique[PATH_MAX];

	if (count > 1) {
		snprintf(unique, sizeof(unique), "%.4000s~%zu", name, count);
		dbf_note(source, "%s: another log of this name, shown as %s",
			 place, unique);
		name = unique;
	}
	return dbf_intern(source, &source->strings, 0, name)->text;
}

struct dbf_log *dbf_tree_log(struct dbf_source *source, const char *dir)
{
	struct dbf_name *known = dbf_intern(source, &source->dirs, 0, dir);
	const char *name = dbf_base_name(dir);
	char real[PATH_MAX];

	if (known->value)
		return known->value;
	if (dbf_is_dots(name))
		name = realpath(dir, real) ? dbf_base_name(real) : "log";
	/* Several copies of the tree in one source have the same names. */
	name = dbf_unique_name(source, name, dir);
	known->value = dbf_log_add(source, name);
	if (known->value) {
		dbf_log_set_text(known->value);
		dbf_log_state(known->value)->dir = known->text;
	}
	return known->value;
}

/* An empty file is what tar makes of one in debugfs, and tells nothing. */
static void read_control(struct dbf_log *log, const struct dbf_view *file)
{
	struct dbf_source *source = dbf_log_state(log)->source;
	bool is_level = !strcmp(file->name, "level");
	struct dbf_error cause = { 0 };
	struct dbf_lines lines = { .in = dbf_view_open(file, &cause) };
	char word[21] = "";
	uint64_t number;

	if (lines.in && dbf_lines_next(&lines, &cause) > 0) {
		sscanf(lines.text, "%20s", word);
		if (is_level && !strcmp(word, "-"))
			log->level = -1;
		else if (dbf_parse_count(word, is_level ? 6 : INT32_MAX,
					 &number))
			*(is_level ? &log->level : &log->pages) = (int)number;
		else
			dbf_fail(&cause, "%s: '%s' is not a %s", file->path,
				 word, is_level ? "level" : "number of pages");
	}
	if (cause.code && cause.errnum != ENOENT && !source->following)
		dbf_damage(source, "%s", cause.text);
	dbf_lines_free(&lines);
	dbf_input_close(lines.in);
}

void dbf_tree_add_file(struct dbf_log *log, const char *path,
		       struct dbf_buf *text)
{
	char name[NAME_MAX + 1];
	struct dbf_view file = { .name = name, .path = path }, *view;

	plain_name(name, path);
	if (text)
		file.text = *text;
	if (is_control(name))
		read_control(log, &file);
	/* The last is what macOS adds to archives. */
	if (is_control(name) || !strcmp(name, "flush") ||
	    dbf_starts(name, "._"))
		return;
	/* Beside a plain view, a compressed one may be an older copy. */
	view = dbf_log_view(log, name);
	if (view && view->path && strcmp(view->path, path) != 0)
		file.name = dbf_base_name(path);
	view = dbf_log_add_view(log, file.name, path);
	if (view && text) {
		dbf_buf_free(&view->text);
		view->text = *text;
		*text = (struct dbf_buf){ 0 };
	}
}

/*
 * Reading one of the kernel's own files may wait, or have effects. Most claim
 * to be empty; some in these three file systems do not.
 */
static bool is_ordinary(const char *path, const struct stat *st)
{
	struct statfs fs;

	return S_ISREG(st->st_mode) && st->st_size && !statfs(path, &fs) &&
	       fs.f_type != SYSFS_MAGIC && fs.f_type != PROC_SUPER_MAGIC &&
	       fs.f_type != DEBUGFS_MAGIC;
}

static int is_item(const struct dirent *item)
{
	return !dbf_is_dots(item->d_name);
}

static void visit(struct dbf_source *source, struct dbf_names *others,
		  const char *dir, int depth)
{
	struct dirent **items = NULL;
	int count = scandir(dir, &items, is_item, alphasort);
	struct dbf_log *log = NULL;
	unsigned int signs = 0;
	struct dbf_error cause;
	struct dbf_path path;
	struct stat st;

	if (count < 0 && !source->following && (!depth || errno != ENOENT)) {
		dbf_error_access(depth ? &cause : source->error, errno, dir);
		if (depth)
			dbf_damage(source, "%s", cause.text);
	}
	for (int i = 0; i < count; i++)
		if (!lstat(dbf_join(&path, dir, items[i]->d_name), &st) &&
		    S_ISREG(st.st_mode))
			signs += dbf_tree_signs(path.text);
	if (signs >= DBF_LOG_SIGNS)
		log = dbf_tree_log(source, dir);
	for (int i = 0; i < count; free(items[i++])) {
		if (lstat(dbf_join(&path, dir, items[i]->d_name), &st))
			continue;
		if (S_ISDIR(st.st_mode) && depth < DEPTH_LIMIT)
			visit(source, others, path.text, depth + 1);
		if (log && S_ISLNK(st.st_mode) && !source->following)
			dbf_tree_skip_link(source, path.text);
		/* A view that only takes input has no read bits. */
		if (log && S_ISREG(st.st_mode) && (st.st_mode & 0666) != 0200)
			dbf_tree_add_file(log, path.text, NULL);
		if (!log && others && is_ordinary(path.text, &st))
			dbf_intern(source, others, 0, path.text);
	}
	free(items);
}

void dbf_tree_scan(struct dbf_source *source, const char *path,
		   struct dbf_names *others)
{
	char dir[PATH_MAX];
	size_t size = strlen(path);

	while (size > 1 && path[size - 1] == '/')
		size--;
	snprintf(dir, sizeof(dir), "%.*s", (int)size, path);
	visit(source, others, dir, 0);
}
