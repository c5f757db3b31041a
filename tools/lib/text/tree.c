// SPDX-License-Identifier: GPL-2.0-or-later
#include "lib/text/tree.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "lib/text/views.h"
#include "util/lines.h"
#include "util/times.h"

/* Ends the walk where a directory is mounted inside itself. */
#define DEPTH_LIMIT 64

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

bool dbf_tree_marks_log(const char *path)
{
	const char *name = base_name(path), *above = name;

	if (dbf_view_is_builtin(name))
		return true;
	for (int up = 0; up < 2; up++) {
		if (above == path)
			return false;
		above = component(path, above - 1);
	}
	return !strncmp(above, DBF_TREE_NAME "/", strlen(DBF_TREE_NAME "/"));
}

/* Several copies of the tree in one source have the same names. */
static struct dbf_log *add_log(struct dbf_source *source, struct dbf_tree *tree,
			       const char *dir, struct dbf_error *err)
{
	const char *name = base_name(dir);
	bool nameless = !strcmp(name, ".") || !strcmp(name, "..");
	char *real = nameless ? realpath(dir, NULL) : NULL;
	struct dbf_buf unique = { 0 };
	struct dbf_log *log = NULL;
	long index;

	if (nameless)
		name = real ? base_name(real) : "log";
	dbf_buf_printf(&unique, "%s", name);
	index = dbf_names_add(&tree->names, 0, name, strlen(name));
	if (index >= 0 && tree->names.items[index].count++)
		dbf_buf_printf(&unique, "~%zu", tree->names.items[index].count);
	if (index < 0 || unique.failed)
		dbf_fail_memory(err);
	else
		log = dbf_log_add(source, unique.data, err);
	if (log && strcmp(log->name, name) != 0)
		dbf_note(source, "%s: another log of this name, shown as %s",
			 dir, log->name);
	dbf_buf_free(&unique);
	free(real);
	return log;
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
	struct dbf_view file = { .name = base_name(path), .path = path }, *view;

	if (text)
		file.text = *text;
	if (!strcmp(file.name, "level") || !strcmp(file.name, "pages")) {
		read_control(log, &file, *file.name == 'l');
		return 0;
	}
	/* The second is what macOS adds to archives. */
	if (!strcmp(file.name, "flush") || !strncmp(file.name, "._", 2))
		return 0;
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
	return st.st_mode;
}

static int add_files(struct walk *walk, const char *dir, struct dirent **items,
		     int count, struct dbf_error *err)
{
	struct dbf_log *log = dbf_tree_log(walk->source, walk->tree, dir, err);

	for (int i = 0; log && i < count; i++) {
		mode_t mode = look_at(walk, dir, items[i]->d_name);

		/* A link in somebody else's tree may point at any file. */
		if (S_ISLNK(mode) && !walk->source->following)
			dbf_note(walk->source, "%s: skipped, a symbolic link",
				 walk->path.data);
		/* A view that only takes input has no read bits. */
		if (S_ISREG(mode) && (mode & 0666) != 0200 &&
		    dbf_tree_add_file(log, walk->path.data, NULL, err))
			return -1;
	}
	return log ? 0 : -1;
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
		controls += !strcmp(name, "level") || !strcmp(name, "pages");
	}
	if (!marks && controls < 2)
		return 0;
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

static int tree_refresh(struct dbf_source *source, struct dbf_error *err)
{
	return dbf_tree_scan(source, source->private, source->info.name, err);
}

static void tree_close(struct dbf_source *source)
{
	if (source->private)
		dbf_tree_free(source->private);
	free(source->private);
}

static const struct dbf_source_type tree_source = {
	.kind = "tree",
	.load = dbf_load_views,
	.refresh = tree_refresh,
	.close = tree_close,
};

struct dbf_source *dbf_open_tree(const char *path,
				 const struct dbf_options *options,
				 struct dbf_error *err)
{
	struct dbf_source *source =
		dbf_source_new(path, &tree_source, options, err);
	int ret;

	if (!source)
		return NULL;
	source->private = calloc(1, sizeof(struct dbf_tree));
	ret = source->private ? tree_refresh(source, err) :
				dbf_fail_memory(err);
	if (!ret && !source->nr_logs)
		ret = dbf_fail(
			err,
			"%s: no logs in this directory (for a dump or an archive in it, name that file)",
			path);
	return dbf_source_finish(source, ret);
}
