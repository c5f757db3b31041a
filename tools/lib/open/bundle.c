// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Directories and archives, which give the best source that lies in them.
 *
 * Each file in one is a further archive, a part of a log's directory, or a
 * candidate. The logs' directories make one tree, which goes before every
 * candidate.
 */
#include "lib/open/bundle.h"

#include <stdlib.h>

#include "lib/open/archive.h"
#include "lib/open/candidates.h"
#include "lib/live/mounts.h"
#include "lib/open/open.h"
#include "lib/text/header.h"
#include "lib/text/tree.h"
#include "lib/text/views.h"
#include "util/lines.h"

/* The text of all views in archives is held in memory. */
#define TEXT_LIMIT ((size_t)1 << 30)

struct held_file {
	char *path;
	struct dbf_buf text;
	bool is_link;
};

struct container {
	struct dbf_source *source; /* the tree; its private is a dbf_tree */
	struct dbf_candidates candidates;
	const char *only;
	size_t kept;
	/* An archive's files of one directory, until it proves to be a log's. */
	struct dbf_buf dir;
	struct held_file *files;
	size_t nr_files, files_room;
	int controls;
	bool marked;
};

static int compare_files(const void *a, const void *b)
{
	return strcmp(((const struct held_file *)a)->path,
		      ((const struct held_file *)b)->path);
}

static int release_file(struct container *box, struct dbf_log *log,
			struct held_file *file, struct dbf_error *err)
{
	struct dbf_input *in;

	if (file->is_link) {
		if (log)
			dbf_tree_skip_link(box->source, file->path);
		return 0;
	}
	if (log)
		return dbf_tree_add_file(log, file->path, &file->text, err);
	in = dbf_input_from_memory(file->path, file->text.data, file->text.size,
				   err);
	return in ? dbf_candidates_add(&box->candidates, in, err) : -1;
}

/* After a failure (@ret), the files are only freed. */
static int leave_directory(struct container *box, int ret,
			   struct dbf_error *err)
{
	struct dbf_log *log = NULL;

	if (!ret && (box->marked || box->controls >= 2)) {
		log = dbf_tree_log(box->source, box->source->private,
				   box->dir.data, err);
		if (log)
			dbf_log_state(log)->dir = NULL;
		else
			ret = -1;
	}
	if (box->nr_files)
		qsort(box->files, box->nr_files, sizeof(*box->files),
		      compare_files);
	for (size_t i = 0; i < box->nr_files; i++) {
		struct held_file *file = &box->files[i];

		if (!ret)
			ret = release_file(box, log, file, err);
		box->kept -= file->text.size;
		dbf_buf_free(&file->text);
		free(file->path);
	}
	box->nr_files = 0;
	box->controls = 0;
	box->marked = false;
	return ret;
}

static int enter_directory(struct container *box, const char *path,
			   bool is_link, struct dbf_error *err)
{
	const struct dbf_tree *tree = box->source->private;
	size_t size = (size_t)(strrchr(path, '/') - path);
	struct dbf_buf *dir = &box->dir;

	if (!dir->data || dir->size != size ||
	    memcmp(dir->data, path, size) != 0) {
		if (leave_directory(box, 0, err))
			return -1;
		dir->size = 0;
		dbf_buf_add(dir, path, size);
		if (dir->failed)
			return dbf_fail_memory(err);
	}
	box->controls += !is_link && dbf_tree_is_control(path);
	box->marked |= (!is_link && dbf_tree_marks_log(path)) ||
		       dbf_names_find(&tree->dirs, 0, path, size) >= 0;
	return 0;
}

/* Stops in a line that is too long, which the parser will then refuse. */
static int read_text(struct container *box, struct dbf_input *in,
		     struct dbf_buf *text, struct dbf_error *err)
{
	size_t line = 0;
	char chunk[4096];
	ssize_t got;

