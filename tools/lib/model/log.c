// SPDX-License-Identifier: GPL-2.0-or-later
/* A log and its records. */
#include <stdlib.h>

#include "lib/model/source.h"
#include "util/times.h"

struct dbf_log *dbf_log_add(struct dbf_source *source, const char *name)
{
	static const char *const no_views[] = { NULL };
	struct dbf_log_state *state =
		calloc(1, sizeof(*state) + strlen(name) + 1);

	if (!state || !dbf_append(source->logs, source->nr_logs, &state->log)) {
		free(state);
		dbf_fail_memory(source->error);
		return NULL;
	}
	state->log = (struct dbf_log){
		.name = memcpy(state + 1, name, strlen(name) + 1),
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
		.rings = DBF_UNKNOWN,
		.kept_area = DBF_UNKNOWN,
		.sites = DBF_UNKNOWN,
		.bytes = DBF_UNKNOWN,
	};
	state->source = source;
	state->number = source->logs_added++;
	return &state->log;
}

void dbf_log_free(struct dbf_log *log)
{
	struct dbf_log_state *state = dbf_log_state(log);

	for (size_t i = 0; i < state->views.count; i++) {
		struct dbf_view *view = dbf_view_at(log, i);

		dbf_buf_free(&view->text);
		free(view);
	}
	dbf_names_free(&state->views);
	free(state->view_names);
	dbf_names_free(&state->strings);
	dbf_names_free(&state->fields);
	dbf_store_free(&state->store);
	dbf_store_free(&state->follow.context);
	dbf_names_free(&state->follow.seen);
	dbf_names_free(&state->follow.areas);
	free(state);
}

void dbf_log_set_flags(struct dbf_log *log, uint32_t flags)
{
	log->closed = flags & DBF_LOG_CLOSED;
	log->stopped = flags & DBF_LOG_STOPPED;
	log->keep_first = flags & DBF_LOG_KEEP_FIRST;
	log->per_cpu = flags & DBF_LOG_PER_CPU;
	log->has_pid = flags & DBF_LOG_PID;
	log->kernel = flags & DBF_LOG_KERNEL;
	log->persistent = flags & DBF_LOG_PERSISTENT;
	log->payload = flags & DBF_LOG_PAYLOAD;
	log->sites = DBF_LOG_SITES(flags) < 0 ? DBF_UNKNOWN :
						DBF_LOG_SITES(flags);
	log->flags = flags;
}

void dbf_log_set_bytes(struct dbf_log *log, int64_t page_size)
{
	if (log->pages >= 0 && log->areas > 0 && log->rings > 0 &&
	    page_size > 0)
		log->bytes =
			(int64_t)((uint64_t)page_size * (uint64_t)log->pages *
				  (uint64_t)log->areas * (uint64_t)log->rings);
}

static bool is_possible(const struct dbf_log *log, bool possible)
{
	struct dbf_source *source = dbf_log_state(log)->source;

	if (!possible)
		dbf_refuse_as(source, DBF_ERR_DAMAGED, 0,
			      "%s has an impossible entry", log->name);
	return possible;
}

/*
 * Where the kernel's log does not hold printk's records, each pr_cont() is an entry.
 * A message that merely lacks its newline looks the same, but need not be followed
 * at once.
 */
static bool continues_message(const struct dbf_entry *last,
			      const struct dbf_entry *entry)
{
	return last && last->kind == DBF_RECORD_TEXT && !last->newline &&
	       !last->cut && entry->kind == DBF_RECORD_TEXT &&
	       entry->cpu == last->cpu && entry->context == last->context &&
	       (uint64_t)entry->time - (uint64_t)last->time < DBF_SECOND;
}

void dbf_log_store(struct dbf_log *log, struct dbf_entry *entry,
		   const char *data, size_t size)
{
	struct dbf_log_state *state = dbf_log_state(log);
	struct dbf_entry *last = dbf_store_at(&state->store, state->store.last);

	if (!is_possible(log, size <= INT32_MAX))
		return;
	entry->size = (uint32_t)size;
	if (entry->kind == DBF_RECORD_TEXT && !entry->newline && entry->size &&
	    data[entry->size - 1] == '\n') {
		entry->newline = true;
		entry->size--;
	}
	if (log->kernel &&
	    !(log->flags & (DBF_LOG_DMESG | DBF_LOG_INCIDENT_LIST)) &&
	    continues_message(last, entry)) {
		last->newline = entry->newline;
		last->cut = entry->cut;
		dbf_store_extend(&state->store, data, entry->size,
				 state->source->error);
		return;
	}
	if (!dbf_log_is_text(log) && !log->kernel && !state->epoch && last &&
	    last->area == entry->area && entry->time < last->time)
		dbf_note_step(log, last->time, entry->time);
	dbf_store_add(&state->store, entry, data, state->source->error);
}

