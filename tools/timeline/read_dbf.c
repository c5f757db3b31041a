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
#include "util/times.h"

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

typedef ARRAY(struct log_state) states_t;

static struct log_state *state_of(states_t *states, const struct dbf_log *log)
{
	for (size_t i = 0; i < states->count; i++)
		if (states->at[i].log == log)
			return &states->at[i];
	array_push(*states, (struct log_state){ .log = log, .at_seam = true });
	return &states->at[states->count - 1];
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

static void add_entry(struct source *source, struct log_state *state,
		      const struct dbf_record *record, unsigned long number)
{
	size_t before = source->stamps.count;
	struct entry entry = {
		.time.whole = record->time / DBF_SECOND,
		.time.fraction =
			(double)(record->time % DBF_SECOND) / DBF_SECOND,
		.time.decimals = record->time % 1000 ? 9 : 6,
		.unit = 1,
		.line = number,
		.cpu = record->kind == DBF_RECORD_LINE ? -1 : (int)record->cpu,
	};

	if (state->at_seam || state->after_gap || record->area != state->area)
		add_place(state, source);
	read_log_message(source, record->data, &entry,
			 record->kind != DBF_RECORD_LINE);
	if (source->stamps.count > before &&
	    source->stamps.at[before].tag == TAG_ID)
		state->has_events = true;
	state->stamps_after = source->stamps.count;
	state->area = record->area;
	state->at_seam = record->exception;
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

static void read_records(struct source *source, struct dbf_reader *reader)
{
	const struct dbf_record *record;
	unsigned long entries = 0;
	bool any_events = false;
	states_t states = { 0 };
	int more;

	while ((more = dbf_next(reader, &record, &cli_err)) > 0) {
		struct log_state *state = state_of(&states, record->log);

		if (record->kind == DBF_RECORD_GAP) {
			state->after_gap = true;
			state->lost += record->lost > 0 ? record->lost : 0;
			state->lost_uncounted |= record->lost <= 0;
		} else if (record->kind != DBF_RECORD_LINE || source->field) {
			add_entry(source, state, record, ++entries);
		}
		any_events |= state->has_events;
	}
	if (more < 0)
		source_fail(source, "%s", cli_err.text);
	/* That some other driver's log has wrapped excuses no missing event. */
	for (size_t i = 0; i < states.count; i++)
		if (states.at[i].has_events || !any_events)
			take_losses(source, &states.at[i]);
}

bool read_dbf(struct source *source, const char *path)
{
	const struct dbf_options options = cli_open_options();
	struct dbf_source *logs = dbf_open(path, &options, &cli_err);
	struct dbf_query *query = logs ? dbf_query_new(&cli_err) : NULL;
	struct dbf_reader *reader = NULL;

	if (query && (!source->only ||
		      !dbf_query_set(query, "log", source->only, &cli_err)))
		reader = dbf_read(logs, query, &cli_err);
	if (!reader) {
		/* libdbf names @path, which may be our copy of a pipe. */
		bool named = !strncmp(cli_err.text, path, strlen(path));

		source_say(source, "", 0, "%s%s", named ? source->path : "",
			   cli_err.text + (named ? strlen(path) : 0));
		return false;
	}
	read_records(source, reader);
	source->damaged |= dbf_source_info(logs)->damaged;
	dbf_reader_free(reader);
	dbf_query_free(query);
	dbf_close(logs);
	return true;
}
