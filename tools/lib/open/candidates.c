// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Choosing among the sources that lie in one directory or archive.
 *
 * A dump or saved file is known by its first bytes. Text and raw memory are
 * not: such a file is opened on trial, and is a candidate if it has logs. Every
 * candidate but the best is named, and so is every file that could not be read.
 */
#include "lib/open/candidates.h"

#include "lib/open/kind.h"

#define NAMES_SHOWN 6

/* pstore's parts go before other text, such as systemd's copy of them. */
enum rank {
	RANK_NONE,
	RANK_TEXT,
	RANK_PSTORE,
	RANK_RAW,
	RANK_MAGIC,
	RANK_TREE,
};

static void add_name(struct dbf_candidates *all, enum rank rank,
		     const char *name)
{
	if (rank > all->rank)
		all->rank = rank;
	dbf_intern(all->tree, &all->names, rank, name);
}

void dbf_candidates_miss(struct dbf_candidates *all, const char *path,
			 const struct dbf_error *cause)
{
	struct dbf_error named = *cause;

	if (!strstr(cause->text, path))
		dbf_fail(&named, "%s: %s", path, cause->text);
	dbf_intern(all->tree, &all->missed, (uint64_t)cause->code, named.text);
}

static void hold_note(void *context, enum dbf_note_kind kind, const char *text)
{
	dbf_names_add(context, kind, text, strlen(text));
}

/* Open @in, or else pstore's parts, with the notes held back. The best stays open. */
static void try_open(struct dbf_candidates *all, enum rank rank,
		     struct dbf_input *in)
{
	struct dbf_options options = all->tree->options;
	struct dbf_names notes = { 0 };
	struct dbf_source *source;
	struct dbf_error cause;
	char name[PATH_MAX];

	options.note = hold_note;
	options.progress = NULL;
	options.context = &notes;
	snprintf(name, sizeof(name), "%s",
		 (in ? in : all->pstore.inputs[0])->name);
	/* Several parts go by the name of their directory. */
	if (!in && all->pstore.count > 1 && strrchr(name, '/'))
		*strrchr(name, '/') = '\0';
	source = in ? dbf_open_input(in, &options, &cause) :
		      dbf_pieces_open(&all->pstore, all->tree->info.name,
				      &options, &cause);
	if (source && rank > all->rank) {
		dbf_close(all->opened);
		dbf_names_free(&all->notes);
		all->opened = source;
		all->notes = notes;
	} else {
		dbf_close(source);
		dbf_names_free(&notes);
	}
	if (source)
		add_name(all, rank, name);
	else if (cause.errnum != ENODATA || cause.code == DBF_ERR_DAMAGED)
		dbf_candidates_miss(all, name, &cause);
	else if (rank == RANK_RAW)
		dbf_intern(all->tree, &all->strange, 0, name);
}

void dbf_candidates_choose(struct dbf_candidates *all, struct dbf_input *in)
{
	bool is_first = all->rank < RANK_MAGIC;
	bool is_piece = dbf_pieces_continue(&all->pieces, in);

	if (!is_piece)
		add_name(all, RANK_MAGIC, in->name);
	if (!all->tree->nr_logs && (is_first || is_piece))
		dbf_pieces_add(all->tree, &all->pieces, in);
	else
		dbf_input_close(in);
}

void dbf_candidates_add(struct dbf_candidates *all, struct dbf_input *in)
{
	enum dbf_kind kind = dbf_kind_of(in);

	if (dbf_has_magic(kind)) {
		dbf_candidates_choose(all, in);
	} else if (kind == DBF_KIND_PSTORE) {
		dbf_pieces_add(all->tree, &all->pstore, in);
	} else if (kind == DBF_KIND_TEXT) {
		try_open(all, RANK_TEXT, in);
	} else if (in->damage ||
		   (kind == DBF_KIND_RAW && in->head_size == DBF_INPUT_HEAD)) {
		try_open(all, RANK_RAW, in);
	} else {
		if (in->head_size)
			dbf_intern(all->tree, &all->strange, 0, in->name);
		dbf_input_close(in);
	}
}

/* The names of the best candidates, or of the others; returns their number. */
static size_t list_names(const struct dbf_candidates *all, bool best,
			 struct dbf_buf *list)
{
	size_t count = 0;

