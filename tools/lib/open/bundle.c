// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Bundles: directories and archives, which give the best source that lies in them.
 *
 * Each file in one is a further archive, a part of a log's directory, or a
 * candidate. The logs' directories make one tree, which goes before every
 * candidate.
 */
#include "lib/open/bundle.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "lib/open/archive.h"
#include "lib/open/candidates.h"
#include "lib/live/mounts.h"
#include "lib/open/kind.h"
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

struct bundle {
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

static int release_file(struct bundle *bundle, struct dbf_log *log,
			struct held_file *file, struct dbf_error *err)
{
	struct dbf_input *in;

	if (file->is_link) {
		if (log)
			dbf_tree_skip_link(bundle->source, file->path);
		return 0;
	}
	if (log)
		return dbf_tree_add_file(log, file->path, &file->text, err);
	in = dbf_input_from_memory(file->path, file->text.data, file->text.size,
				   err);
	return in ? dbf_candidates_add(&bundle->candidates, in, err) : -1;
}

/* After a failure (@ret), the files are only freed. */
static int leave_directory(struct bundle *bundle, int ret,
			   struct dbf_error *err)
{
	struct dbf_log *log = NULL;

	if (!ret && (bundle->marked || bundle->controls >= 2)) {
		log = dbf_tree_log(bundle->source, bundle->source->private,
				   bundle->dir.data, err);
		if (log)
			dbf_log_state(log)->dir = NULL;
		else
			ret = -1;
	}
	if (bundle->nr_files)
		qsort(bundle->files, bundle->nr_files, sizeof(*bundle->files),
		      compare_files);
	for (size_t i = 0; i < bundle->nr_files; i++) {
		struct held_file *file = &bundle->files[i];

		if (!ret)
			ret = release_file(bundle, log, file, err);
		bundle->kept -= file->text.size;
		dbf_buf_free(&file->text);
		free(file->path);
	}
	bundle->nr_files = 0;
	bundle->controls = 0;
	bundle->marked = false;
	return ret;
}

static int enter_directory(struct bundle *bundle, const char *path,
			   bool is_link, struct dbf_error *err)
{
	const struct dbf_tree *tree = bundle->source->private;
	size_t size = (size_t)(strrchr(path, '/') - path);
	struct dbf_buf *dir = &bundle->dir;

	if (!dir->data || dir->size != size ||
	    memcmp(dir->data, path, size) != 0) {
		if (leave_directory(bundle, 0, err))
			return -1;
		dir->size = 0;
		dbf_buf_add(dir, path, size);
		if (dir->failed)
			return dbf_fail_memory(err);
	}
	bundle->controls += !is_link && dbf_tree_is_control(path);
	bundle->marked |= (!is_link && dbf_tree_marks_log(path)) ||
			  dbf_names_find(&tree->dirs, 0, path, size) >= 0;
	return 0;
}

/* Stops in a line that is too long, which the parser will then refuse. */
static int read_text(struct bundle *bundle, struct dbf_input *in,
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
		bundle->kept += (size_t)got;
		if (bundle->kept > TEXT_LIMIT)
			return dbf_fail(
				err,
				"%s: the views in this archive pass the limit of 1 GiB (unpack it, and name the directory)",
				in->name);
		line = memchr(chunk, '\n', (size_t)got) ? 0 :
							  line + (size_t)got;
	} while (got && line <= DBF_LINE_LIMIT);
	if (in->damage)
		dbf_damage(bundle->source, "%s: cannot be read in full (%s)",
			   in->name, in->damage);
	return 0;
}

static int hold_file(struct bundle *bundle, struct dbf_input *in, bool is_link,
		     struct dbf_error *err)
{
	struct held_file file = { strdup(in->name), .is_link = is_link };

	if (!file.path || !dbf_append(bundle->files, bundle->nr_files,
				      bundle->files_room, file)) {
		free(file.path);
		return dbf_fail_memory(err);
	}
	return is_link ? 0 :
			 read_text(bundle, in,
				   &bundle->files[bundle->nr_files - 1].text,
				   err);
}

/* Of the large files in a support archive, few can be views. */
static bool may_be_view(const struct bundle *bundle, enum dbf_kind kind,
			const unsigned char *head, size_t size)
{
	return bundle->marked ||
	       (!dbf_has_magic(kind) &&
		(bundle->controls || size < DBF_INPUT_HEAD ||
		 (dbf_is_text(kind) && dbf_head_has_entry(head, size))));
}

/* Support archives are full of files that are no logs, readable or not. */
static int pass_over(struct bundle *bundle, const char *path,
		     const struct dbf_error *cause)
{
	static const char *const archives[] = { ".tar", ".tbz", ".tgz", ".txz",
						".zip" };
	bool matters = dbf_tree_marks_log(path);

	for (size_t i = 0; i < ARRAY_SIZE(archives); i++)
		matters = matters || strstr(strrchr(path, '/'), archives[i]);
	if (matters)
		dbf_damage(bundle->source, "%s", cause->text);
	else
		dbf_candidates_miss(&bundle->candidates, path, cause);
	return 0;
}

/* Whether @path is @dir or lies in it. */
static bool is_within(const char *path, const char *dir)
{
	size_t size = strlen(dir);

	return !strncmp(path, dir, size) && (!path[size] || path[size] == '/');
}