void dbf_log_append(struct dbf_log *log, const struct dbf_record *record)
{
	struct dbf_source *source = dbf_log_state(log)->source;
	const char *symbol = record->symbol ? record->symbol : "";
	struct dbf_entry entry = {
		.pid = record->pid,
		.area = (uint16_t)record->area,
		.cpu = (uint16_t)record->cpu,
		.kind = (uint8_t)record->kind,
		.level = (uint8_t)record->level,
		.context = (uint8_t)record->context,
		.exception = record->exception,
		.cut = record->cut,
		.newline = record->newline,
	};

	if (record->kind == DBF_RECORD_GAP) {
		dbf_log_gap(log, record->area, record->lost, record->loss);
	} else if (is_possible(log, record->area < DBF_MAX_AREAS)) {
		entry.caller = dbf_index_of(source, &source->callers,
					    record->caller, symbol,
					    strlen(symbol));
		dbf_log_stamp(log, &entry, record->time, record->monotonic,
			      record->printk_time);
		dbf_log_store(log, &entry, record->data, record->size);
	}
}

void dbf_log_gap(struct dbf_log *log, unsigned int area, int64_t lost,
		 enum dbf_loss loss)
{
	struct dbf_log_state *state = dbf_log_state(log);

	if (lost)
		dbf_store_gap(&state->store, area,
			      lost < 0 ? DBF_UNKNOWN : lost, loss,
			      state->source->error);
}

/* The mirror of printk's records knows a line's level, and not who wrote it. */
static void unpack_message(struct dbf_record *record)
{
	if (!(record->log->flags & DBF_LOG_DMESG)) {
		record->level = DBF_NO_LEVEL;
	} else if (!dbf_log_is_text(record->log)) {
		record->cpu = DBF_NO_CPU;
		record->context = DBF_CONTEXT_UNKNOWN;
		record->caller = 0;
		record->symbol = NULL;
	}
}

void dbf_log_unpack(const struct dbf_log *log, const struct dbf_entry *entry,
		    struct dbf_record *record)
{
	const struct dbf_source *source = dbf_log_state(log)->source;
	const struct dbf_name *callers = source->callers.items;

	*record = (struct dbf_record){
		.log = log,
		.data = dbf_entry_data(entry),
		.size = entry->size,
		.kind = entry->kind,
		.area = entry->area,
		.cpu = entry->cpu,
		.level = entry->level,
		.exception = entry->exception,
		.cut = entry->cut,
		.newline = entry->newline,
	};
	if (entry->kind == DBF_RECORD_GAP) {
		record->lost = dbf_entry_gap(entry).lost;
		record->loss = entry->loss;
		record->data = "";
		record->size = 0;
	} else if (entry->kind != DBF_RECORD_LINE) {
		record->caller = callers[entry->caller].number;
		record->symbol = callers[entry->caller].text;
		record->context = entry->context;
		record->pid = entry->pid;
	}
	if (log->kernel && dbf_entry_is_timed(entry))
		unpack_message(record);
	dbf_unpack_times(log, entry, record);
}

static void count_records(struct dbf_log_state *state)
{
	const struct dbf_entry *first = NULL, *last = NULL;
	struct dbf_log *log = &state->log;

	log->entries = 0;
	log->lost = dbf_log_is_text(log) ? DBF_UNKNOWN : 0;
	dbf_for_each_entry(entry, &state->store) {
		if (entry->kind == DBF_RECORD_GAP)
			log->lost = dbf_add_lost(log->lost,
						 dbf_entry_gap(entry).lost);
		if (!dbf_entry_is_timed(entry))
			continue;
		if (!first || entry->time < first->time)
			first = entry;
		if (!last || entry->time > last->time)
			last = entry;
		log->entries++;
	}
	log->first_time = first ? dbf_wall_time(log, first, first->time) : 0;
	log->last_time = last ? dbf_wall_time(log, last, last->time) : 0;
}

int dbf_load_log(struct dbf_source *source, const struct dbf_log *log,
		 struct dbf_error *err)
{
	struct dbf_log_state *state = dbf_log_state(log);

	if (state->loaded)
		return 0;
	/* A source may only have lent it. */
	source = state->source;
	if (state->warning)
		dbf_note(source, "%s", state->warning);
	if (source->type->load)
		source->type->load(source, &state->log);
	if (dbf_take_error(source, err)) {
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
