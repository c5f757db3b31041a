// SPDX-License-Identifier: GPL-2.0-or-later
/* Several paths as one source, which borrows the logs of its members. */
#include <stdlib.h>

#include "lib/open/bundle.h"
#include "lib/open/kind.h"
#include "lib/open/pieces.h"
#include "lib/text/tree.h"

struct member {
	/* A path that is no plain file, or else the files of one source. */
	const char *path;
	struct dbf_pieces pieces;
	struct dbf_source *source;
};

struct members {
	size_t count;
	struct member at[];
};

static void free_members(struct members *members)
{
	for (size_t i = 0; members && i < members->count; i++) {
		dbf_pieces_free(&members->at[i].pieces);
		dbf_close(members->at[i].source);
	}
	free(members);
}

static void merged_close(struct dbf_source *merged)
{
	merged->nr_logs = 0;
	merged->nr_incidents = 0;
	free_members(merged->private);
}

static const struct dbf_source_type merged_source = {
	.kind = "merged",
	.close = merged_close,
};

static void pass_note(void *context, enum dbf_note_kind kind, const char *text)
{
	struct dbf_source *merged = context;

	merged->info.damaged |= kind == DBF_NOTE_DAMAGE;
	if (merged->options.note)
		merged->options.note(merged->options.context, kind, text);
}

static void pass_progress(void *context, const char *what, uint64_t done,
			  uint64_t total)
{
	dbf_progress(context, what, done, total);
}

static int add_path(struct members *members, const char *path,
		    struct dbf_error *err)
{
	struct dbf_input *in;

	if (dbf_path_is_bundle(path)) {
		members->at[members->count++].path = path;
		return 0;
	}
	in = dbf_input_open(path, err);
	if (!in)
		return -1;
	for (size_t i = 0; i < members->count; i++)
		if (dbf_pieces_continue(&members->at[i].pieces, in))
			return dbf_pieces_add(&members->at[i].pieces, in, err);
	return dbf_pieces_add(&members->at[members->count++].pieces, in, err);
}

static struct dbf_source *open_member(struct member *member,
				      const struct dbf_options *options,
				      struct dbf_error *err)
{
	if (!member->pieces.count)
		return dbf_open(member->path, options, err);
	if (dbf_kind_of(member->pieces.inputs[0]) == DBF_KIND_ARCHIVE)
		return dbf_open_archive(
			member->pieces.inputs[--member->pieces.count], NULL,
			options, err);
	return dbf_pieces_open(&member->pieces, member->pieces.inputs[0]->name,
			       options, err);
}

static int borrow_log(struct dbf_source *merged, struct dbf_names *names,
		      struct dbf_log *log, struct dbf_error *err)
{
	struct dbf_log_state *state = dbf_log_state(log);
	const char *name;

	state->number = merged->nr_logs;
	if (!dbf_append(merged->logs, merged->nr_logs, merged->logs_room, log))
		return dbf_fail_memory(err);
	/* A closed log shares its name with the one that followed it. */
	name = log->closed || log->kernel ?
		       log->name :
		       dbf_unique_name(state->source, names, log->name,
				       state->source->info.name);
	if (!name)
		return dbf_fail_memory(err);
	log->name = name;
	return 0;
}

static int compare_incidents(const void *left, const void *right)
{
	const struct dbf_incident_info *a =
		*(struct dbf_incident_info *const *)left;
	const struct dbf_incident_info *b =
		*(struct dbf_incident_info *const *)right;

	return (a->time > b->time) - (a->time < b->time);
}

static int borrow_incidents(struct dbf_source *merged,
			    const struct members *members,
			    struct dbf_error *err)
{
	int64_t total = DBF_UNKNOWN;

	for (size_t i = 0; i < members->count; i++) {
		const struct dbf_source *source = members->at[i].source;

		if (source->info.incidents != DBF_UNKNOWN)
			total = dbf_add_lost(total < 0 ? 0 : total,
					     source->info.incidents);
		for (size_t j = 0; j < source->nr_incidents; j++)
			if (!dbf_append(merged->incidents, merged->nr_incidents,
					merged->incidents_room,
					source->incidents[j]))
				return dbf_fail_memory(err);
	}
	merged->info.incidents = total;
	if (merged->nr_incidents)
		qsort(merged->incidents, merged->nr_incidents,
		      sizeof(struct dbf_incident_info *), compare_incidents);
	return 0;
}

/* What is known of the machine holds if just one member knows of any. */
static void describe(struct dbf_source *merged, const struct members *members)
{
	const struct dbf_info *known = NULL;
	struct dbf_info own = merged->info;
	size_t count = 0;

	for (size_t i = 0; i < members->count; i++) {
		const struct dbf_info *info = &members->at[i].source->info;

		own.damaged |= info->damaged;
		if (info->release || info->stop_reason) {
			known = info;
			count++;
		}
	}
	if (count == 1)
		merged->info = *known;
	merged->info.name = own.name;
	merged->info.kind = own.kind;
	merged->info.damaged = own.damaged;
	merged->info.running = false;
}

static int merge(struct dbf_source *merged, struct members *members,
		 struct dbf_error *err)
{
	struct dbf_options options = merged->options;
	struct dbf_names names = { 0 };
	int ret = 0;

	merged->private = members;
	options.size = sizeof(options);
	options.note = pass_note;
	options.progress = pass_progress;
	options.context = merged;
	for (size_t i = 0; !ret && i < members->count; i++) {
		struct dbf_source *source =
			open_member(&members->at[i], &options, err);

		members->at[i].source = source;
		ret = source ? 0 : -1;
		for (size_t j = 0; !ret && j < source->nr_logs; j++)
			ret = borrow_log(merged, &names, source->logs[j], err);
	}
	dbf_names_free(&names);
	if (ret)
		return -1;
	describe(merged, members);
	return borrow_incidents(merged, members, err);
}

struct dbf_source *dbf_open_all(const char *const *paths, size_t count,
				const struct dbf_options *options,
				struct dbf_error *err)
{
	struct dbf_source *source = NULL;
	struct dbf_buf name = { 0 };
	struct members *members;
	int ret = 0;

	if (count <= 1)
		return dbf_open(count ? paths[0] : NULL, options, err);
	members = calloc(1, sizeof(*members) + count * sizeof(members->at[0]));
	for (size_t i = 0; members && !ret && i < count; i++) {
		dbf_buf_printf(&name, "%s%s", i ? " + " : "", paths[i]);
		ret = add_path(members, paths[i], err);
	}
	if (!members || name.failed)
		ret = dbf_fail_memory(err);
	if (!ret && members->count == 1) {
		source = dbf_pieces_open(&members->at[0].pieces, name.data,
					 options, err);
	} else if (!ret) {
		source =
			dbf_source_new(name.data, &merged_source, options, err);
		if (source) {
			source = dbf_source_finish(source,
						   merge(source, members, err));
			members = NULL;
		}
	}
	free_members(members);
	dbf_buf_free(&name);
	return source;
}
