// SPDX-License-Identifier: GPL-2.0-or-later
/* Narrowing the records that pass the filters: --tail, --exceptions, -A and -B. */
#include "lib/query/window.h"

/* Set aside each log's newest entries since its last exception. */
static int carry_context(struct dbf_window *window, struct dbf_error *err)
{
	for (size_t i = 0; i < window->count; i++) {
		const struct dbf_entry *entry = window->picks[i].entry;
		struct dbf_feed *feed =
			&window->feeds->at[window->picks[i].owner];

		feed->wanted += dbf_entry_is_timed(entry);
	}
	for (size_t i = 0; i < window->count; i++) {
		const struct dbf_entry *entry = window->picks[i].entry;
		struct dbf_feed *feed =
			&window->feeds->at[window->picks[i].owner];
		struct dbf_store *context =
			&dbf_log_state(feed->log)->follow.context;

		if (!dbf_entry_is_timed(entry) || feed->log->kernel ||
		    feed->wanted-- > window->query->exceptions)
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
static void keep_exceptions(struct dbf_window *window)
{
	size_t first = window->count;

	for (size_t i = window->count; i--;) {
		struct dbf_pick pick = window->picks[i];
		struct dbf_feed *feed = &window->feeds->at[pick.owner];

		if (pick.entry->exception)
			feed->wanted = window->query->exceptions;
		else if (!dbf_entry_is_marker(pick.entry) &&
			 !feed->log->kernel && feed->wanted-- <= 0)
			continue;
		window->picks[--first] = pick;
	}
	window->next = first;
}

static bool is_match(const struct dbf_pick *pick)
{
	return pick->wanted && !dbf_entry_is_marker(pick->entry);
}

/* Set aside the last entries that were not shown, for a match to come. */
static int carry_neighbours(struct dbf_window *window, size_t first,
			    struct dbf_error *err)
{
	for (size_t i = first; i < window->count; i++) {
		const struct dbf_entry *entry = window->picks[i].entry;
		const struct dbf_feed *feed =
			&window->feeds->at[window->picks[i].owner];

		if (dbf_entry_is_timed(entry) &&
		    dbf_store_add(&dbf_log_state(feed->log)->follow.context,
				  entry, dbf_entry_data(entry), err))
			return -1;
	}
	return 0;
}

/* The first pick within reach of a match at @end, but not before @start. */
static size_t reach_back(const struct dbf_window *window, size_t start,
			 size_t end)
{
	for (int64_t left = window->query->before; left > 0 && end > start;)
		left -= !dbf_entry_is_marker(window->picks[--end].entry);
	return end;
}

/* Move the picks from @start up to @end to @kept: all, or only the markers. */
static size_t move_picks(struct dbf_window *window, size_t start, size_t end,
			 bool all, size_t kept)
{
	for (size_t i = start; i < end; i++) {
		struct dbf_pick pick = window->picks[i];

		if (!dbf_entry_is_marker(pick.entry)) {
			pick.after_skip = window->shown && window->skipped;
			window->shown |= all;
			window->skipped = !all;
			if (!all)
				continue;
		}
		window->picks[kept++] = pick;
	}
	return kept;
}

/* Keep the matches, the entries around them, and every marker. */
static int keep_neighbours(struct dbf_window *window, struct dbf_error *err)
{
	size_t kept = 0, done = 0, first;

	for (size_t i = 0; i < window->count; i++) {
		if (is_match(&window->picks[i]))
			window->owed = window->query->after;
		else if (window->owed <= 0)
			continue;
		else if (!window->picks[i].wanted)
			window->owed--;
		first = reach_back(window, done, i);
		kept = move_picks(window, done, first, false, kept);
		kept = move_picks(window, first, i + 1, true, kept);
		done = i + 1;
	}
	first = reach_back(window, done, window->count);
	if (window->following && carry_neighbours(window, first, err))
		return -1;
	kept = move_picks(window, done, first, false, kept);
	/* What was set aside does not count as skipped yet. */
	for (; first < window->count; first++)
		if (window->picks[first].wanted)
			window->picks[kept++] = window->picks[first];
	window->count = kept;
	return 0;
}

static void keep_tail(struct dbf_window *window)
{
	size_t first = window->count;
	int64_t kept = 0;

	for (size_t i = window->count; i-- > window->next;) {
		if (dbf_entry_is_marker(window->picks[i].entry))
			continue;
		if (kept++ == window->tail) {
			window->next = first;
			return;
		}
		first = i;
	}
}

static void reverse(struct dbf_window *window)
{
	struct dbf_pick *picks = window->picks;
	bool skip = false;

	for (size_t i = window->next, j = window->count; i + 1 < j; i++) {
		struct dbf_pick pick = picks[i];

		picks[i] = picks[--j];
		picks[j] = pick;
	}
	/* What was left out before an entry is now behind it. */
	for (size_t i = window->next; i < window->count; i++) {
		bool next = picks[i].after_skip;

		if (dbf_entry_is_marker(picks[i].entry))
			continue;
		picks[i].after_skip = skip;
		skip = next;
	}
}

bool dbf_window_looks_ahead(const struct dbf_window *window)
{
	return window->query->exceptions != DBF_UNSET ||
	       window->query->reverse || dbf_wants_neighbours(window->query) ||
	       window->tail != DBF_UNSET;
}

int dbf_window_narrow(struct dbf_window *window, struct dbf_error *err)
{
	if (window->query->exceptions != DBF_UNSET) {
		if (window->following && carry_context(window, err))
			return -1;
		keep_exceptions(window);
	}
	if (dbf_wants_neighbours(window->query) && keep_neighbours(window, err))
		return -1;
	if (window->tail != DBF_UNSET)
		keep_tail(window);
	if (window->query->reverse)
		reverse(window);
	/* A follower shows all that comes later. */
	window->tail = DBF_UNSET;
	return 0;
}
