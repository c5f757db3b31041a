// SPDX-License-Identifier: GPL-2.0-or-later
/* Choosing logs, merging them and filtering the result. */
#include <stdlib.h>

#include "lib/merge.h"
#include "lib/query.h"
#include "lib/render.h"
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
	struct dbf_bound since, until;
	int64_t tail;
	struct feed *feeds;
	size_t nr_feeds;
	struct dbf_merge merge;
	/* A tail and exceptions look ahead, so their picks are listed first. */
	struct dbf_pick *picks;
	size_t nr_picks, picks_room, next_pick;
	struct dbf_record record;
	struct dbf_buf rendered, searched;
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

static int feed_fill(struct feed *feed, const struct dbf_log *log,
		  const char *view, struct dbf_error *err)
{
	struct dbf_log_state *state = dbf_log_state(log);
	struct dbf_view *text = view ? dbf_text_view(log, view) : NULL;
	struct dbf_source *source = state->source;

	*feed = (struct feed){ .log = log, .store.by_time = true };
	feed->context = state->follow.context;
	state->follow.context = (struct dbf_store){ 0 };
	if (text) {
		feed->has_store = true;
		if (dbf_parse_view(&state->log, text, &feed->store, err))
			return -1;
	} else {
		if (view)
			feed->rendering = dbf_rendering_of(view);
		if (dbf_load_log(source, log, err))
			return -1;
	}
	if (source->following && source->type->refresh &&
	    (text || dbf_log_is_text(log)))
		return keep_unseen(feed, err);
	return 0;
}

static void feed_free(struct feed *feed)
{
	dbf_store_free(&feed->store);
	dbf_store_free(&feed->context);
}

static bool differs(int64_t wanted, unsigned int value)
{
	return wanted != DBF_UNSET && wanted != value;
}

/* A gap may have held entries that any other filter would let through. */
static bool gap_passes(const struct dbf_reader *reader,
		       const struct dbf_entry *entry)
{
	struct dbf_gap gap = dbf_entry_gap(entry);

	return gap.before >= reader->since.time &&
	       gap.after <= reader->until.time &&
	       (entry->area == DBF_NO_AREA ||
		!differs(reader->query->area, entry->area));
}

static bool header_passes(const struct dbf_reader *reader,
			  const struct dbf_entry *entry)
{
	const struct dbf_query *query = reader->query;

	/* With nothing to judge it by, it is better shown than hidden. */
	if (entry->kind == DBF_RECORD_LINE)
		return true;
	return entry->time >= reader->since.time &&
	       entry->time <= reader->until.time &&
	       (query->level == DBF_UNSET || entry->level <= query->level) &&
	       !differs(query->cpu, entry->cpu) &&
	       !differs(query->area, entry->area);
}

/* Raw data is searched as it is shown, and a message also behind a NUL. */
static int text_passes(struct dbf_reader *reader, struct dbf_error *err)
{
	const char *text = reader->record.data;
	size_t size = reader->record.size;

	if (reader->record.kind == DBF_RECORD_DATA) {
		reader->searched.size = 0;
		dbf_add_hex_ascii(&reader->searched, text, size);
		if (reader->searched.failed)
			return dbf_fail_memory(err);
		text = reader->searched.data;
		size = reader->searched.size;
	}
	for (size_t at = 0; at <= size; at += strlen(text + at) + 1)
		if (!regexec(reader->query->grep, text + at, 0, NULL, 0))
			return 1;
	return 0;
}

static int unpack(struct dbf_reader *reader, struct dbf_pick pick,
		  struct dbf_error *err)
{
	const struct feed *feed = &reader->feeds[pick.owner];

	dbf_log_unpack(feed->log, pick.entry, &reader->record);
	if (!dbf_render(&reader->record, feed->rendering, &reader->rendered))
		return dbf_fail_memory(err);
	return 0;
}

/* Returns 1 with the next record that passes the filters, unpacked. */
static int next_match(struct dbf_reader *reader, struct dbf_pick *pick,
		      struct dbf_error *err)
{
	int ret = 0;

	while (!ret && dbf_merge_next(&reader->merge, pick)) {
		bool is_gap = pick->entry->kind == DBF_RECORD_GAP;

		if (is_gap ? !gap_passes(reader, pick->entry) :
			     !header_passes(reader, pick->entry))
			continue;
		if (unpack(reader, *pick, err))
			return -1;
		ret = is_gap || !reader->query->grep ? 1 :
						       text_passes(reader, err);
	}
	return ret;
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

		if (!dbf_entry_is_timed(entry) ||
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

/* Keeps every gap too: an exception may have been lost in it. */
static void keep_exceptions(struct dbf_reader *reader)
{
	size_t first = reader->nr_picks;

	for (size_t i = reader->nr_picks; i--;) {
		struct dbf_pick pick = reader->picks[i];
		struct feed *feed = &reader->feeds[pick.owner];

		if (pick.entry->exception)
			feed->wanted = reader->query->exceptions;
		else if (pick.entry->kind != DBF_RECORD_GAP &&
			 feed->wanted-- <= 0)
			continue;
		reader->picks[--first] = pick;
	}
	reader->next_pick = first;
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

	if (!exceptions && reader->tail == DBF_UNSET)
		return 0;
	if (list_matches(reader, err) ||
	    (exceptions && reader->source->following &&
	     carry_context(reader, err)))
		return -1;
	if (exceptions)
		keep_exceptions(reader);
	if (reader->tail != DBF_UNSET)
		keep_tail(reader);
	/* A follower shows all that comes later. */
	reader->tail = DBF_UNSET;
	return 0;
}

static int64_t last_time(const struct dbf_reader *reader)
{
	int64_t last = 0;

	for (size_t i = 0; i < reader->nr_feeds; i++) {
		const struct dbf_store *store =
			feed_store(&reader->feeds[i]);
		const struct dbf_entry *entry = dbf_store_at(store, 0);

		for (; entry; entry = dbf_store_next(store, entry))
			if (entry->time > last)
				last = entry->time;
	}
	return last;
}

static void resolve(const struct dbf_reader *reader, struct dbf_bound *bound)
{
	if (bound->relative)
		*bound = (struct dbf_bound){ last_time(reader) - bound->time,
					     false };
}

static bool has_view(const struct dbf_log *log, const char *view)
{
	if (dbf_view_is_builtin(view))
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

		if (!dbf_query_chooses(reader->query, log))
			continue;
		if (has_view(log, view))
			return 1;
		if (!example || dbf_log_view(log, view))
			example = log;
	}
	if (!example || dbf_view_is_builtin(view))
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
		    (by_view && !has_view(log, view)))
			continue;
		reader->nr_feeds++;
		if (feed_fill(feed, log, view, err) ||
		    dbf_merge_add(&reader->merge, &feed->context, owner, err) ||
		    dbf_merge_add(&reader->merge, feed_store(feed), owner,
				  err))
			return -1;
	}
	return 0;
}

static int start_pass(struct dbf_reader *reader, struct dbf_error *err)
{
	if (fill_feeds(reader, err))
		return -1;
	resolve(reader, &reader->since);
	resolve(reader, &reader->until);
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
	reader->source = source;
	reader->query = query;
	reader->since = query->since;
	reader->until = query->until;
	reader->tail = query->tail;
	/* A snapshot that was taken before has no cursor to go on from. */
	for (size_t i = 0;
	     follow && source->type->refresh && i < source->nr_logs; i++)
		dbf_log_unload(source->logs[i]);
	if (!start_pass(reader, err))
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
	if (source->type->refresh(source, err))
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
	dbf_buf_free(&reader->searched);
	free(reader);
}
