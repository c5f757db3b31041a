// SPDX-License-Identifier: GPL-2.0-or-later
/* Choosing logs, merging them and filtering the result. */
#include <stdlib.h>

#include "lib/query/filter.h"
#include "lib/model/merge.h"
#include "lib/query/overlay.h"
#include "lib/model/render.h"
#include "lib/text/views.h"

/* The records that one log gives a reader in one pass. */
struct feed {
	const struct dbf_log *log;
	enum dbf_rendering rendering;
	/* Used in place of the log's own records if @has_store. */
	struct dbf_store store;
	bool has_store;
	/* A follower's entries from earlier passes that it has not shown. */
	struct dbf_store context;
	/* How many more entries the nearest exception asks for. */
	int64_t wanted;
};

struct dbf_reader {
	struct dbf_source *source;
	const struct dbf_query *query;
	struct dbf_filter filter;
	int64_t tail;
	struct feed *feeds;
	size_t nr_feeds;
	struct dbf_merge merge;
	/* Where a query looks ahead, the picks are listed first. */
	struct dbf_pick *picks;
	size_t nr_picks, picks_room, next_pick;
	/* For the entries around matches, from one pass to the next: */
	int64_t owed; /* how many more the last match asks for */
	bool shown, skipped;
	/* Of the last entry that had a monotonic time: */
	struct {
		int64_t time;
		uint64_t epoch, offset;
	} watched;
	struct dbf_record record;
	struct dbf_decoder decoder;
	struct dbf_buf rendered;
};

static const struct dbf_store *feed_store(const struct feed *feed)
{
	return feed->has_store ? &feed->store :
				 &dbf_log_state(feed->log)->store;
}

/*
 * Copy what @follow has not seen. @areas gets the areas that have entries, each
 * with the number of old ones.
 */
static int copy_unseen(const struct dbf_store *all, struct dbf_store *unseen,
		       struct dbf_follow_state *follow, struct dbf_names *areas,
		       struct dbf_error *err)
{
	const struct dbf_entry *entry = dbf_store_at(all, 0);