	do {
		got = dbf_input_read(in, chunk, sizeof(chunk), err);
		if (got < 0)
			return -1;
		dbf_buf_add(text, chunk, (size_t)got);
		if (text->failed)
			return dbf_fail_memory(err);
		box->kept += (size_t)got;
		if (box->kept > TEXT_LIMIT)
			return dbf_fail(
				err,
				"%s: the views in this archive pass the limit of 1 GiB (unpack it, and name the directory)",
				in->name);
		line = memchr(chunk, '\n', (size_t)got) ? 0 :
							  line + (size_t)got;
	} while (got && line <= DBF_LINE_LIMIT);
	if (in->damage)
		dbf_damage(box->source, "%s: cannot be read in full (%s)",
			   in->name, in->damage);
	return 0;
}

static int hold_file(struct container *box, struct dbf_input *in, bool is_link,
		     struct dbf_error *err)
{
	struct held_file *file = dbf_array_grow(box->files, &box->files_room,
						box->nr_files, sizeof(*file));

	if (!file)
		return dbf_fail_memory(err);
	box->files = file;
	file += box->nr_files;
	*file = (struct held_file){ strdup(in->name), .is_link = is_link };
	if (!file->path)
		return dbf_fail_memory(err);
	box->nr_files++;
	return is_link ? 0 : read_text(box, in, &file->text, err);
}

/* Of the large files in a support archive, few can be views. */
static bool may_be_view(const struct container *box,
			const struct dbf_source_type *type,
			const unsigned char *head, size_t size)
{
	return box->marked ||
	       (!dbf_has_magic(type) &&
		(box->controls || size < DBF_INPUT_HEAD ||
		 (type == &dbf_text_source && dbf_head_has_entry(head, size))));
}

/* Support archives are full of files that are no logs, readable or not. */
static int pass_over(struct container *box, const char *path,
		     const struct dbf_error *cause)
{
	static const char *const archives[] = { ".tar", ".tbz", ".tgz", ".txz",
						".zip" };
	bool matters = dbf_tree_marks_log(path);

	for (size_t i = 0; i < ARRAY_SIZE(archives); i++)
		matters = matters || strstr(strrchr(path, '/'), archives[i]);
	if (matters)
		dbf_damage(box->source, "%s", cause->text);
	else
		dbf_candidates_miss(&box->candidates, path, cause);
	return 0;
}

/* Whether @path is @dir or lies in it. */
static bool is_within(const char *path, const char *dir)
{
	size_t size = strlen(dir);

	return !strncmp(path, dir, size) && (!path[size] || path[size] == '/');
}

static int take_file(struct container *box, struct dbf_input *in, int depth,
		     struct dbf_error *err);

static int take_member(struct container *box, struct dbf_input *in,
		       bool is_link, int depth, struct dbf_error *err)
{
	bool wanted = !box->only || is_within(in->name, box->only) ||
		      is_within(box->only, in->name);
	struct dbf_error cause;
	char *path;
	int ret;

	if (!wanted || is_link) {
		ret = wanted && (enter_directory(box, in->name, true, err) ||
				 hold_file(box, in, true, err));
		dbf_input_close(in);
		return -ret;
	}
	path = strdup(in->name);
	if (!path) {
		dbf_input_close(in);
		return dbf_fail_memory(err);
	}
	in = dbf_input_decompress(in, &cause);
	ret = in ? take_file(box, in, depth, err) :
		   pass_over(box, path, &cause);
	free(path);
	return ret;
}

/* @depth counts the archives around @in. */
static int unpack(struct container *box, struct dbf_input *in, int depth,
		  struct dbf_error *err)
{
	struct dbf_archive *archive;
	struct dbf_input *member;
	struct dbf_error cause;
	bool is_link;
	int ret;

	if (depth == DBF_NESTING_LIMIT)
		return dbf_fail(
			err,
			"%s: archives are nested deeper than the limit of %d (unpack the outer ones)",
			in->name, DBF_NESTING_LIMIT);
	archive = dbf_archive_open(in, &cause);
	if (!archive) {
		dbf_candidates_miss(&box->candidates, in->name, &cause);
		return 0;
	}
	do {
		ret = dbf_archive_next(archive, &member, &is_link, err);
		if (ret > 0 &&
		    take_member(box, member, is_link, depth + 1, err))
			ret = -1;
	} while (ret > 0);
	ret = leave_directory(box, ret, err);
	dbf_archive_close(archive, box->source);
	return ret;
}

