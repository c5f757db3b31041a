// SPDX-License-Identifier: GPL-2.0-or-later
/* Writing a saved file; dbf_saved.h describes it. */
#include "lib/saved/write.h"

#include <stdlib.h>

#include "codec/saved.h"

struct writer {
	struct dbf_saved file;
	FILE *out;
	int errnum;
	const struct dbf_selection *part;
};

static bool grow(struct dbf_saved *file, size_t room)
{
	uint8_t *data = realloc(file->data, room);

	if (data)
		file->data = data;
	return data;
}

/* Ends the chunk under way, and writes out all that has been gathered. */
static void flush(struct writer *writer)
{
	struct dbf_saved *file = &writer->file;

	dbf_saved_end_chunk(file);
	if (file->failed)
		writer->errnum = ENOMEM;
	if (!writer->errnum &&
	    fwrite(file->data, 1, file->size, writer->out) != file->size)
		writer->errnum = errno;
	file->size = 0;
}

static struct dbf_saved *next_chunk(struct writer *writer, char type)
{
	flush(writer);
	dbf_saved_begin_chunk(&writer->file, type);
	return &writer->file;
}

static void put_info(struct dbf_saved *file, const struct dbf_info *info)
{
	dbf_saved_put_text(file, info->release);
	dbf_saved_put_text(file, info->arch);
	dbf_saved_put_text(file, info->stop_reason);
	dbf_saved_put(file, info->stop_time, info->boot_time,
		      info->format_version, info->active, info->stoppable,
		      info->damaged);
	dbf_saved_put_text(file, info->host);
	dbf_saved_put(file, info->taint, info->alive_time,
		      info->alive_monotonic, info->shortages);
	dbf_saved_put_text(file, info->clock);
	dbf_saved_put(file, info->previous);
}

static void put_cause(struct dbf_saved *file, const struct dbf_stop *stop,
		      bool is_end)
{
	int64_t reason = DBF_STOP_SYSCTL;

	while (reason <= DBF_STOP_SHUTDOWN &&
	       strcmp(stop->reason, dbf_stop_reason_name(reason)) != 0)
		reason++;
	dbf_saved_put(file, is_end,
		      reason <= DBF_STOP_SHUTDOWN ? reason : DBF_UNKNOWN,
		      stop->time, stop->monotonic, (int64_t)stop->ip, stop->cpu,
		      stop->pid,
		      stop->context ? (int)stop->context - 1 : DBF_UNKNOWN);
	dbf_saved_put_text(file, stop->task);
	dbf_saved_put_text(file, stop->symbol);
	dbf_saved_put_text(file, stop->words);
}

/* Whether the view has text that the log's records cannot give again. */
static bool needs_text(const struct dbf_log *log, const struct dbf_view *view)
{
	if (!dbf_text_view(log, view->name))
		return false;
	if (!strcmp(view->name, DBF_HEX_ASCII))
		return dbf_log_view(log, DBF_SPRINTF);
	return !dbf_view_is_builtin(view->name);
}

static bool takes(const struct writer *writer, const struct dbf_log *log,
		  const struct dbf_entry *entry)
{
	return !writer->part ||
	       writer->part->takes(writer->part->context, log, entry);
}

static void save_view(struct writer *writer, struct dbf_view *view,
		      int64_t number)
{
	const struct dbf_selection *part = writer->part;
	struct dbf_view cut = { .path = view->path };
	struct dbf_error cause = { 0 };
	struct dbf_input *in = NULL;
	char piece[DBF_SAVED_CHUNK_TARGET];
	ssize_t got;

	if (needs_text(view->log, view) && part && part->cut) {
		cut.text = part->cut(part->context, view);
		in = cut.text.data ? dbf_view_open(&cut, &cause) : NULL;
	} else if (needs_text(view->log, view)) {
		in = dbf_view_open(view, &cause);
	}
	do {
		struct dbf_saved *file = next_chunk(writer, DBF_CHUNK_VIEW);

		got = in ? dbf_input_read(in, piece, sizeof(piece), &cause) : 0;
		dbf_saved_put(file, number);
		dbf_saved_put_text(file, view->name);
		dbf_saved_put(file, in != NULL);
		dbf_saved_put_bytes(file, piece, got > 0 ? (size_t)got : 0);
	} while (got == (ssize_t)sizeof(piece));
	if (in && in->damage && !view->noted)
		dbf_fail(&cause, "%s: %s", in->name, in->damage);
	if (cause.code)
		dbf_damage(dbf_log_state(view->log)->source, "%s", cause.text);
	dbf_input_close(in);
	dbf_buf_free(&cut.text);
}

static uint32_t entry_flags(const struct dbf_record *record)
{
	return (record->exception ? DBF_SAVED_EXCEPTION : 0) |
	       (record->cut ? DBF_SAVED_CUT : 0) |
	       (record->newline ? DBF_SAVED_NEWLINE : 0) |
	       (record->monotonic ? DBF_SAVED_MONOTONIC : 0) |
	       (record->printk_time ? DBF_SAVED_PRINTK : 0) |
	       (record->context ? DBF_SAVED_CONTEXT : 0) |
	       (record->pid ? DBF_SAVED_PID : 0);
}

