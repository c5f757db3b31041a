// SPDX-License-Identifier: GPL-2.0-or-later
/* Narrowing the records that pass the filters: --tail, --exceptions, -A and -B. */
#include "lib/query/window.h"

/*
 * Mark the entries that lead up to a match, or to the end. With --exceptions, a
 * match is an exception, each log counts for itself, and the kernel's messages stay.
 */
static void reach_back(struct dbf_window *window, bool by_log)
{
	int64_t reach = by_log ? window->query->exceptions :
				 window->query->before;

	for (size_t i = 0; i < window->feeds->count; i++)
		window->feeds->at[i].wanted = reach;
	for (size_t i = window->count; i--;) {
		struct dbf_pick *pick = &window->picks[i];
		struct dbf_feed *feed =
			&window->feeds->at[by_log ? pick->owner : 0];

		if (dbf_entry_is_marker(pick->entry) ||
		    (by_log && feed->log->kernel))
			continue;
		if (by_log ? pick->entry->exception :
			     pick->fate == DBF_MATCHED) {
			feed->wanted = reach;
			feed->matched = true;
		} else if (feed->wanted-- > 0) {
			pick->fate = feed->matched ? DBF_SHOWN : DBF_CARRIED;
		} else {
			pick->fate = DBF_SKIPPED;
		}
	}
}

/* Returns whether to keep an entry that reach_back() has judged. */
static bool reach_forward(struct dbf_window *window, struct dbf_pick *pick)
{
	if (pick->fate == DBF_MATCHED)
		window->owed = window->query->after;
	else if (window->owed-- > 0)
		pick->fate = DBF_SHOWN;
	window->skipped |= pick->fate == DBF_SKIPPED;
	if (pick->fate < DBF_SHOWN)
		return false;
	pick->after_skip = window->shown && window->skipped &&
			   dbf_wants_neighbours(window->query);
	window->shown = true;
	window->skipped = false;
	return true;
}

/* Keep the matches, the entries around them, and every marker: a gap may hide one. */
static void keep_neighbours(struct dbf_window *window)
{
	size_t kept = 0;

	reach_back(window, window->query->exceptions != DBF_UNSET);
	for (size_t i = 0; i < window->count; i++) {
		struct dbf_pick pick = window->picks[i];
		struct dbf_log_state *state =
			dbf_log_state(window->feeds->at[pick.owner].log);

		if (dbf_entry_is_marker(pick.entry) ||
		    reach_forward(window, &pick))
			window->picks[kept++] = pick;
		else if (pick.fate == DBF_CARRIED &&
			 dbf_source_grows(state->source) &&
			 dbf_entry_is_timed(pick.entry))
			dbf_store_add(&state->follow.context, pick.entry,
				      dbf_entry_data(pick.entry),
				      state->source->error);
	}
	window->count = kept;
}

static void keep_tail(struct dbf_window *window)
{
	size_t first = window->count;
	int64_t kept = 0;

	for (size_t i = window->count; i--;) {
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

void dbf_window_narrow(struct dbf_window *window)
{
	if (window->query->exceptions != DBF_UNSET ||
	    dbf_wants_neighbours(window->query))
		keep_neighbours(window);
	if (window->tail != DBF_UNSET)
		keep_tail(window);
	if (window->query->reverse)
		reverse(window);
	/* A follower shows all that comes later. */
	window->tail = DBF_UNSET;
}