static int take_file(struct bundle *bundle, struct dbf_input *in, int depth,
		     struct dbf_error *err);

static int take_member(struct bundle *bundle, struct dbf_input *in,
		       bool is_link, int depth, struct dbf_error *err)
{
	bool wanted = !bundle->only || is_within(in->name, bundle->only) ||
		      is_within(bundle->only, in->name);
	struct dbf_error cause;
	char *path;
	int ret;

	if (!wanted || is_link) {
		ret = wanted && (enter_directory(bundle, in->name, true, err) ||
				 hold_file(bundle, in, true, err));
		dbf_input_close(in);
		return -ret;
	}
	path = strdup(in->name);
	if (!path) {
		dbf_input_close(in);
		return dbf_fail_memory(err);
	}
	in = dbf_input_decompress(in, &cause);
	ret = in ? take_file(bundle, in, depth, err) :
		   pass_over(bundle, path, &cause);
	free(path);
	return ret;
}

/* @depth counts the archives around @in. */
static int unpack(struct bundle *bundle, struct dbf_input *in, int depth,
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
		dbf_candidates_miss(&bundle->candidates, in->name, &cause);
		return 0;
	}
	do {
		ret = dbf_archive_next(archive, &member, &is_link, err);
		if (ret > 0 &&
		    take_member(bundle, member, is_link, depth + 1, err))
			ret = -1;
	} while (ret > 0);
	ret = leave_directory(bundle, ret, err);
	dbf_archive_close(archive, bundle->source);
	return ret;
}

/* Takes over @in. Outside archives, dbf_tree_scan() has taken the views. */
static int take_file(struct bundle *bundle, struct dbf_input *in, int depth,
		     struct dbf_error *err)
{
	const unsigned char *head;
	struct dbf_error cause;
	ssize_t size = dbf_input_peek(in, &head, &cause);
	int ret = 0;

	in->progress = bundle->source->options.progress;
	in->context = bundle->source->options.context;
	if (size < 0)
		dbf_candidates_miss(&bundle->candidates, in->name, &cause);
	else if (dbf_kind_of(in) == DBF_KIND_ARCHIVE)
		ret = unpack(bundle, in, depth, err);
	else if (bundle->only && !strcmp(in->name, bundle->only))
		return dbf_candidates_choose(&bundle->candidates, in, err);
	else if (depth && enter_directory(bundle, in->name, false, err))
		ret = -1;
	else if (depth &&
		 may_be_view(bundle, dbf_kind_of(in), head, (size_t)size))
		ret = hold_file(bundle, in, false, err);
	else
		return dbf_candidates_add(&bundle->candidates, in, err);
	dbf_input_close(in);
	return ret;
}

static int start(struct bundle *bundle, const char *name,
		 const struct dbf_source_type *type,
		 const struct dbf_options *options, struct dbf_error *err)
{
	bundle->source = dbf_source_new(name, type, options, err);
	if (!bundle->source)
		return -1;
	bundle->candidates.tree = bundle->source;
	bundle->source->private = calloc(1, sizeof(struct dbf_tree));
	return bundle->source->private ? 0 : dbf_fail_memory(err);
}

static struct dbf_source *finish(struct bundle *bundle, int ret,
				 struct dbf_error *err)
{
	struct dbf_source *best =
		ret ? NULL : dbf_candidates_best(&bundle->candidates, err);

	if (best != bundle->source)
		dbf_close(bundle->source);
	dbf_candidates_free(&bundle->candidates);
	dbf_buf_free(&bundle->dir);
	free(bundle->files);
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

static const struct dbf_source_type archive_source = {
	.kind = "archive",
	.load = dbf_load_views,
	.close = tree_close,
};

bool dbf_path_is_bundle(const char *path)
{
	struct stat st;

	if (!strcmp(path, "-"))
		return false;
	return stat(path, &st) ? errno == ENOTDIR : S_ISDIR(st.st_mode);
}

struct dbf_source *dbf_open_directory(const char *path,
				      const struct dbf_options *options,
				      struct dbf_error *err)
{
	struct dbf_names others = { 0 };
	struct bundle bundle = { 0 };
	int ret = start(&bundle, path, &directory_source, options, err);

	if (!ret) {
		struct dbf_tree *tree = bundle.source->private;

		bundle.source->info.running = dbf_is_in_debugfs(path);
		tree->others = &others;
		ret = tree_refresh(bundle.source, err);
		tree->others = NULL;
	}
	for (size_t i = 0; !ret && i < others.count; i++) {
		const char *file = others.items[i].text;
		struct dbf_error cause;
		struct dbf_input *in = dbf_input_open(file, &cause);

		ret = in ? take_file(&bundle, in, 0, err) :
			   pass_over(&bundle, file, &cause);
	}
	dbf_names_free(&others);
	return finish(&bundle, ret, err);
}

struct dbf_source *dbf_open_archive(struct dbf_input *in, const char *only,
				    const struct dbf_options *options,
				    struct dbf_error *err)
{
	struct bundle bundle = { .only = only };
	int ret = start(&bundle, only ? only : in->name, &archive_source,
			options, err);

	if (!ret)
		ret = unpack(&bundle, in, 0, err);
	dbf_input_close(in);
	return finish(&bundle, ret, err);
}
