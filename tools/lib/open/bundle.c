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
#include "lib/live/live.h"
#include "lib/open/kind.h"
#include "lib/text/header.h"
#include "lib/text/tree.h"

/* The text of all views in archives is held in memory. */
#define TEXT_LIMIT ((size_t)1 << 30)

struct held_file {
	char *path;
	struct dbf_buf text;
	bool is_link;
};

struct bundle {
	struct dbf_source *source; /* the tree */
	struct dbf_candidates candidates;
	const char *only;
	int depth; /* how many archives lie around the current file */
	size_t kept;
	struct dbf_names dirs; /* of archives; each counts its signs of a log */
	/* The files of one of those, until it proves to be a log's. */
	const char *dir;
	struct held_file *files;
	size_t nr_files;
};

static int compare_files(const void *a, const void *b)
{
	return strcmp(((const struct held_file *)a)->path,
		      ((const struct held_file *)b)->path);
}

static void release_files(struct bundle *bundle)
{
	struct dbf_source *source = bundle->source;
	struct dbf_log *log = NULL;
	struct dbf_input *in;

	if (!bundle->nr_files)
		return;
	if (dbf_intern(source, &bundle->dirs, 0, bundle->dir)->count >=
	    DBF_LOG_SIGNS)
		log = dbf_tree_log(source, bundle->dir);
	if (log)
		dbf_log_state(log)->dir = NULL;
	qsort(bundle->files, bundle->nr_files, sizeof(*bundle->files),
	      compare_files);
	for (size_t i = 0; i < bundle->nr_files; i++) {
		struct held_file *file = &bundle->files[i];

		if (log && file->is_link)
			dbf_tree_skip_link(source, file->path);
		else if (log)
			dbf_tree_add_file(log, file->path, &file->text);
		else if (!file->is_link && !source->error->code &&
			 (in = dbf_input_from_memory(
				  file->path, file->text.data, file->text.size,
				  source->error)))
			dbf_candidates_add(&bundle->candidates, in);
		bundle->kept -= file->text.size;
		dbf_buf_free(&file->text);
		free(file->path);
	}
	bundle->nr_files = 0;
}

/* Go to the directory of @path, add @signs to it, and return how many it has. */
static uint64_t enter_directory(struct bundle *bundle, char *path,
				unsigned int signs)
{
	char *slash = strrchr(path, '/');
	struct dbf_name *dir;

	*slash = '\0';
	if (bundle->dir && strcmp(bundle->dir, path) != 0)
		release_files(bundle);
	dir = dbf_intern(bundle->source, &bundle->dirs, 0, path);
	*slash = '/';
	bundle->dir = dir->text;
	dir->count += signs;
	return dir->count;
}

/* Without @in, it is a link. */
static void hold_file(struct bundle *bundle, const char *path,
		      struct dbf_input *in)
{
	struct held_file file = { strdup(path), .is_link = !in };
	struct dbf_source *source = bundle->source;
	size_t room = TEXT_LIMIT - bundle->kept;

	if (in)
		dbf_input_slurp(in, &file.text, room, source->error);
	if (file.text.size > room)
		dbf_fail(
			source->error,
			"%s: the views in this archive pass the limit of 1 GiB (unpack it, and name the directory)",
			path);
	if (in && in->damage)
		dbf_damage(source, "%s: cannot be read in full (%s)", path,
			   in->damage);
	bundle->kept += file.text.size;
	if (dbf_allocated(source,
			  file.path && dbf_append(bundle->files,
						  bundle->nr_files, file)))
		return;
	dbf_buf_free(&file.text);
	free(file.path);
}

/* Of the large files in a support archive, few can be views. */
static bool may_be_view(struct bundle *bundle, struct dbf_input *in)
{
	uint64_t signs =
		enter_directory(bundle, in->name, dbf_tree_signs(in->name));
	enum dbf_kind kind = dbf_kind_of(in);

	return signs >= DBF_LOG_SIGNS ||
	       (!dbf_has_magic(kind) &&
		(signs || in->head_size < DBF_INPUT_HEAD ||
		 (dbf_is_text(kind) &&
		  dbf_head_has_entry(in->head, in->head_size))));
}

/* Support archives are full of files that are no logs, readable or not. */
static void pass_over(struct bundle *bundle, const char *path,
		      const struct dbf_error *cause)
{
	static const char *const archives[] = { ".tar", ".tbz", ".tgz", ".txz",
						".zip" };
	bool matters = dbf_tree_signs(path) >= DBF_LOG_SIGNS;

	for (size_t i = 0; i < ARRAY_SIZE(archives); i++)
		matters = matters || strstr(strrchr(path, '/'), archives[i]);
	if (matters)
		dbf_damage(bundle->source, "%s", cause->text);
	else
		dbf_candidates_miss(&bundle->candidates, path, cause);
}