static void put_record(struct dbf_saved *file, const struct dbf_log *log,
		       const struct dbf_entry *entry)
{
	struct dbf_record record;

	dbf_log_unpack(log, entry, &record);
	if (record.kind == DBF_RECORD_GAP) {
		dbf_saved_put(file, record.kind, record.area, record.loss,
			      record.lost);
	} else if (record.kind == DBF_RECORD_LINE) {
		dbf_saved_put(file, record.kind);
		dbf_saved_put_bytes(file, record.data, record.size);
	} else {
		const struct dbf_saved_entry saved = {
			.flags = record.kind | entry_flags(&record),
			.area = record.area,
			.level = record.level,
			.cpu = record.cpu,
			.context = record.context - 1,
			.pid = record.pid,
			.time = (uint64_t)record.time,
			.monotonic = (uint64_t)record.monotonic,
			.printk = (uint64_t)record.printk_time,
			.caller_id = entry->caller,
			.caller = record.caller,
			.symbol = record.symbol,
			.data = record.data,
			.size = record.size,
		};

		dbf_saved_put_entry(file, &saved);
	}
}

static void save_log(struct writer *writer, const struct dbf_log *log,
		     int64_t number)
{
	const struct dbf_log_state *state = dbf_log_state(log);
	struct dbf_saved *file = next_chunk(writer, DBF_CHUNK_LOG);
	int flags = (log->closed ? DBF_SAVED_CLOSED : 0) |
		    (dbf_log_is_text(log) ? DBF_SAVED_TEXT : 0);
	/* Sources set these three by themselves too. */
	uint32_t log_flags = (log->flags & ~(uint32_t)DBF_LOG_CLOSED) |
			     (log->closed ? DBF_LOG_CLOSED : 0) |
			     (log->has_pid ? DBF_LOG_PID : 0) |
			     (log->kernel ? DBF_LOG_KERNEL : 0);
	bool started = false;

	dbf_saved_put(file, number);
	dbf_saved_put_text(file, log->name);
	dbf_saved_put(file, flags, log->level, log->areas, log->pages,
		      log->buf_size, log->word_size, log->written,
		      log->overwritten, log->dropped, log->cut, log_flags,
		      log->rings, log->kept_area, (int64_t)state->epoch,
		      log->bytes);
	for (size_t i = 0; i < state->fields.count; i++) {
		dbf_saved_put(next_chunk(writer, DBF_CHUNK_FIELD), number);
		dbf_saved_put_bytes(file, state->fields.items[i].text,
				    state->fields.items[i].size);
	}
	for (size_t i = 0; i < state->views.count; i++)
		save_view(writer, dbf_view_at(log, i), number);
	dbf_for_each_entry(entry, &state->store) {
		if (writer->errnum || !takes(writer, log, entry))
			continue;
		if (!started || file->size >= DBF_SAVED_CHUNK_TARGET)
			dbf_saved_put(next_chunk(writer, DBF_CHUNK_RECORDS),
				      number);
		started = true;
		put_record(file, log, entry);
	}
}

int dbf_save_part(struct dbf_source *source, const struct dbf_selection *part,
		  FILE *out, struct dbf_error *err)
{
	struct writer writer = { .file.grow = grow, .out = out, .part = part };
	struct dbf_info *info = &source->info;
	struct dbf_saved *file = &writer.file;
	int64_t number = 0;
	bool was_damaged;

	for (size_t i = 0; i < source->nr_logs; i++)
		if (takes(&writer, source->logs[i], NULL) &&
		    dbf_load_log(source, source->logs[i], err))
			return -1;
	was_damaged = info->damaged;
	dbf_saved_start(file);
	dbf_saved_begin_chunk(file, DBF_CHUNK_INFO);
	put_info(file, info);
	if (info->stop)
		put_cause(next_chunk(&writer, DBF_CHUNK_CAUSE), info->stop,
			  false);
	if (info->end)
		put_cause(next_chunk(&writer, DBF_CHUNK_CAUSE), info->end,
			  true);
	for (size_t i = 0; i < source->nr_properties; i++) {
		next_chunk(&writer, DBF_CHUNK_PROPERTY);
		dbf_saved_put_text(file, source->properties[i].key);
		dbf_saved_put_text(file, source->properties[i].value);
	}
	for (size_t i = 0; i < source->nr_logs; i++)
		if (takes(&writer, source->logs[i], NULL))
			save_log(&writer, source->logs[i], number++);
	/* The text of some views is not read until it is saved. */
	if (info->damaged != was_damaged)
		put_info(next_chunk(&writer, DBF_CHUNK_INFO), info);
	if (!source->error->code)
		next_chunk(&writer, DBF_CHUNK_END);
	flush(&writer);
	if (fflush(out) && !writer.errnum)
		writer.errnum = errno;
	free(writer.file.data);
	if (writer.errnum)
		dbf_fail_errno(source->error, writer.errnum,
			       "cannot write the saved file");
	return dbf_take_error(source, err);
}

int dbf_save(struct dbf_source *source, FILE *out, struct dbf_error *err)
{
	return dbf_save_part(source, NULL, out, err);
}
