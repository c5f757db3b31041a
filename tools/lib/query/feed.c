// SPDX-License-Identifier: GPL-2.0-or-later
/* Choosing logs by a query, and what each of them gives a reader. */
#include "lib/query/feed.h"

#include <stdlib.h>

#include "lib/model/incident.h"
#include "lib/query/overlay.h"
#include "lib/text/views.h"

/*
 * Copy what @follow has not seen. @areas gets the areas that have entries, each
 * with the number of old ones.
 */
static int copy_unseen(const struct dbf_store *all, struct dbf_store *unseen,
		       struct dbf_follow_state *follow, struct dbf_names *areas,
		       struct dbf_error *err)
{
	const struct dbf_entry *entry = dbf_store_at(all, 0);
	int64_t given = follow->resumed ? follow->newest : INT64_MIN;

	follow->resumed = false;
	for (; entry; entry = dbf_store_next(all, entry)) {
		long area = dbf_names_add(areas, entry->area, NULL, 0);

		if (area < 0)
			return dbf_fail_memory(err);
		if (entry->time > follow->newest)
			follow->newest = entry->time;
		if (dbf_store_take_key(&follow->seen, entry) ||
		    (dbf_entry_is_timed(entry) && entry->time <= given))
			areas->items[area].count++;
		else if (dbf_store_add(unseen, entry, dbf_entry_data(entry),
				       err))
			return -1;
	}
	return 0;
}

/* Where nothing old is left, more may have passed than is there now. */
static int mark_laps(struct dbf_store *unseen, const struct dbf_names *before,
		     const struct dbf_names *now, struct dbf_error *err)
{
	for (size_t i = 0; i < now->count; i++) {
		uint64_t area = now->items[i].number;

		if (!now->items[i].count &&
		    dbf_names_find(before, area, NULL, 0) >= 0 &&
		    dbf_store_gap(unseen, (unsigned int)area, DBF_UNKNOWN,
				  DBF_LOSS_UNKNOWN, err))
			return -1;
	}
	return 0;
}

/* Text has no cursor: a follower reads all of it and drops what it has seen. */
static int keep_unseen(struct dbf_feed *feed, struct dbf_error *err)
{
	struct dbf_follow_state *follow = &dbf_log_state(feed->log)->follow;
	const struct dbf_store *all = dbf_feed_store(feed);
	struct dbf_store unseen = { .by_time = true };
	struct dbf_names areas = { 0 };
	int ret;

	ret = copy_unseen(all, &unseen, follow, &areas, err) ||
	      mark_laps(&unseen, &follow->areas, &areas, err);
	dbf_names_free(&follow->seen);
	dbf_names_free(&follow->areas);
	follow->areas = areas;
	ret = ret || dbf_store_remember(all, &follow->seen, err);
	dbf_store_free(&feed->store);
	feed->store = unseen;
	feed->has_store = true;
	return -ret;
}

/* The view that stands in for the built-in ones, in a log that has none. */
static struct dbf_view *only_own_view(const struct dbf_log *log)
{
	struct dbf_log_state *state = dbf_log_state(log);
	struct dbf_view *own = NULL;

	for (size_t i = state->nr_views; i--;) {
		if (dbf_view_is_builtin(state->views[i].name))
			return NULL;
		if (state->views[i].path)
			own = &state->views[i];
	}
	return state->fields.count ? NULL : own;
}

/* For a loaded log of records. @asked is whether the query has named @view. */
static int feed_overlay(struct dbf_feed *feed, struct dbf_view *view,
			bool asked, struct dbf_error *err)
{
	struct dbf_log_state *state = dbf_log_state(feed->log);
	struct dbf_store lines = { .by_time = true };
	const struct dbf_entry *first;
	int ret;

	/* No view is read for a follower while nothing is new. */
	if (!state->store.bytes.size && (view->noted || !asked))
		return 0;
	/* Nothing is lost if a view that was not asked for cannot be read. */
	view->noted |= !asked;
	ret = dbf_parse_view(&state->log, view, &lines, err);
	first = dbf_store_at(&lines, 0);
	feed->has_store = true;
	if (asked && first && first->kind == DBF_RECORD_LINE) {
		feed->store = lines;
		return ret;
	}
	if (!ret)
		ret = dbf_overlay(feed->log, &lines, asked, &feed->store, err);
	dbf_store_free(&lines);
	return ret;
}

