// SPDX-License-Identifier: GPL-2.0-or-later
#include "lib/log.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>

#include <uapi/dbf_format.h>

#include "util/times.h"

/*
 * A writer reads the clock before it takes its slots, and may be interrupted
 * in between, so neighbours can be out of order by a little.
 */
#define CLOCK_STEP_MIN (DBF_SECOND / 2)
#define CLOCK_STEPS_NOTED 10

struct dbf_log *dbf_log_add(struct dbf_source *source, const char *name,
			    struct dbf_error *err)
{
	static const char *const no_views[] = { NULL };
	struct dbf_log **logs = dbf_array_grow(source->logs, &source->logs_room,
					       source->nr_logs,
					       sizeof(struct dbf_log *));
	struct dbf_log_state *state = calloc(1, sizeof(*state));

	if (logs)
		source->logs = logs;
	name = dbf_keep(source, name, SIZE_MAX);
	if (!logs || !state || !name) {
		free(state);
		dbf_fail_memory(err);
		return NULL;
	}
	state->log = (struct dbf_log){
		.name = name,
		.views = no_views,
		.level = DBF_UNKNOWN,
		.areas = DBF_UNKNOWN,
		.pages = DBF_UNKNOWN,
		.buf_size = DBF_UNKNOWN,
		.word_size = DBF_UNKNOWN,
		.written = DBF_UNKNOWN,
		.overwritten = DBF_UNKNOWN,
		.dropped = DBF_UNKNOWN,
		.cut = DBF_UNKNOWN,
		.entries = DBF_UNKNOWN,
		.lost = DBF_UNKNOWN,
	};
	state->source = source;
	state->number = source->nr_logs;
	logs[source->nr_logs++] = &state->log;
	return &state->log;
}

void dbf_log_free(struct dbf_log *log)
{
	struct dbf_log_state *state = dbf_log_state(log);

	for (size_t i = 0; i < state->nr_views; i++)
		dbf_buf_free(&state->views[i].text);
	free(state->views);
	free(state->view_names);
	free(state->area_times);
	dbf_store_free(&state->store);
	dbf_store_free(&state->follow.context);
	dbf_names_free(&state->follow.seen);
	dbf_names_free(&state->follow.areas);
	free(state);
}

void **dbf_log_private(struct dbf_log *log)
{
	return &dbf_log_state(log)->private;
}

struct dbf_view *dbf_log_view(const struct dbf_log *log, const char *name)
{
	struct dbf_log_state *state = dbf_log_state(log);

	for (size_t i = 0; i < state->nr_views; i++)
		if (!strcmp(state->views[i].name, name))
			return &state->views[i];
	return NULL;
}

static struct dbf_view *append_view(struct dbf_log_state *state,
				    const char *name)
{
	size_t count = state->nr_views;
	struct dbf_view *views;
	const char **names;

	name = dbf_keep(state->source, name, SIZE_MAX);
	views = dbf_array_grow(state->views, &state->views_room, count,
			       sizeof(*views));
	if (views)
		state->views = views;
	if (!name || !views)
		return NULL;
	names = dbf_array_grow(state->view_names, &state->view_names_room,
			       count + 1, sizeof(*names));
	if (!names)
		return NULL;
	names[count] = name;
	names[count + 1] = NULL;
	state->view_names = names;
	state->log.views = names;
	views[count] = (struct dbf_view){ .name = name };
	return &views[state->nr_views++];
}

struct dbf_view *dbf_log_new_view(struct dbf_log *log, const char *name,
				  const char *path, struct dbf_error *err)
{
	struct dbf_log_state *state = dbf_log_state(log);
	struct dbf_view *view = dbf_log_view(log, name);

	if (!view)
		view = append_view(state, name);
	if (view && path)
		view->path = dbf_keep(state->source, path, SIZE_MAX);
	if (view && (view->path || !path))
		return view;
	dbf_fail_memory(err);
	return NULL;
}

int dbf_log_add_view(struct dbf_log *log, const char *view,
		     struct dbf_error *err)
{
	return dbf_log_new_view(log, view, NULL, err) ? 0 : -1;
}

struct dbf_input *dbf_view_open(const struct dbf_view *view,
				struct dbf_error *err)
{
	int fd;

	if (view->text.data)
		return dbf_input_from_memory(view->path, view->text.data,
					     view->text.size, err);
	fd = open(view->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	if (fd >= 0)
		return dbf_input_from_fd(view->path, fd, err);
	dbf_fail_access(err, errno, view->path);
	return NULL;
}

long dbf_caller_id(struct dbf_source *source, uint64_t address,
		   const char *symbol, size_t symbol_size)
{
	return dbf_names_add(&source->callers, address, symbol, symbol_size);
}

static void note_clock_step(struct dbf_log_state *state,
			    const struct dbf_entry *entry, uint64_t step)
{
	char time[DBF_TIME_SIZE];

	if (++state->clock_steps > CLOCK_STEPS_NOTED)
		return;
	dbf_format_time(time, entry->time);
	dbf_note(state->source,
		 "%s: the clock stepped back by %" PRIu64
		 ".%03u s, to %s; area %u stays in the order it was written%s",
		 state->log.name, step / DBF_SECOND,
		 (unsigned int)(step % DBF_SECOND / 1000000), time, entry->area,
		 state->clock_steps < CLOCK_STEPS_NOTED ?
			 "" :
			 " (further steps are not reported)");
}

static int add_area_times(struct dbf_log_state *state, unsigned int area,
			  struct dbf_error *err)
{
	size_t known = state->nr_area_times;
	int64_t *times = dbf_array_grow(
		state->area_times, &state->nr_area_times, area, sizeof(*times));

