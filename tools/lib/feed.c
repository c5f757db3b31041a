// SPDX-License-Identifier: GPL-2.0-or-later
#include "lib/feed.h"

#include "lib/text/views.h"

struct dbf_view *dbf_text_view(const struct dbf_log *log, const char *name)
{
	struct dbf_view *view = dbf_log_view(log, name);

	if (!view || !view->path ||
	    (dbf_view_is_builtin(name) && !dbf_log_is_text(log)))
		return NULL;
	return view;
}

int dbf_fail_view(const struct dbf_log *log, const char *view,
		  struct dbf_error *err)
{
	const char *source = dbf_log_state(log)->source->info.name;

	if (dbf_log_view(log, view))
		return dbf_fail(
			err,
			"%s: only its driver can print the view '%s' of %s (try the view hex_ascii)",
			source, view, log->name);
	return dbf_fail(
		err,
		"%s: no such view '%s' (`dbf list` shows each log's; hex_ascii, sprintf, ascii, ebcdic and hex always work)",
		source, view);
}

const struct dbf_store *dbf_feed_store(const struct dbf_feed *feed)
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

int dbf_feed_fill(struct dbf_feed *feed, const struct dbf_log *log,
		  const char *view, struct dbf_error *err)
{
	struct dbf_log_state *state = dbf_log_state(log);
	struct dbf_view *text = view ? dbf_text_view(log, view) : NULL;
	struct dbf_source *source = state->source;

	*feed = (struct dbf_feed){ .log = log, .store.by_time = true };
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

void dbf_feed_free(struct dbf_feed *feed)
{
	dbf_store_free(&feed->store);
	dbf_store_free(&feed->context);
}
