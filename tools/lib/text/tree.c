// SPDX-License-Identifier: GPL-2.0-or-later
/* The s390dbf tree, or a copy of it: a directory for each log. */
#include "lib/text/tree.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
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

/* The component of @path that ends at @end. */
static const char *component(const char *path, const char *end)
{
	while (end > path && end[-1] != '/')
		end--;
	return end;
}

static const char *base_name(const char *path)
{
	return component(path, path + strlen(path));
}

/* A file's name without the suffix that a compressor adds. */
static void plain_name(char name[NAME_MAX + 1], const char *path)
{
	static const char *const suffixes[] = { ".gz", ".bz2", ".xz", ".zst" };
	char *dot;

	snprintf(name, NAME_MAX + 1, "%s", base_name(path));
	dot = strrchr(name, '.');
	for (size_t i = 0; dot && dot > name && i < ARRAY_SIZE(suffixes); i++)
		if (!strcmp(dot, suffixes[i]))
			*dot = '\0';
}

bool dbf_tree_is_control(const char *path)
{
	char name[NAME_MAX + 1];

	plain_name(name, path);
	return !strcmp(name, "level") || !strcmp(name, "pages");
}

void dbf_tree_skip_link(struct dbf_source *source, const char *path)
{
	dbf_note(source, "%s: skipped, a symbolic link", path);
}

bool dbf_tree_marks_log(const char *path)
{
	const char *above = base_name(path);
	char name[NAME_MAX + 1];

	plain_name(name, path);
	if (dbf_view_is_builtin(name) || !strcmp(name, DBF_FIELDS))
		return true;
	for (int up = 0; up < 2; up++) {
		if (above == path)
			return false;
		above = component(path, above - 1);
	}
	return !strncmp(above, DBF_TREE_NAME "/", strlen(DBF_TREE_NAME "/"));
}

const char *dbf_unique_name(struct dbf_source *source, struct dbf_names *names,
			    const char *name, const char *place)
{
	long index = dbf_names_add(names, 0, name, strlen(name));
	struct dbf_buf unique = { 0 };

	if (index < 0)
		return NULL;
	if (!names->items[index].count++)
		return dbf_keep(source, name, SIZE_MAX);
	dbf_buf_printf(&unique, "%s~%zu", name,
		       (size_t)names->items[index].count);
	name = unique.failed ? NULL : dbf_keep(source, unique.data, SIZE_MAX);
	if (name)
		dbf_note(source, "%s: another log of this name, shown as %s",
			 place, name);
	dbf_buf_free(&unique);
	return name;
}

/* Several copies of the tree in one source have the same names. */
static struct dbf_log *add_log(struct dbf_source *source, struct dbf_tree *tree,
			       const char *dir, struct dbf_error *err)
{
	const char *name = base_name(dir);
	bool nameless = !strcmp(name, ".") || !strcmp(name, "..");
	char *real = nameless ? realpath(dir, NULL) : NULL;

	if (nameless)
		name = real ? base_name(real) : "log";
	name = dbf_unique_name(source, &tree->names, name, dir);
	free(real);
	if (name)
		return dbf_log_add(source, name, err);
	dbf_fail_memory(err);
	return NULL;
}

struct dbf_log *dbf_tree_log(struct dbf_source *source, struct dbf_tree *tree,
			     const char *dir, struct dbf_error *err)
{
	long index = dbf_names_add(&tree->dirs, 0, dir, strlen(dir));
	struct dbf_name *known;

	if (index < 0) {
		dbf_fail_memory(err);
		return NULL;
	}
	known = &tree->dirs.items[index];
	if (known->value)
		return known->value;
	known->value = add_log(source, tree, dir, err);
	if (known->value) {
		dbf_log_set_text(known->value);
		dbf_log_state(known->value)->dir = known->text;
	}
	return known->value;
}

/* An empty file is what tar makes of one in debugfs, and tells nothing. */
static int parse_control(struct dbf_lines *lines, int *value, bool is_level,
			 struct dbf_error *cause)
{
	int more = dbf_lines_next(lines, cause);
	uint64_t number;
	char *word;

	if (more <= 0)
		return more;
	word = lines->text + strspn(lines->text, " \t");
	word[strcspn(word, " \t")] = '\0';
	if (is_level && !strcmp(word, "-"))
		*value = -1;
	else if (dbf_parse_count(word, is_level ? 6 : INT32_MAX, &number))
		*value = (int)number;
	else
		return dbf_fail(cause, "%s: '%.20s' is not a %s",
				lines->in->name, word,
				is_level ? "level" : "number of pages");
	return 0;
}

static void read_control(struct dbf_log *log, const struct dbf_view *file,
			 bool is_level)
{
	struct dbf_source *source = dbf_log_state(log)->source;
	struct dbf_error cause;
	struct dbf_lines lines = { .in = dbf_view_open(file, &cause) };

	if ((!lines.in ||
	     parse_control(&lines, is_level ? &log->level : &log->pages,
			   is_level, &cause)) &&
	    cause.errnum != ENOENT && !source->following)
		dbf_damage(source, "%s", cause.text);
	dbf_lines_free(&lines);
	dbf_input_close(lines.in);
}

int dbf_tree_add_file(struct dbf_log *log, const char *path,
		      struct dbf_buf *text, struct dbf_error *err)
{
	char name[NAME_MAX + 1];
	struct dbf_view file = { .name = name, .path = path }, *view;

