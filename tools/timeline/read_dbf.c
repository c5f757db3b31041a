// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Whatever libdbf reads, as a source of a timeline.
 *
 * libdbf reports a gap next to the entry that follows it in the same area, but
 * overwritten entries may be much older than that: they could have been written
 * whenever the log was away from the areas that kept theirs. Those moments are
 * the log's "seams".
 */
#include "timeline/input.h"
#include "lib/libdbf.h"
#include "cli/program.h"
#include "util/times.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct log_state {
	const struct dbf_log *log;
	size_t stamps_after; /* how many there were after its latest entry */
	unsigned int area; /* of that entry */
	bool at_seam, after_gap, has_events;
	ARRAY(struct loss) places; /* seams, and where gaps were reported */
	size_t lossy_places; /* how many of those a gap came after */
	uint64_t lost;
	bool lost_uncounted;
};

struct reading {
	struct source *source;
	ARRAY(struct log_state) logs;
	size_t latest;
	unsigned long entries;
};

static struct log_state *state_of(struct reading *reading,
				  const struct dbf_log *log)
{
	struct log_state fresh = { .log = log, .at_seam = true };

	for (size_t tries = 0; tries < reading->logs.count; tries++) {
		if (reading->logs.at[reading->latest].log == log)
			return &reading->logs.at[reading->latest];
		reading->latest = (reading->latest + 1) % reading->logs.count;
	}
	array_push(reading->logs, fresh);
	return &reading->logs.at[reading->logs.count - 1];
}

/* The stretch from the log's latest entry up to now. */
static void add_place(struct log_state *state, const struct source *source)
{
	struct loss place = { state->stamps_after, source->stamps.count };

	array_push(state->places, place);
	if (state->after_gap)
		state->lossy_places = state->places.count;
	state->after_gap = false;
}

static void add_gap(struct log_state *state, const struct dbf_record *gap)
{
	state->after_gap = true;
	if (gap->lost > 0)
		state->lost += gap->lost;
	else
		state->lost_uncounted = true;
}

static int add_entry(struct reading *reading, struct log_state *state,
		     const struct dbf_record *record)
{
	struct source *source = reading->source;
	size_t before = source->stamps.count;
	struct entry entry = {
		.time.whole = record->time / DBF_SECOND,
		.time.fraction =
			(double)(record->time % DBF_SECOND) / DBF_SECOND,
		.time.decimals = record->time % 1000 ? 9 : 6,
		.unit = 1,
		.line = ++reading->entries,
		.cpu = record->kind == DBF_RECORD_LINE ? -1 : (int)record->cpu,
	};

	if (state->at_seam || state->after_gap || record->area != state->area)
		add_place(state, source);
	if (read_log_message(source, record->data, &entry,
			     record->kind != DBF_RECORD_LINE))
		return -1;
	if (source->stamps.count > before &&
	    source->stamps.at[before].tag == TAG_ID)
		state->has_events = true;
	state->stamps_after = source->stamps.count;
	state->area = record->area;
	state->at_seam = record->exception;
	return 0;
}

static void take_losses(struct source *source, struct log_state *state)
{
	if (state->after_gap)
		add_place(state, source);
	for (size_t i = 0; i < state->lossy_places; i++)
		array_push(source->losses, state->places.at[i]);
	source->lost += state->lost;
	source->lost_uncounted |= state->lost_uncounted;
	if (state->log->overwritten == DBF_UNKNOWN)
		source->blind_spot =
			"a view's text does not report loss (use `dbf save`)";
}

/* That some other driver's log has wrapped excuses no missing event. */
static void finish(struct reading *reading)
{
	bool any_events = false;

	for (size_t i = 0; i < reading->logs.count; i++)
		any_events |= reading->logs.at[i].has_events;
	for (size_t i = 0; i < reading->logs.count; i++) {
		struct log_state *state = &reading->logs.at[i];

		if (state->has_events || !any_events)
			take_losses(reading->source, state);
		free(state->places.at);
	}
	free(reading->logs.at);
}

static int read_records(struct source *source, struct dbf_reader *reader)
{
	struct reading reading = { .source = source };
	const struct dbf_record *record;
	struct dbf_error err;
	int more = 0, result = 0;

	while (!result && (more = dbf_next(reader, &record, &err)) > 0) {
		struct log_state *state = state_of(&reading, record->log);

		if (record->kind == DBF_RECORD_GAP)
			add_gap(state, record);
		else if (record->kind == DBF_RECORD_TEXT ||
			 record->kind == DBF_RECORD_DATA ||
			 (record->kind == DBF_RECORD_LINE && source->field))
			result = add_entry(&reading, state, record);
	}
	finish(&reading);
	return more < 0 ? source_fail(source, "%s", err.text) : result;
}

/* libdbf names the @path that it opened, which may be our copy of a pipe. */
static int fail_to_open(struct source *source, const char *path,
			const char *text)
{
	size_t length = strlen(path);

	if (strncmp(text, path, length) != 0)
		return source_fail(source, "%s", text);
	return source_fail(source, "%s%s", source->path, text + length);
}

static void take_note(void *source, enum dbf_note_kind kind, const char *text)
{
	((struct source *)source)->damaged |= kind == DBF_NOTE_DAMAGE;
	cli_warn("%s", text);
}

int read_dbf(struct source *source, const char *path)
{
	const struct dbf_options options = {
		.size = sizeof(options),
		.note = take_note,
		.progress = isatty(STDERR_FILENO) ? cli_progress : NULL,
		.context = source,
	};
	struct dbf_error err;
	struct dbf_source *logs = dbf_open(path, &options, &err);
	struct dbf_query *query = logs ? dbf_query_new(&err) : NULL;
	struct dbf_reader *reader = NULL;
	int result;

	if (query &&
	    (!source->only || !dbf_query_set(query, "log", source->only, &err)))
		reader = dbf_read(logs, query, &err);
	result = reader ? read_records(source, reader) :
			  fail_to_open(source, path, err.text);
	dbf_reader_free(reader);
	dbf_query_free(query);
	dbf_close(logs);
	return result;
}