	for (size_t i = 0; i < all->names.count; i++)
		if ((all->names.items[i].number == all->rank) == best &&
		    count++ < NAMES_SHOWN)
			dbf_buf_printf(list, "%s%s", count > 1 ? ", " : "",
				       all->names.items[i].text);
	if (count > NAMES_SHOWN)
		dbf_buf_printf(list, " and %zu more", count - NAMES_SHOWN);
	dbf_allocated(all->tree, !list->failed);
	return count;
}

static struct dbf_source *take_opened(struct dbf_candidates *all)
{
	const struct dbf_options *options = &all->tree->options;
	struct dbf_source *source = all->opened;

	all->opened = NULL;
	source->options = *options;
	for (size_t i = 0; options->note && i < all->notes.count; i++)
		options->note(options->context,
			      (enum dbf_note_kind)all->notes.items[i].number,
			      all->notes.items[i].text);
	return source;
}

/* Unless a tree or dump was found, any of them may be what the user wants. */
static void report_missed(const struct dbf_candidates *all, size_t first)
{
	enum dbf_note_kind kind = all->rank < RANK_MAGIC ? DBF_NOTE_DAMAGE :
							   DBF_NOTE_INFO;

	for (size_t i = first; i < all->missed.count && i < NAMES_SHOWN; i++)
		dbf_report(all->tree, kind, "%s", all->missed.items[i].text);
	if (all->missed.count > NAMES_SHOWN)
		dbf_report(all->tree, kind, "%zu more files could not be read",
			   all->missed.count - NAMES_SHOWN);
}

static void fail_empty(const struct dbf_candidates *all, struct dbf_error *err)
{
	const struct dbf_info *info = &all->tree->info;
	int code = info->damaged ? DBF_ERR_DAMAGED : DBF_ERR_FAILED;
	const char *kind = all->tree->type->refresh ? "directory" : "archive";

	if (all->missed.count)
		dbf_fail_as(err, (int)all->missed.items[0].number, "%s",
			    all->missed.items[0].text);
	else if (all->strange.count)
		dbf_fail_as(
			err, code,
			"%s: found no logs in this %s, but did not understand %zu of its files, such as %s (decode or decrypt what may hold some)",
			info->name, kind, all->strange.count,
			all->strange.items[0].text);
	else
		dbf_fail_as(
			err, code,
			"%s: no logs in this %s: no s390dbf tree, dump, saved file or text with entries",
			info->name, kind);
}

static struct dbf_source *open_best(struct dbf_candidates *all, size_t count,
				    const char *names, struct dbf_error *err)
{
	const char *name = all->tree->info.name;

	if (all->rank == RANK_TREE)
		return all->tree;
	if (count == 1 && all->rank < RANK_MAGIC)
		return take_opened(all);
	if (count == 1)
		return dbf_pieces_open(&all->pieces, name, &all->tree->options,
				       err);
	if (count)
		dbf_fail(
			err,
			"%s holds %zu sources: %s (%sname one with --from, or several to merge them%s)",
			name, count, names,
			strcmp(name, "standard input") ?
				"" :
				"save the archive, then ",
			all->rank == RANK_MAGIC && all->tree->type->refresh ?
				"; `dbf incidents DIR` lists them" :
				"");
	else
		fail_empty(all, err);
	return NULL;
}

struct dbf_source *dbf_candidates_best(struct dbf_candidates *all,
				       struct dbf_error *err)
{
	struct dbf_buf names = { 0 }, others = { 0 };
	struct dbf_source *best = NULL;
	size_t count;

	if (all->tree->nr_logs)
		add_name(all, RANK_TREE, "its s390dbf tree");
	if (all->pstore.count)
		try_open(all, RANK_PSTORE, NULL);
	count = list_names(all, true, &names);
	list_names(all, false, &others);
	if (!dbf_take_error(all->tree, err)) {
		best = open_best(all, count, names.data, err);
		/* With no candidate, the first has become the error. */
		report_missed(all, !count);
		if (others.size && count == 1)
			dbf_note(
				all->tree,
				"reading %s, and not %s (--from takes that path too)",
				names.data, others.data);
		else if (others.size)
			dbf_note(all->tree, "there are entries in %s too",
				 others.data);
	}
	if (best)
		best->info.damaged |= all->tree->info.damaged;
	dbf_buf_free(&names);
	dbf_buf_free(&others);
	dbf_close(all->opened);
	dbf_names_free(&all->notes);
	dbf_names_free(&all->names);
	dbf_names_free(&all->missed);
	dbf_names_free(&all->strange);
	dbf_pieces_free(&all->pieces);
	dbf_pieces_free(&all->pstore);
	return best;
}