/* Each record's data points to its incident. The list's own gaps are no loss. */
static int feed_incidents(struct dbf_feed *feed, struct dbf_error *err)
{
	const struct dbf_store *list = &dbf_log_state(feed->log)->store;
	const struct dbf_entry *entry = dbf_store_at(list, 0);

	feed->has_store = true;
	for (; entry; entry = dbf_store_next(list, entry)) {
		const struct dbf_incident_info *incident;
		struct dbf_entry marker = {
			.kind = DBF_RECORD_INCIDENT,
			.time = entry->time,
			.clock = entry->clock,
			.caller = entry->caller,
			.area = entry->area,
			.size = sizeof(const struct dbf_incident_info *),
		};

		if (dbf_incident_take(feed->log, entry, &incident, err) ||
		    (incident &&
		     dbf_store_add(&feed->store, &marker, &incident, err)))
			return -1;
	}
	return 0;
}

static int feed_load(struct dbf_feed *feed, const char *name,
		     struct dbf_error *err)
{
	const struct dbf_log *log = feed->log;
	struct dbf_log_state *state = dbf_log_state(log);
	struct dbf_view *view;

	/* Loading may show that a log has fields, or has to be read as text. */
	if (!dbf_log_is_text(log) && dbf_load_log(state->source, log, err))
		return -1;
	if (dbf_log_lists_incidents(log))
		return feed_incidents(feed, err);
	view = name ? dbf_text_view(log, name) : NULL;
	if (name && !view)
		feed->rendering = dbf_rendering_of(name);
	if (!dbf_log_is_text(log)) {
		if (!name)
			view = only_own_view(log);
		return view ? feed_overlay(feed, view, name != NULL, err) : 0;
	}
	if (!view)
		return dbf_load_log(state->source, log, err);
	feed->has_store = true;
	feed->store.by_time = true;
	return dbf_parse_view(&state->log, view, &feed->store, err);
}

/* Fill @feed from @log, seen through @view if that is not NULL. */
static int feed_fill(struct dbf_feed *feed, const struct dbf_log *log,
		     const char *view, struct dbf_error *err)
{
	struct dbf_log_state *state = dbf_log_state(log);
	const struct dbf_source *source = state->source;

	*feed = (struct dbf_feed){ .log = log,
				   .context = state->follow.context };
	state->follow.context = (struct dbf_store){ 0 };
	if (feed_load(feed, view, err))
		return -1;
	if (source->following && source->type->refresh &&
	    dbf_feed_store(feed)->by_time)
		return keep_unseen(feed, err);
	return 0;
}

static bool is_built_in(const char *view)
{
	return dbf_view_is_builtin(view) || !strcmp(view, DBF_FIELDS);
}

static bool has_view(const struct dbf_log *log, const char *view)
{
	if (is_built_in(view))
		return dbf_log_view(log, view);
	return dbf_rendering_of(view) != DBF_RENDER_CUSTOM ||
	       dbf_text_view(log, view);
}

/*
 * A view chooses the logs that have it, as reading its files would. Where none
 * has, a built-in view is rendered for all. Returns 1 if the view chooses.
 */
static int view_chooses(const struct dbf_source *source,
			const struct dbf_query *query, struct dbf_error *err)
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
	if (!example || is_built_in(view))
		return 0;
	if (source->following && source->type->refresh)
		return 1;
	return dbf_fail_view(example, view, err);
}

int dbf_feeds_fill(struct dbf_feeds *feeds, const struct dbf_source *source,
		   const struct dbf_query *query, struct dbf_error *err)
{
	int by_view = view_chooses(source, query, err);

	if (by_view < 0)
		return -1;
	feeds->at = calloc(source->nr_logs + 1, sizeof(*feeds->at));
	if (!feeds->at)
		return dbf_fail_memory(err);
	for (size_t i = 0; i < source->nr_logs; i++) {
		const struct dbf_log *log = source->logs[i];
		const char *view = log->kernel ? NULL : query->view;

		if (!dbf_query_chooses(query, log) ||
		    (by_view && view && !has_view(log, view)))
			continue;
		if (feed_fill(&feeds->at[feeds->count++], log, view, err))
			return -1;
	}
	return 0;
}

void dbf_feeds_free(struct dbf_feeds *feeds)
{
	for (size_t i = 0; i < feeds->count; i++) {
		dbf_store_free(&feeds->at[i].store);
		dbf_store_free(&feeds->at[i].context);
	}
	free(feeds->at);
	*feeds = (struct dbf_feeds){ 0 };
}