	if (!times)
		return dbf_fail_memory(err);
	state->area_times = times;
	while (known < state->nr_area_times)
		times[known++] = INT64_MIN;
	return 0;
}

static int watch_clock(struct dbf_log_state *state,
		       const struct dbf_entry *entry, struct dbf_error *err)
{
	int64_t *last;
	uint64_t step;

	if (entry->area >= state->nr_area_times &&
	    add_area_times(state, entry->area, err))
		return -1;
	last = &state->area_times[entry->area];
	step = (uint64_t)*last - (uint64_t)entry->time;
	if (entry->time < *last && step >= CLOCK_STEP_MIN)
		note_clock_step(state, entry, step);
	*last = entry->time;
	return 0;
}

static int fail_impossible(const struct dbf_log *log, struct dbf_error *err)
{
	return dbf_fail_as(err, DBF_ERR_DAMAGED,
			   "%s: %s has an impossible entry",
			   dbf_log_state(log)->source->info.name, log->name);
}

int dbf_log_store(struct dbf_log *log, struct dbf_entry *entry,
		  const char *data, size_t size, struct dbf_error *err)
{
	struct dbf_log_state *state = dbf_log_state(log);

	if (size > INT32_MAX)
		return fail_impossible(log, err);
	entry->size = (uint32_t)size;
	if (entry->kind == DBF_RECORD_TEXT && !entry->newline && entry->size &&
	    data[entry->size - 1] == '\n') {
		entry->newline = true;
		entry->size--;
	}
	if (!dbf_log_is_text(log) && watch_clock(state, entry, err))
		return -1;
	return dbf_store_add(&state->store, entry, data, err);
}

int dbf_log_append(struct dbf_log *log, const struct dbf_record *record,
		   struct dbf_error *err)
{
	struct dbf_log_state *state = dbf_log_state(log);
	const char *symbol = record->symbol ? record->symbol : "";
	struct dbf_entry entry = {
		.time = record->time,
		.area = (uint16_t)record->area,
		.cpu = (uint16_t)record->cpu,
		.kind = (uint8_t)record->kind,
		.level = (uint8_t)record->level,
		.exception = record->exception,
		.cut = record->cut,
		.newline = record->newline,
	};
	long caller;

	if (record->kind == DBF_RECORD_GAP)
		return dbf_log_gap(log, record->area, record->lost,
				   record->loss, err);
	if (record->area >= DBF_MAX_AREAS)
		return fail_impossible(log, err);
	caller = dbf_caller_id(state->source, record->caller, symbol,
			       strlen(symbol));
	if (caller < 0)
		return dbf_fail_memory(err);
	entry.caller = (uint32_t)caller;
	return dbf_log_store(log, &entry, record->data, record->size, err);
}

int dbf_log_gap(struct dbf_log *log, unsigned int area, int64_t lost,
		enum dbf_loss loss, struct dbf_error *err)
{
	if (!lost)
		return 0;
	return dbf_store_gap(&dbf_log_state(log)->store, area,
			     lost < 0 ? DBF_UNKNOWN : lost, loss, err);
}

void dbf_log_unpack(const struct dbf_log *log, const struct dbf_entry *entry,
		    struct dbf_record *record)
{
	const struct dbf_name *callers =
		dbf_log_state(log)->source->callers.items;

	*record = (struct dbf_record){
		.log = log,
		.data = dbf_entry_data(entry),
		.size = entry->size,
		.time = entry->time,
		.kind = entry->kind,
		.loss = entry->loss,
		.area = entry->area,
		.cpu = entry->cpu,
		.level = entry->level,
		.exception = entry->exception,
		.cut = entry->cut,
		.newline = entry->newline,
	};
	if (entry->kind == DBF_RECORD_GAP) {
		record->lost = dbf_entry_gap(entry).lost;
		record->data = "";
		record->size = 0;
	} else if (entry->kind != DBF_RECORD_LINE) {
		record->caller = callers[entry->caller].number;
		record->symbol = callers[entry->caller].text;
	}
}

static void count_records(struct dbf_log_state *state)
{
	const struct dbf_entry *entry = dbf_store_at(&state->store, 0);
	struct dbf_log *log = &state->log;

	log->entries = 0;
	log->lost = dbf_log_is_text(log) ? DBF_UNKNOWN : 0;
	log->first_time = 0;
	log->last_time = 0;
	for (; entry; entry = dbf_store_next(&state->store, entry)) {
		if (entry->kind == DBF_RECORD_GAP)
			log->lost = dbf_add_lost(log->lost,
						 dbf_entry_gap(entry).lost);
		if (!dbf_entry_is_timed(entry))
			continue;
		if (!log->entries || entry->time < log->first_time)
			log->first_time = entry->time;
		if (!log->entries || entry->time > log->last_time)
			log->last_time = entry->time;
		log->entries++;
	}
}

int dbf_load_log(struct dbf_source *source, const struct dbf_log *log,
		 struct dbf_error *err)
{
	struct dbf_log_state *state = dbf_log_state(log);

	if (state->loaded)
		return 0;
	if (source->type->load &&
	    source->type->load(source, &state->log, err)) {
		dbf_store_free(&state->store);
		return -1;
	}
	count_records(state);
	state->loaded = true;
	return 0;
}

void dbf_log_unload(const struct dbf_log *log)
{
	dbf_store_free(&dbf_log_state(log)->store);
	dbf_log_state(log)->loaded = false;
}
