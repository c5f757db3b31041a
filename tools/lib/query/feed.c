// SPDX-License-Identifier: GPL-2.0-or-later
/* Choosing logs by a query, and what each of them gives a reader. */
#include "lib/query/feed.h"

#include <stdlib.h>

#include "lib/query/overlay.h"
#include "lib/text/tree.h"

static void replace_records(struct dbf_feed *feed, struct dbf_store store)
{
	dbf_store_free(&feed->store);
	feed->store = store;
	feed->records = &feed->store;
}

/* Text has no cursor: a follower reads all of it and drops what it has seen. */
static void keep_unseen(struct dbf_feed *feed, struct dbf_source *source)
{
	struct dbf_follow_state *follow = &dbf_log_state(feed->log)->follow;
	int64_t given = follow->resumed ? follow->newest : INT64_MIN;
	struct dbf_store unseen = { .by_time = true };
	struct dbf_names areas = { 0 }; /* each counts its old entries */

	dbf_for_each_entry(entry, feed->records) {
		struct dbf_name *area =
			dbf_intern(source, &areas, entry->area, "");

		if (entry->time > follow->newest)
			follow->newest = entry->time;
		if (dbf_store_take_key(&follow->seen, entry) ||
		    (dbf_entry_is_timed(entry) && entry->time <= given))
			area->count++;
		else
			dbf_store_add(&unseen, entry, dbf_entry_data(entry),
				      source->error);
	}
	/* Where nothing old is left, more may have passed than is there now. */
	for (size_t i = 0; i < areas.count; i++)
		if (!areas.items[i].count &&
		    dbf_lookup(&follow->areas, areas.items[i].number, ""))
			dbf_store_gap(&feed->context,
				      (unsigned int)areas.items[i].number,
				      DBF_UNKNOWN, DBF_LOSS_UNKNOWN,
				      source->error);
	dbf_names_free(&follow->seen);
	dbf_names_free(&follow->areas);
	follow->areas = areas;
	follow->resumed = false;
	dbf_store_remember(feed->records, &follow->seen, source->error);
	replace_records(feed, unseen);
}

/* The view that stands in for the built-in ones, in a log that has none. */
static struct dbf_view *only_own_view(const struct dbf_log *log)
{
	struct dbf_log_state *state = dbf_log_state(log);
	struct dbf_view *own = NULL;

	for (size_t i = state->views.count; i--;) {
		struct dbf_view *view = dbf_view_at(log, i);

		if (dbf_view_is_builtin(view->name))
			return NULL;
		if (view->path)
			own = view;
	}
	return state->fields.count ? NULL : own;
}

/* For a loaded log of records. @asked is whether the query has named @view. */
static void feed_overlay(struct dbf_feed *feed, struct dbf_view *view,
			 bool asked)
{
	struct dbf_log_state *state = dbf_log_state(feed->log);
	const struct dbf_entry *first;

	/* No view is read for a follower while nothing is new. */
	if (!state->store.bytes.size && (view->noted || !asked))
		return;
	/* Nothing is lost if a view that was not asked for cannot be read. */
	view->noted |= !asked;
	replace_records(feed, dbf_parse_view(view));
	first = dbf_store_at(&feed->store, 0);
	if (!asked || !first || first->kind != DBF_RECORD_LINE)
		replace_records(feed,
				dbf_overlay(feed->log, &feed->store, asked));
}

/* Each record's data points to its incident. The list's own gaps are no loss. */
static void feed_incidents(struct dbf_feed *feed, struct dbf_error *err)
{
	dbf_for_each_entry(entry, feed->records) {
		const struct dbf_incident_info *incident =
			dbf_incident_take(feed->log, entry);
		struct dbf_entry marker = *entry;

		marker.kind = DBF_RECORD_INCIDENT;
		marker.size = sizeof(void *);
		if (incident)
			dbf_store_add(&feed->store, &marker, &incident, err);
	}
	feed->records = &feed->store;
}

/* Fill @feed from @log, seen through the view @name if that is not NULL. */
static void feed_fill(struct dbf_feed *feed, const struct dbf_log *log,
		      const char *name)
{
	struct dbf_log_state *state = dbf_log_state(log);
	struct dbf_source *source = state->source;
	struct dbf_view *view;

	feed->log = log;
	feed->records = &state->store;
	feed->context = state->follow.context;
	state->follow.context = (struct dbf_store){ 0 };
	/* Loading may show that a log has fields, or has to be read as text. */
	if (!(name && dbf_log_is_text(log) && dbf_text_view(log, name)) &&
	    dbf_load_log(source, log, source->error))
		return;
	view = name ? dbf_text_view(log, name) : NULL;
	if (name && !view)
		feed->rendering = dbf_rendering_of(name);
	if (dbf_log_lists_incidents(log))
		feed_incidents(feed, source->error);
	else if (view && dbf_log_is_text(log))
		replace_records(feed, dbf_parse_view(view));
	else if (view || (!name && !dbf_log_is_text(log) &&
			  (view = only_own_view(log))))
		feed_overlay(feed, view, name != NULL);
	if (dbf_source_grows(source) && feed->records->by_time)
		keep_unseen(feed, source);
}

static bool has_view(const struct dbf_log *log, const char *view)
{
	if (dbf_view_is_standard(view))
		return dbf_log_view(log, view);
	return dbf_rendering_of(view) != DBF_RENDER_CUSTOM ||
	       dbf_text_view(log, view);
}

/*
 * A view chooses the logs that have it, as reading its files would. Where none
 * has, a built-in view is rendered for all. Returns 1 if the view chooses.
 */
static int view_chooses(const struct dbf_source *source,
			const struct dbf_query *query)
{
	const char *view = query->view;
	const struct dbf_log *example = NULL;

	for (size_t i = 0; view && i < source->nr_logs; i++) {
		const struct dbf_log *log = source->logs[i];

		if (log->kernel || !dbf_query_chooses(query, log))
			continue;
		if (has_view(log, view))
			return 1;
		if (!example || dbf_log_view(log, view))
			example = log;
	}
	if (!example || dbf_view_is_standard(view))
		return 0;
	if (dbf_source_grows(source))
		return 1;
	return dbf_fail_view(example, view);
}

int dbf_feeds_fill(struct dbf_feeds *feeds)
{
	struct dbf_source *source = feeds->source;
	int by_view = view_chooses(source, feeds->query);

	feeds->at = calloc(source->nr_logs + 1, sizeof(*feeds->at));
	dbf_allocated(source, feeds->at);
	for (size_t i = 0; !source->error->code && i < source->nr_logs; i++) {
		const struct dbf_log *log = source->logs[i];
		const char *view = log->kernel ? NULL : feeds->query->view;

		if (dbf_query_chooses(feeds->query, log) &&
		    (!by_view || !view || has_view(log, view)))
			feed_fill(&feeds->at[feeds->count++], log, view);
	}
	return source->error->code ? -1 : 0;
}

void dbf_feeds_free(struct dbf_feeds *feeds)
{
	for (size_t i = 0; i < feeds->count; i++) {
		dbf_store_free(&feeds->at[i].store);
		dbf_store_free(&feeds->at[i].context);
	}
	free(feeds->at);
	feeds->at = NULL;
	feeds->count = 0;
}
