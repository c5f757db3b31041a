// SPDX-License-Identifier: GPL-2.0-or-later
/* Several paths as one source, which borrows the logs of its members. */
#include <stdlib.h>

#include "lib/open/bundle.h"
#include "lib/open/kind.h"
#include "lib/open/pieces.h"
#include "lib/text/tree.h"

/* A source, or the files of one until all paths have been seen. */
struct member {
	struct dbf_pieces pieces;
	struct dbf_source *source;
};

struct members {
	struct member *at;
	size_t count;
};

static void merged_close(struct dbf_source *merged)
{
	struct members *members = merged->private;

	merged->nr_logs = 0;
	merged->nr_incidents = 0;
	for (size_t i = 0; i < members->count; i++) {
		dbf_pieces_free(&members->at[i].pieces);
		dbf_close(members->at[i].source);
	}
	free(members->at);
}

static const struct dbf_source_type merged_source = {
	.kind = "merged",
	.private_size = sizeof(struct members),
	.close = merged_close,
};

static void add_path(struct dbf_source *merged, const char *path)
{
	struct members *members = merged->private;
	struct member *member = members->at, *end = member + members->count;
	struct dbf_error *err = merged->error;
	struct dbf_input *in = NULL;

	if (dbf_path_is_bundle(path)) {
		end->source = dbf_open(path, &merged->options, err);
	} else if ((in = dbf_input_open(path, err)) &&
		   dbf_kind_of(in) == DBF_KIND_ARCHIVE) {
		end->source = dbf_open_bundle(NULL, in, &merged->options, err);
	} else if (in) {
		while (member < end &&
		       !dbf_pieces_continue(&member->pieces, in))
			member++;
		dbf_pieces_add(merged, &member->pieces, in);
	}
	members->count += end->source || end->pieces.count;
}

static void borrow(struct dbf_source *merged, struct dbf_source *source)
{
	merged->has_instances |= source->has_instances;
	source->merged = merged;
	source->error = merged->error;
	for (size_t i = 0; i < source->nr_logs; i++) {
		struct dbf_log *log = source->logs[i];

		dbf_log_state(log)->number = merged->nr_logs;
		dbf_allocated(merged,
			      dbf_append(merged->logs, merged->nr_logs, log));
		/* A closed log shares its name with the one that followed it. */
		if (!log->closed && !log->kernel)
			log->name = dbf_unique_name(source, log->name,
						    source->info.name);
	}
	for (size_t i = 0; i < source->nr_incidents; i++)
		dbf_allocated(merged, dbf_append(merged->incidents,
						 merged->nr_incidents,
						 source->incidents[i]));
}

static int compare_incidents(const void *left, const void *right)
{
	const struct dbf_incident_info *a =
		*(struct dbf_incident_info *const *)left;
	const struct dbf_incident_info *b =
		*(struct dbf_incident_info *const *)right;

	return DBF_COMPARE(a->time, b->time);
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
		if (info->incidents != DBF_UNKNOWN)
			own.incidents = dbf_add_lost(
				own.incidents < 0 ? 0 : own.incidents,
				info->incidents);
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
	merged->info.incidents = own.incidents;
	merged->info.running = false;
}

static void merge(struct dbf_source *merged, struct members *members)
{
	struct member *member = members->at, *end = member + members->count;

	for (; member < end; member++) {
		if (member->pieces.count)
			member->source = dbf_pieces_open(
				&member->pieces, member->pieces.inputs[0]->name,
				&merged->options, merged->error);
		if (!member->source)
			break;
		borrow(merged, member->source);
	}
	if (member == end)
		describe(merged, members);
	dbf_sort(merged->incidents, merged->nr_incidents, sizeof(void *),
		 compare_incidents);
}

struct dbf_source *dbf_open_all(const char *const *paths, size_t count,
				const struct dbf_options *options,
				struct dbf_error *err)
{
	struct dbf_source *merged, *source;
	struct members *members;
	char name[PATH_MAX] = "";

	if (count <= 1)
		return dbf_open(count ? paths[0] : NULL, options, err);
	for (size_t i = 0, at = 0; i < count; i++, at = strlen(name))
		snprintf(name + at, sizeof(name) - at, "%s%s", i ? " + " : "",
			 paths[i]);
	merged = dbf_source_new(name, &merged_source, options, err);
	if (!merged)
		return NULL;
	members = merged->private;
	members->at = calloc(count, sizeof(*members->at));
	dbf_allocated(merged, members->at);
	for (size_t i = 0; !merged->error->code && i < count; i++)
		add_path(merged, paths[i]);
	if (!merged->error->code && members->count == 1) {
		source = dbf_pieces_open(&members->at[0].pieces, name, options,
					 err);
		dbf_close(merged);
		return source;
	}
	if (!merged->error->code)
		merge(merged, members);
	return dbf_source_finish(merged, err);
}