	for (; entry; entry = dbf_store_next(all, entry)) {
		long area = dbf_names_add(areas, entry->area, NULL, 0);

		if (area < 0)
			return dbf_fail_memory(err);
		if (dbf_store_take_key(&follow->seen, entry))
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
static int keep_unseen(struct feed *feed, struct dbf_error *err)
{
	struct dbf_follow_state *follow = &dbf_log_state(feed->log)->follow;
	const struct dbf_store *all = feed_store(feed);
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
static int feed_overlay(struct feed *feed, struct dbf_view *view, bool asked,
			struct dbf_error *err)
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

static int feed_load(struct feed *feed, const char *name, struct dbf_error *err)
{
	const struct dbf_log *log = feed->log;
	struct dbf_log_state *state = dbf_log_state(log);
	struct dbf_view *view;

	/* Loading may show that a log has fields, or has to be read as text. */
	if (!dbf_log_is_text(log) && dbf_load_log(state->source, log, err))
		return -1;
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
static int feed_fill(struct feed *feed, const struct dbf_log *log,
		     const char *view, struct dbf_error *err)
{
	struct dbf_log_state *state = dbf_log_state(log);
	const struct dbf_source *source = state->source;

	*feed = (struct feed){ .log = log, .context = state->follow.context };
	state->follow.context = (struct dbf_store){ 0 };
	if (feed_load(feed, view, err))
		return -1;
	if (source->following && source->type->refresh &&
	    feed_store(feed)->by_time)
		return keep_unseen(feed, err);
	return 0;
}

static void feed_free(struct feed *feed)
{
	dbf_store_free(&feed->store);
	dbf_store_free(&feed->context);
}

static int unpack(struct dbf_reader *reader, struct dbf_pick pick,
		  struct dbf_error *err)
{
	const struct feed *feed = &reader->feeds[pick.owner];
	struct dbf_record *record = &reader->record;

	dbf_log_unpack(feed->log, pick.entry, record);
	record->after_skip = pick.after_skip;
	if (pick.entry->has_text)
		dbf_overlay_unpack(record);
	reader->decoder.count = 0;
	if ((record->kind == DBF_RECORD_DATA &&
	     !dbf_decode(&reader->decoder, record)) ||
	    (feed->rendering != DBF_RENDER_FIELDS &&
	     !dbf_render(record, feed->rendering, &reader->rendered)))
		return dbf_fail_memory(err);
	return 0;
}

/* A step shows as a change in how wall time relates to the order. */
static void watch_clock(struct dbf_reader *reader, const struct dbf_log *log,
			const struct dbf_entry *entry)
{
	const struct dbf_log_state *state = dbf_log_state(log);
	uint64_t order = (uint64_t)entry->time, offset;

	/* A follower merges some entries a second time. */
	if (!state->epoch || !dbf_entry_is_timed(entry) ||
	    entry->time < reader->watched.time)
		return;
	offset = dbf_wall_offset(log, entry);
	if (state->epoch == reader->watched.epoch &&
	    offset != reader->watched.offset)
		dbf_note_clock_step(log,
				    (int64_t)(order + reader->watched.offset),
				    (int64_t)(order + offset));
	reader->watched.time = entry->time;
	reader->watched.epoch = state->epoch;
	reader->watched.offset = offset;
}

static bool wants_neighbours(const struct dbf_query *query)
{
	return query->before != DBF_UNSET || query->after != DBF_UNSET;
}

/*
 * Returns 1 with the next record that passes the filters, unpacked. Where the
 * entries around matches are wanted, it need not match.
 */
static int next_match(struct dbf_reader *reader, struct dbf_pick *pick,
		      struct dbf_error *err)
{
	while (dbf_merge_next(&reader->merge, pick)) {
		const struct dbf_log *log = reader->feeds[pick->owner].log;
		int match;

		watch_clock(reader, log, pick->entry);
		if (reader->filter.takes_all)
			return unpack(reader, *pick, err) ? -1 : 1;
		if (!dbf_filter_admits(&reader->filter, log, pick->entry))
			continue;
		if (unpack(reader, *pick, err))
			return -1;
		match = dbf_filter_matches(&reader->filter, &reader->record,
					   &reader->decoder, err);
		pick->wanted = match > 0;
		if (match || wants_neighbours(reader->query))
			return match < 0 ? -1 : 1;
	}
	return 0;
}

static int list_matches(struct dbf_reader *reader, struct dbf_error *err)
{
	struct dbf_pick pick, *picks;
	int ret;

	while ((ret = next_match(reader, &pick, err)) > 0) {
		picks = dbf_array_grow(reader->picks, &reader->picks_room,
				       reader->nr_picks, sizeof(*picks));
		if (!picks)
			return dbf_fail_memory(err);
		reader->picks = picks;
		picks[reader->nr_picks++] = pick;
	}
	return ret;
}

/* Set aside each log's newest entries since its last exception. */
static int carry_context(struct dbf_reader *reader, struct dbf_error *err)
{
	for (size_t i = 0; i < reader->nr_picks; i++) {
		const struct dbf_entry *entry = reader->picks[i].entry;
		struct feed *feed = &reader->feeds[reader->picks[i].owner];

		feed->wanted += dbf_entry_is_timed(entry);
	}
	for (size_t i = 0; i < reader->nr_picks; i++) {
		const struct dbf_entry *entry = reader->picks[i].entry;
		struct feed *feed = &reader->feeds[reader->picks[i].owner];
		struct dbf_store *context =
			&dbf_log_state(feed->log)->follow.context;

		if (!dbf_entry_is_timed(entry) || feed->log->kernel ||
		    feed->wanted-- > reader->query->exceptions)
			continue;
		if (entry->exception)
			dbf_store_free(context);
		else if (dbf_store_add(context, entry, dbf_entry_data(entry),
				       err))
			return -1;
	}
	return 0;
}

/* Keeps the kernel's messages too, and every gap: one may hide an exception. */
static void keep_exceptions(struct dbf_reader *reader)
{
	size_t first = reader->nr_picks;

	for (size_t i = reader->nr_picks; i--;) {
		struct dbf_pick pick = reader->picks[i];
		struct feed *feed = &reader->feeds[pick.owner];

		if (pick.entry->exception)
			feed->wanted = reader->query->exceptions;
		else if (pick.entry->kind != DBF_RECORD_GAP &&
			 !feed->log->kernel && feed->wanted-- <= 0)
			continue;
		reader->picks[--first] = pick;
	}
	reader->next_pick = first;
}

static bool is_match(const struct dbf_pick *pick)
{
	return pick->wanted && pick->entry->kind != DBF_RECORD_GAP;
}

/* Set aside the last entries that were not shown, for a match to come. */
static int carry_neighbours(struct dbf_reader *reader, size_t first,
			    struct dbf_error *err)
{
	for (size_t i = first; i < reader->nr_picks; i++) {
		const struct dbf_entry *entry = reader->picks[i].entry;
		const struct feed *feed =
			&reader->feeds[reader->picks[i].owner];

		if (dbf_entry_is_timed(entry) &&
		    dbf_store_add(&dbf_log_state(feed->log)->follow.context,
				  entry, dbf_entry_data(entry), err))
			return -1;
	}
	return 0;
}

/* The first pick within reach of a match at @end, but not before @start. */
static size_t reach_back(const struct dbf_reader *reader, size_t start,
			 size_t end)
{
	for (int64_t left = reader->query->before; left > 0 && end > start;)
		left -= reader->picks[--end].entry->kind != DBF_RECORD_GAP;
	return end;
}

/* Move the picks from @start up to @end to @kept: all, or only the gaps. */
static size_t move_picks(struct dbf_reader *reader, size_t start, size_t end,
			 bool all, size_t kept)
{
	for (size_t i = start; i < end; i++) {
		struct dbf_pick pick = reader->picks[i];

		if (pick.entry->kind != DBF_RECORD_GAP) {
			pick.after_skip = reader->shown && reader->skipped;
			reader->shown |= all;
			reader->skipped = !all;
			if (!all)
				continue;
		}
		reader->picks[kept++] = pick;
	}
	return kept;
}

/* Keep the matches, the entries around them, and every gap. */
static int keep_neighbours(struct dbf_reader *reader, struct dbf_error *err)
{
	size_t kept = 0, done = 0, first;

	for (size_t i = 0; i < reader->nr_picks; i++) {
		if (is_match(&reader->picks[i]))
			reader->owed = reader->query->after;
		else if (reader->owed <= 0)
			continue;
		else if (!reader->picks[i].wanted)
			reader->owed--;
		first = reach_back(reader, done, i);
		kept = move_picks(reader, done, first, false, kept);
		kept = move_picks(reader, first, i + 1, true, kept);
		done = i + 1;
	}
	first = reach_back(reader, done, reader->nr_picks);
	if (reader->source->following && carry_neighbours(reader, first, err))
		return -1;
	kept = move_picks(reader, done, first, false, kept);
	/* What was set aside does not count as skipped yet. */
	for (; first < reader->nr_picks; first++)
		if (reader->picks[first].wanted)
			reader->picks[kept++] = reader->picks[first];
	reader->nr_picks = kept;
	return 0;
}

static void keep_tail(struct dbf_reader *reader)
{
	size_t first = reader->nr_picks;
	int64_t kept = 0;

	for (size_t i = reader->nr_picks; i-- > reader->next_pick;) {
		if (reader->picks[i].entry->kind == DBF_RECORD_GAP)
			continue;
		if (kept++ == reader->tail) {
			reader->next_pick = first;
			return;
		}
		first = i;
	}
}

static int look_ahead(struct dbf_reader *reader, struct dbf_error *err)
{
	bool exceptions = reader->query->exceptions != DBF_UNSET;
	bool neighbours = wants_neighbours(reader->query);

	if (!exceptions && !neighbours && reader->tail == DBF_UNSET)
		return 0;
	if (list_matches(reader, err) ||
	    (exceptions && reader->source->following &&
	     carry_context(reader, err)) ||
	    (neighbours && keep_neighbours(reader, err)))
		return -1;
	if (exceptions)
		keep_exceptions(reader);
	if (reader->tail != DBF_UNSET)
		keep_tail(reader);
	/* A follower shows all that comes later. */
	reader->tail = DBF_UNSET;
	return 0;
}

/* Times that go by the last entry are settled in the first pass. */
static void settle_times(struct dbf_reader *reader)
{
	const struct dbf_entry *last = NULL;
	const struct dbf_log *log = NULL;

	if (!dbf_filter_is_unsettled(&reader->filter))
		return;
	for (size_t i = 0; i < reader->nr_feeds; i++) {
		const struct dbf_store *store = feed_store(&reader->feeds[i]);
		const struct dbf_entry *entry = dbf_store_at(store, 0);

		for (; entry; entry = dbf_store_next(store, entry)) {
			if (last && entry->time <= last->time)
				continue;
			last = entry;
			log = reader->feeds[i].log;
		}
	}
	dbf_filter_settle(&reader->filter, reader->source, log, last);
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
static int view_chooses(const struct dbf_reader *reader, struct dbf_error *err)
{
	const struct dbf_source *source = reader->source;
	const char *view = reader->query->view;
	const struct dbf_log *example = NULL;

	for (size_t i = 0; view && i < source->nr_logs; i++) {
		const struct dbf_log *log = source->logs[i];

		if (log->kernel || !dbf_query_chooses(reader->query, log))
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

static int fill_feeds(struct dbf_reader *reader, struct dbf_error *err)
{
	const struct dbf_source *source = reader->source;
	const char *view = reader->query->view;
	int by_view = view_chooses(reader, err);

	if (by_view < 0)
		return -1;
	reader->feeds = calloc(source->nr_logs + 1, sizeof(*reader->feeds));
	if (!reader->feeds)
		return dbf_fail_memory(err);
	for (size_t i = 0; i < source->nr_logs; i++) {
		const struct dbf_log *log = source->logs[i];
		size_t owner = reader->nr_feeds;
		struct feed *feed = &reader->feeds[owner];

		if (!dbf_query_chooses(reader->query, log) ||
		    (by_view && !log->kernel && !has_view(log, view)))
			continue;
		reader->nr_feeds++;
		if (feed_fill(feed, log, log->kernel ? NULL : view, err) ||
		    dbf_merge_add(&reader->merge, &feed->context, owner, err) ||
		    dbf_merge_add(&reader->merge, feed_store(feed), owner, err))
			return -1;
	}
	return 0;
}

static int start_pass(struct dbf_reader *reader, struct dbf_error *err)
{
	if (fill_feeds(reader, err))
		return -1;
	settle_times(reader);
	return look_ahead(reader, err);
}

static void end_pass(struct dbf_reader *reader)
{
	for (size_t i = 0; i < reader->nr_feeds; i++)
		feed_free(&reader->feeds[i]);
	free(reader->feeds);
	reader->feeds = NULL;
	reader->nr_feeds = 0;
	reader->nr_picks = 0;
	reader->next_pick = 0;
	dbf_merge_free(&reader->merge);
}

/* A filter that no chosen log can answer would look like an empty result. */
static int check_filters(const struct dbf_reader *reader, struct dbf_error *err)
{
	const struct dbf_log **logs =
		calloc(reader->nr_feeds + 1, sizeof(const struct dbf_log *));
	int ret;

	if (!logs)
		return dbf_fail_memory(err);
	for (size_t i = 0; i < reader->nr_feeds; i++)
		logs[i] = reader->feeds[i].log;
	ret = dbf_filter_check(&reader->filter, reader->source, logs,
			       reader->nr_feeds, err);
	free(logs);
	return ret;
}

static struct dbf_reader *new_reader(struct dbf_source *source,
				     const struct dbf_query *query, bool follow,
				     struct dbf_error *err)
{
	struct dbf_reader *reader;

	if (source->following) {
		dbf_fail_as(err, DBF_ERR_USAGE,
			    "%s: a follower has used it up (open it again)",
			    source->info.name);
		return NULL;
	}
	if (!query)
		query = &dbf_query_all;
	if (dbf_query_check(query, err))
		return NULL;
	if (dbf_query_check_globs(query, source, err)) {
		if (!follow || !source->type->refresh)
			return NULL;
		dbf_note(source, "waiting for logs that do not exist yet");
	}
	reader = calloc(1, sizeof(*reader));
	if (!reader) {
		dbf_fail_memory(err);
		return NULL;
	}
	source->following = follow;
	source->forgetful = follow && query->forget;
	reader->source = source;
	reader->query = query;
	dbf_filter_init(&reader->filter, query);
	reader->tail = query->tail;
	/* A snapshot that was taken before has no cursor to go on from. */
	for (size_t i = 0;
	     follow && source->type->refresh && i < source->nr_logs; i++)
		dbf_log_unload(source->logs[i]);
	if (!start_pass(reader, err) && !check_filters(reader, err))
		return reader;
	dbf_reader_free(reader);
	return NULL;
}

struct dbf_reader *dbf_read(struct dbf_source *source,
			    const struct dbf_query *query,
			    struct dbf_error *err)
{
	return new_reader(source, query, false, err);
}

struct dbf_reader *dbf_follow(struct dbf_source *source,
			      const struct dbf_query *query,
			      struct dbf_error *err)
{
	return new_reader(source, query, true, err);
}

int dbf_next(struct dbf_reader *reader, const struct dbf_record **record,
	     struct dbf_error *err)
{
	struct dbf_pick pick;

	*record = &reader->record;
	if (reader->next_pick >= reader->nr_picks)
		return next_match(reader, &pick, err);
	return unpack(reader, reader->picks[reader->next_pick++], err) ? -1 : 1;
}

int dbf_poll(struct dbf_reader *reader, struct dbf_error *err)
{
	struct dbf_source *source = reader->source;

	if (!source->following || !source->type->refresh)
		return 0;
	end_pass(reader);
	for (size_t i = 0; i < source->nr_logs; i++)
		dbf_log_unload(source->logs[i]);
	if (dbf_source_trim(source, err) || source->type->refresh(source, err))
		return -1;
	dbf_source_sort(source);
	return start_pass(reader, err) ? -1 : 1;
}

void dbf_reader_free(struct dbf_reader *reader)
{
	if (!reader)
		return;
	end_pass(reader);
	free(reader->picks);
	dbf_buf_free(&reader->rendered);
	dbf_decoder_free(&reader->decoder);
	dbf_filter_free(&reader->filter);
	free(reader);
}