/* Takes over @in. Outside archives, dbf_tree_scan() has taken the views. */
static int take_file(struct container *box, struct dbf_input *in, int depth,
		     struct dbf_error *err)
{
	const unsigned char *head;
	struct dbf_error cause;
	ssize_t size = dbf_input_peek(in, &head, &cause);
	const struct dbf_source_type *type = size < 0 ? NULL :
							dbf_recognise(in);
	int ret = 0;

	in->progress = box->source->options.progress;
	in->context = box->source->options.context;
	if (size < 0)
		dbf_candidates_miss(&box->candidates, in->name, &cause);
	else if (type == &dbf_archive_source)
		ret = unpack(box, in, depth, err);
	else if (box->only && !strcmp(in->name, box->only))
		return dbf_candidates_choose(&box->candidates, in, err);
	else if (depth && enter_directory(box, in->name, false, err))
		ret = -1;
	else if (depth && may_be_view(box, type, head, (size_t)size))
		ret = hold_file(box, in, false, err);
	else
		return dbf_candidates_add(&box->candidates, in, err);
	dbf_input_close(in);
	return ret;
}

static int start(struct container *box, const char *name,
		 const struct dbf_source_type *type,
		 const struct dbf_options *options, struct dbf_error *err)
{
	box->source = dbf_source_new(name, type, options, err);
	if (!box->source)
		return -1;
	box->candidates.tree = box->source;
	box->source->private = calloc(1, sizeof(struct dbf_tree));
	return box->source->private ? 0 : dbf_fail_memory(err);
}

static struct dbf_source *finish(struct container *box, int ret,
				 struct dbf_error *err)
{
	struct dbf_source *best =
		ret ? NULL : dbf_candidates_best(&box->candidates, err);

	if (best != box->source)
		dbf_close(box->source);
	dbf_candidates_free(&box->candidates);
	dbf_buf_free(&box->dir);
	free(box->files);
	return best ? dbf_source_finish(best, 0) : NULL;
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

static const struct dbf_source_type directory_source = {
	.kind = "tree",
	.load = dbf_load_views,
	.refresh = tree_refresh,
	.close = tree_close,
};

const struct dbf_source_type dbf_archive_source = {
	.kind = "archive",
	.probe = dbf_is_archive,
	.load = dbf_load_views,
	.close = tree_close,
};

struct dbf_source *dbf_open_directory(const char *path,
				      const struct dbf_options *options,
				      struct dbf_error *err)
{
	struct dbf_names others = { 0 };
	struct container box = { 0 };
	int ret = start(&box, path, &directory_source, options, err);

	if (!ret) {
		struct dbf_tree *tree = box.source->private;

		box.source->info.running = dbf_is_in_debugfs(path);
		tree->others = &others;
		ret = tree_refresh(box.source, err);
		tree->others = NULL;
	}
	for (size_t i = 0; !ret && i < others.count; i++) {
		const char *file = others.items[i].text;
		struct dbf_error cause;
		struct dbf_input *in = dbf_input_open(file, &cause);

		ret = in ? take_file(&box, in, 0, err) :
			   pass_over(&box, file, &cause);
	}
	dbf_names_free(&others);
	return finish(&box, ret, err);
}

struct dbf_source *dbf_open_archive(struct dbf_input *in, const char *only,
				    const struct dbf_options *options,
				    struct dbf_error *err)
{
	struct container box = { .only = only };
	int ret = start(&box, only ? only : in->name, &dbf_archive_source,
			options, err);

	if (!ret)
		ret = unpack(&box, in, 0, err);
	dbf_input_close(in);
	return finish(&box, ret, err);
}
