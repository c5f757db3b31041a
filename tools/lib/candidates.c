// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Choosing among the sources that lie in one directory or archive.
 *
 * A dump or saved file is known by its first bytes. Text and raw memory are
 * not: such a file is opened on trial, unless something better has been found,
 * and is a candidate if it has logs.
 */
#include "lib/candidates.h"

#include "lib/open.h"
#include "lib/text/pstore.h"

#define NAMES_SHOWN 6

enum rank {
	RANK_NONE,
	RANK_TEXT,
	RANK_RAW,
	RANK_MAGIC,
};

static int add_name(struct dbf_candidates *all, enum rank rank,
		    const char *name, struct dbf_error *err)
{
	if (rank > all->rank)
		all->rank = rank;
	if (dbf_names_add(&all->names, rank, name, strlen(name)) < 0)
		return dbf_fail_memory(err);
	return 0;
}

static void hold_note(void *context, enum dbf_note_kind kind, const char *text)
{
	dbf_names_add(context, kind, text, strlen(text));
}

static struct dbf_options on_trial(const struct dbf_candidates *all,
				   struct dbf_names *notes)
{
	struct dbf_options options = all->tree->options;

	options.size = sizeof(options);
	options.note = hold_note;
	options.progress = NULL;
	options.context = notes;
	return options;
}

/* Make @source, which may be NULL, the one that is open. */
static void keep_opened(struct dbf_candidates *all, struct dbf_source *source,
			struct dbf_names *notes)
{
	dbf_close(all->opened);
	dbf_names_free(&all->notes);
	all->opened = source;
	all->notes = *notes;
}

static int try_file(struct dbf_candidates *all, struct dbf_input *in,
		    enum rank rank, struct dbf_error *err)
{
	struct dbf_names notes = { 0 };
	struct dbf_options options = on_trial(all, &notes);
	struct dbf_error cause;
	struct dbf_source *source = dbf_open_input(in, &options, &cause);
	bool is_best = source && rank > all->rank;
	int ret = source ? add_name(all, rank, source->info.name, err) : 0;

	if (!source && cause.code == DBF_ERR_DAMAGED)
		dbf_candidates_miss(all, &cause);
	if (is_best) {
		keep_opened(all, source, &notes);
	} else {
		dbf_close(source);
		dbf_names_free(&notes);
	}
	return ret;
}

int dbf_candidates_choose(struct dbf_candidates *all, struct dbf_input *in,
			  struct dbf_error *err)
{
	bool is_first = all->rank < RANK_MAGIC;
	bool is_part = dbf_parts_continue(&all->parts, in);
	int ret = is_part ? 0 : add_name(all, RANK_MAGIC, in->name, err);

	if (ret || all->tree->nr_logs || (!is_first && !is_part)) {
		dbf_input_close(in);
		return ret;
	}
	in = dbf_input_detach(in, err);
	return in ? dbf_parts_add(&all->parts, in, err) : -1;
}

int dbf_candidates_add(struct dbf_candidates *all, struct dbf_input *in,
		       struct dbf_error *err)
{
	const unsigned char *head = NULL;
	ssize_t size = dbf_input_peek(in, &head, NULL);
	const struct dbf_source_type *type = dbf_recognise(in);
	enum rank rank = type == &dbf_text_source ? RANK_TEXT : RANK_RAW;

	if (dbf_has_magic(type))
		return dbf_candidates_choose(all, in, err);
	if (!type || all->tree->nr_logs || rank < all->rank ||
	    (rank == RANK_RAW && size < DBF_INPUT_HEAD)) {
		dbf_input_close(in);
		return 0;
	}
	if (!dbf_is_pstore_part(head, (size_t)size))
		return try_file(all, in, rank, err);
	in = dbf_input_detach(in, err);
	return in ? dbf_parts_add(&all->pstore, in, err) : -1;
}

void dbf_candidates_miss(struct dbf_candidates *all,
			 const struct dbf_error *cause)
{
	if (!all->missed.code)
		all->missed = *cause;
}

/* The names of the best candidates; returns how many there are. */
static size_t list_best(const struct dbf_candidates *all, struct dbf_buf *list)
{
	size_t count = 0;

	for (size_t i = 0; i < all->names.count; i++)
		if (all->names.items[i].number == all->rank &&
		    count++ < NAMES_SHOWN)
			dbf_buf_printf(list, "%s%s", count > 1 ? ", " : "",
				       all->names.items[i].text);
	if (count > NAMES_SHOWN)
		dbf_buf_printf(list, " and %zu more", count - NAMES_SHOWN);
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

/* pstore's parts go before other text, such as systemd's copy of them. */
static bool open_pstore(struct dbf_candidates *all)
{
	struct dbf_names notes = { 0 };
	struct dbf_options options = on_trial(all, &notes);
	struct dbf_source *source = dbf_parts_open(
		&all->pstore, all->tree->info.name, &options, NULL);

	if (source)
		keep_opened(all, source, &notes);
	else
		dbf_names_free(&notes);
	return source;
}

static void name_others(const struct dbf_candidates *all, const char *chosen,
			const char *others)
{
	dbf_note(all->tree,
		 "reading %s, and not %s (--from takes that path too)", chosen,
		 others);
}

static void fail_empty(const struct dbf_candidates *all, struct dbf_error *err)
{
	const struct dbf_info *info = &all->tree->info;

	if (all->missed.code)
		dbf_error_set(err, all->missed.code, 0, "%s", all->missed.text);
	else
		dbf_fail_as(
			err, info->damaged ? DBF_ERR_DAMAGED : DBF_ERR_FAILED,
			"%s: no logs in this %s: no s390dbf tree, dump, saved file or text with entries",
			info->name,
			all->tree->type == &dbf_archive_source ? "archive" :
								 "directory");
}

static struct dbf_source *best_file(struct dbf_candidates *all, size_t count,
				    const char *names, struct dbf_error *err)
{
	const char *name = all->tree->info.name;

	if (all->rank <= RANK_TEXT && all->pstore.count && open_pstore(all)) {
		if (count)
			name_others(all, "pstore's parts", names);
		return take_opened(all);
	}
	if (count == 1 && all->rank < RANK_MAGIC)
		return take_opened(all);
	if (count == 1)
		return dbf_parts_open(&all->parts, name, &all->tree->options,
				      err);
	if (count)
		dbf_fail(
			err,
			"%s holds %zu sources: %s (%sname one with --from, or several to merge them)",
			name, count, names,
			strcmp(name, "standard input") ?
				"" :
				"save the archive, then ");
	else
		fail_empty(all, err);
	return NULL;
}

struct dbf_source *dbf_candidates_best(struct dbf_candidates *all,
				       struct dbf_error *err)
{
	struct dbf_source *best = all->tree;
	struct dbf_buf names = { 0 };
	size_t count = list_best(all, &names);

	if (names.failed) {
		dbf_fail_memory(err);
		best = NULL;
	} else if (!best->nr_logs) {
		best = best_file(all, count, names.data, err);
		if (best)
			best->info.damaged |= all->tree->info.damaged;
		if (best && all->rank < RANK_MAGIC && all->missed.code)
			dbf_note(all->tree, "%s", all->missed.text);
	} else if (all->rank == RANK_MAGIC) {
		name_others(all, "its s390dbf tree", names.data);
	}
	dbf_buf_free(&names);
	return best;
}

void dbf_candidates_free(struct dbf_candidates *all)
{
	dbf_close(all->opened);
	dbf_names_free(&all->notes);
	dbf_names_free(&all->names);
	dbf_parts_free(&all->parts);
	dbf_parts_free(&all->pstore);
}