/* Whether @path is @dir or lies in it. */
static bool is_within(const char *path, const char *dir)
{
	size_t size = strlen(dir);

	return !strncmp(path, dir, size) && (!path[size] || path[size] == '/');
}

static void take_file(struct bundle *bundle, struct dbf_input *in);

static void take_member(void *context, char *path, struct dbf_input *in)
{
	struct bundle *bundle = context;
	struct dbf_error cause;

	if (bundle->only && !is_within(path, bundle->only) &&
	    !is_within(bundle->only, path)) {
		dbf_input_close(in);
	} else if (!in) {
		enter_directory(bundle, path, 0);
		hold_file(bundle, path, NULL);
	} else if ((in = dbf_input_decompress(in, &cause))) {
		take_file(bundle, in);
	} else {
		pass_over(bundle, path, &cause);
	}
}

static void unpack(struct bundle *bundle, struct dbf_input *in)
{
	struct dbf_error cause;

	if (++bundle->depth > DBF_NESTING_LIMIT)
		dbf_fail(
			bundle->source->error,
			"%s: archives are nested deeper than the limit of %d (unpack the outer ones)",
			in->name, DBF_NESTING_LIMIT);
	else if (dbf_archive_walk(bundle->source, in, take_member, bundle,
				  &cause))
		dbf_candidates_miss(&bundle->candidates, in->name, &cause);
	release_files(bundle);
	bundle->depth--;
}

/* Takes over @in. Outside archives, dbf_tree_scan() has taken the views. */
static void take_file(struct bundle *bundle, struct dbf_input *in)
{
	in->progress = bundle->source->options.progress;
	in->context = bundle->source->options.context;
	if (dbf_kind_of(in) == DBF_KIND_ARCHIVE) {
		unpack(bundle, in);
	} else if (bundle->only && !strcmp(in->name, bundle->only)) {
		dbf_candidates_choose(&bundle->candidates, in);
		return;
	} else if (bundle->depth && may_be_view(bundle, in)) {
		hold_file(bundle, in->name, in);
	} else {
		dbf_candidates_add(&bundle->candidates, in);
		return;
	}
	dbf_input_close(in);
}

static void tree_refresh(struct dbf_source *source)
{
	dbf_tree_scan(source, source->info.name, NULL);
}

static const struct dbf_source_type directory_source = {
	.kind = "tree",
	.load = dbf_load_views,
	.refresh = tree_refresh,
};

static const struct dbf_source_type archive_source = {
	.kind = "archive",
	.load = dbf_load_views,
};

bool dbf_path_is_bundle(const char *path)
{
	struct stat st;

	if (!strcmp(path, "-"))
		return false;
	return stat(path, &st) ? errno == ENOTDIR : S_ISDIR(st.st_mode);
}

static void take_directory(struct bundle *bundle, const char *path)
{
	struct dbf_source *source = bundle->source;
	struct dbf_names others = { 0 };
	struct dbf_error cause;

	source->info.running = dbf_is_in_debugfs(path);
	dbf_tree_scan(source, path, &others);
	for (size_t i = 0; !source->error->code && i < others.count; i++) {
		struct dbf_input *in =
			dbf_input_open(others.items[i].text, &cause);

		if (in)
			take_file(bundle, in);
		else
			pass_over(bundle, others.items[i].text, &cause);
	}
	dbf_names_free(&others);
}

struct dbf_source *dbf_open_bundle(const char *path, struct dbf_input *archive,
				   const struct dbf_options *options,
				   struct dbf_error *err)
{
	struct dbf_source *best,
		*tree = dbf_source_new(path ? path : archive->name,
				       archive ? &archive_source :
						 &directory_source,
				       options, err);
	struct bundle bundle = {
		.source = tree,
		.candidates.tree = tree,
		.only = archive ? path : NULL,
	};

	if (tree && archive)
		unpack(&bundle, archive);
	else if (tree)
		take_directory(&bundle, path);
	dbf_input_close(archive);
	if (!tree)
		return NULL;
	best = dbf_candidates_best(&bundle.candidates, err);
	if (best != tree)
		dbf_close(tree);
	dbf_names_free(&bundle.dirs);
	free(bundle.files);
	return best ? dbf_source_finish(best, err) : NULL;
}
