// SPDX-License-Identifier: GPL-2.0-or-later
/* A reader: it merges its feeds by time, and filters the result. */
#include <stdlib.h>

#include "lib/live/live.h"
#include "lib/query/filter.h"
#include "lib/query/overlay.h"
#include "lib/query/window.h"

struct dbf_reader {
	struct dbf_source *source;
	struct dbf_filter filter;
	struct dbf_feeds feeds;
	struct dbf_merge merge;
	struct dbf_window window;
	struct dbf_watch watch;
	struct dbf_record record;
	struct dbf_decoder decoder;
	struct dbf_buf rendered;
};

static void unpack(struct dbf_reader *reader, struct dbf_pick pick)
{
	const struct dbf_feed *feed = &reader->feeds.at[pick.owner];
	struct dbf_record *record = &reader->record;

	dbf_log_unpack(feed->log, pick.entry, record);
	record->after_skip = pick.after_skip;
	if (record->kind == DBF_RECORD_INCIDENT) {
		memcpy(&record->incident, record->data, record->size);
		record->data = record->incident->words;
		record->size = strlen(record->data);
	}
	if (pick.entry->has_text)
		dbf_overlay_unpack(record);
	reader->decoder.count = 0;
	if ((record->kind == DBF_RECORD_DATA &&
	     !dbf_decode(&reader->decoder, record)) ||
	    (feed->rendering != DBF_RENDER_FIELDS &&
	     !dbf_apply_view(record, feed->rendering, &reader->rendered)))
		dbf_fail_memory(reader->source->error);
}

/*
 * Returns true with the next record that passes the filters, unpacked. Where the
 * entries around matches are wanted, it need not match.
 */
static bool next_match(struct dbf_reader *reader, struct dbf_pick *pick)
{
	while (dbf_merge_next(&reader->merge, pick)) {
		const struct dbf_log *log = reader->feeds.at[pick->owner].log;
		bool match;

		dbf_watch_merged(&reader->watch, log, pick->entry);
		if (!dbf_filter_admits(&reader->filter, log, pick->entry))
			continue;
		unpack(reader, *pick);
		if (reader->source->error->code)
			break;
		match = dbf_filter_matches(&reader->filter, &reader->record,
					   &reader->decoder);
		pick->fate = match ? DBF_MATCHED : DBF_SKIPPED;
		if (match || dbf_wants_neighbours(reader->feeds.query))
			return true;
	}
	return false;
}

static void start_pass(struct dbf_reader *reader)
{
	struct dbf_window *window = &reader->window;
	struct dbf_source *source = reader->source;
	struct dbf_feeds *feeds = &reader->feeds;
	struct dbf_pick pick;

	if (dbf_feeds_fill(feeds) ||
	    (!reader->filter.query && dbf_filter_init(&reader->filter, feeds)))
		return;
	for (size_t i = 0; i < feeds->count; i++) {
		dbf_merge_add(&reader->merge, &feeds->at[i].context, i,
			      source->error);
		dbf_merge_add(&reader->merge, feeds->at[i].records, i,
			      source->error);
	}
	if (!dbf_window_looks_ahead(window))
		return;
	while (next_match(reader, &pick))
		dbf_allocated(source,
			      dbf_append(window->picks, window->count, pick));
	dbf_window_narrow(window);
}

static void end_pass(struct dbf_reader *reader)
{
	dbf_feeds_free(&reader->feeds);
	reader->window.count = 0;
	reader->window.next = 0;
	dbf_merge_free(&reader->merge);
}

static int prepare_source(struct dbf_source *source,
			  const struct dbf_query *query, bool follow)
{
	if (source->following)
		return dbf_refuse_as(
			source, DBF_ERR_USAGE, 0,
			"a follower has used it up (open it again)");
	if (dbf_query_check(query, source->error))
		return -1;
	if (follow && query->reverse)
		return dbf_fail_as(
			source->error, DBF_ERR_USAGE,
			"a follower cannot start with the newest entry (leave out --reverse)");
	source->following = follow;
	source->forgetful = follow && query->forget;
	if (query->position && dbf_position_set(source, query->position))
		return -1;
	if (!dbf_source_grows(source))
		return dbf_query_check_globs(query, source, source->error);
	if (dbf_query_check_globs(query, source, NULL))
		dbf_note(source, "waiting for logs that do not exist yet");
	/* A snapshot that was taken before has no cursor to go on from. */
	for (size_t i = 0; i < source->nr_logs; i++)
		dbf_log_unload(source->logs[i]);
	return 0;
}

static struct dbf_reader *new_reader(struct dbf_source *source,
				     const struct dbf_query *query, bool follow,
				     struct dbf_error *err)
{
	struct dbf_reader *reader = calloc(1, sizeof(*reader));

	if (!query)
		query = &dbf_query_all;
	if (dbf_allocated(source, reader) &&
	    !prepare_source(source, query, follow)) {
		reader->source = reader->feeds.source = source;
		reader->feeds.query = reader->window.query = query;
		reader->window.feeds = &reader->feeds;
		reader->window.tail = query->tail;
		start_pass(reader);
	}
	if (!dbf_take_error(source, err))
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
	struct dbf_window *window = &reader->window;
	bool more = window->next < window->count;
	struct dbf_pick pick;

	*record = &reader->record;
	if (more)
		unpack(reader, window->picks[window->next++]);
	else
		more = next_match(reader, &pick);
	return dbf_take_error(reader->source, err) ? -1 : more;
}

int dbf_poll(struct dbf_reader *reader, struct dbf_error *err)
{
	struct dbf_source *source = reader->source;

	if (!dbf_source_grows(source))
		return 0;
	end_pass(reader);
	for (size_t i = 0; i < source->nr_logs; i++)
		dbf_log_unload(source->logs[i]);
	dbf_source_trim(source);
	source->type->refresh(source);
	dbf_source_sort(source);
	start_pass(reader);
	return dbf_take_error(source, err) ? -1 : 1;
}

char *dbf_reader_position(const struct dbf_reader *reader,
			  struct dbf_error *err)
{
	char *text = dbf_position_get(reader->source);

	dbf_take_error(reader->source, err);
	return text;
}

void dbf_reader_free(struct dbf_reader *reader)
{
	if (!reader)
		return;
	end_pass(reader);
	free(reader->window.picks);
	dbf_buf_free(&reader->rendered);
	dbf_decoder_free(&reader->decoder);
	dbf_filter_free(&reader->filter);
	free(reader);
}