	plain_name(name, path);
	if (text)
		file.text = *text;
	if (dbf_tree_is_control(path)) {
		read_control(log, &file, *name == 'l');
		return 0;
	}
	/* The second is what macOS adds to archives. */
	if (!strcmp(name, "flush") || !strncmp(name, "._", 2))
		return 0;
	/* Beside a plain view, a compressed one may be an older copy. */
	view = dbf_log_view(log, name);
	if (view && view->path && strcmp(view->path, path) != 0)
		file.name = base_name(path);
	view = dbf_log_new_view(log, file.name, path, err);
	if (view && text) {
		dbf_buf_free(&view->text);
		view->text = *text;
		*text = (struct dbf_buf){ 0 };
	}
	return view ? 0 : -1;
}

struct walk {
	struct dbf_source *source;
	struct dbf_tree *tree;
	struct dbf_names queue; /* directories, each with its depth */
	struct dbf_buf path;
	off_t size; /* of what is at @path */
};

/* Sets @path to an item of @dir, and returns its mode or 0. */
static mode_t look_at(struct walk *walk, const char *dir, const char *name)
{
	struct stat st;

	walk->path.size = 0;
	dbf_buf_printf(&walk->path, "%s%s%s", dir,
		       dir[strlen(dir) - 1] == '/' ? "" : "/", name);
	if (walk->path.failed || lstat(walk->path.data, &st))
		return 0;
	walk->size = st.st_size;
	return st.st_mode;
}

static int add_files(struct walk *walk, const char *dir, struct dirent **items,
		     int count, struct dbf_error *err)
{
	struct dbf_log *log = dbf_tree_log(walk->source, walk->tree, dir, err);

	for (int i = 0; log && i < count; i++) {
		mode_t mode = look_at(walk, dir, items[i]->d_name);

		if (S_ISLNK(mode) && !walk->source->following)
			dbf_tree_skip_link(walk->source, walk->path.data);
		/* A view that only takes input has no read bits. */
		if (S_ISREG(mode) && (mode & 0666) != 0200 &&
		    dbf_tree_add_file(log, walk->path.data, NULL, err))
			return -1;
	}
	return log ? 0 : -1;
}

/*
 * Reading one of the kernel's own files may wait, or have effects. Most claim
 * to be empty; some in these three file systems do not.
 */
static int add_others(struct walk *walk, const char *dir, struct dirent **items,
		      int count, struct dbf_error *err)
{
	struct statfs fs;

	if (!walk->tree->others || statfs(dir, &fs) ||
	    fs.f_type == SYSFS_MAGIC || fs.f_type == PROC_SUPER_MAGIC ||
	    fs.f_type == DEBUGFS_MAGIC)
		return 0;
	for (int i = 0; i < count; i++)
		if (S_ISREG(look_at(walk, dir, items[i]->d_name)) &&
		    walk->size &&
		    dbf_names_add(walk->tree->others, 0, walk->path.data,
				  walk->path.size) < 0)
			return dbf_fail_memory(err);
	return 0;
}

static int take_items(struct walk *walk, const char *dir, uint64_t depth,
		      struct dirent **items, int count, struct dbf_error *err)
{
	int marks = 0, controls = 0;

	for (int i = 0; i < count; i++) {
		const char *name = items[i]->d_name;
		mode_t mode = look_at(walk, dir, name);

		if (walk->path.failed)
			return dbf_fail_memory(err);
		if (S_ISDIR(mode) && depth < DEPTH_LIMIT &&
		    dbf_names_add(&walk->queue, depth + 1, walk->path.data,
				  walk->path.size) < 0)
			return dbf_fail_memory(err);
		if (!S_ISREG(mode))
			continue;
		marks += dbf_tree_marks_log(walk->path.data);
		controls += dbf_tree_is_control(walk->path.data);
	}
	if (!marks && controls < 2)
		return add_others(walk, dir, items, count, err);
	return add_files(walk, dir, items, count, err);
}

static int is_item(const struct dirent *item)
{
	return strcmp(item->d_name, ".") != 0 &&
	       strcmp(item->d_name, "..") != 0;
}

static int visit(struct walk *walk, const char *dir, uint64_t depth,
		 struct dbf_error *err)
{
	struct dirent **items;
	int count = scandir(dir, &items, is_item, alphasort), ret;
	struct dbf_error cause;

	if (count < 0 && walk->source->following)
		return 0;
	if (count < 0 && !depth)
		return dbf_fail_access(err, errno, dir);
	if (count < 0) {
		dbf_error_access(&cause, errno, dir);
		if (cause.errnum != ENOENT)
			dbf_damage(walk->source, "%s", cause.text);
		return 0;
	}
	ret = take_items(walk, dir, depth, items, count, err);
	while (count--)
		free(items[count]);
	free(items);
	return ret;
}

int dbf_tree_scan(struct dbf_source *source, struct dbf_tree *tree,
		  const char *path, struct dbf_error *err)
{
	struct walk walk = { .source = source, .tree = tree };
	size_t size = strlen(path);
	int ret = 0;

	while (size > 1 && path[size - 1] == '/')
		size--;
	if (dbf_names_add(&walk.queue, 0, path, size) < 0)
		ret = dbf_fail_memory(err);
	for (size_t i = 0; !ret && i < walk.queue.count; i++)
		ret = visit(&walk, walk.queue.items[i].text,
			    walk.queue.items[i].number, err);
	dbf_names_free(&walk.queue);
	dbf_buf_free(&walk.path);
	return ret;
}

void dbf_tree_free(struct dbf_tree *tree)
{
	dbf_names_free(&tree->dirs);
	dbf_names_free(&tree->names);
}
