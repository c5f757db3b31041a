// SPDX-License-Identifier: GPL-2.0-or-later
/* Writing a saved file; dbf_saved.h describes it. */
#include <errno.h>
#include <stdlib.h>

#include "codec/saved.h"
#include "lib/model/source.h"

struct writer {
	struct dbf_saved file;
	FILE *out;
	int errnum;
};

static bool grow(struct dbf_saved *file, size_t room)
{
	uint8_t *data = realloc(file->data, room);

	if (data)
		file->data = data;
	return data;
}

/* Also writes out all that has been gathered. */
static void end_chunk(struct writer *writer)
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

static void save_info(struct writer *writer, const struct dbf_info *info)
{
	dbf_saved_begin_chunk(&writer->file, DBF_CHUNK_INFO);
	dbf_saved_put_text(&writer->file, info->release);
	dbf_saved_put_text(&writer->file, info->arch);
	dbf_saved_put_text(&writer->file, info->stop_reason);
	dbf_saved_put(&writer->file, info->stop_time, info->boot_time,
		      info->format_version, info->active, info->stoppable,
		      info->damaged);
	dbf_saved_put_text(&writer->file, info->host);
	dbf_saved_put(&writer->file, info->taint, info->alive_time,
		      info->alive_monotonic, info->shortages);
	dbf_saved_put_text(&writer->file, info->clock);
	dbf_saved_put(&writer->file, info->previous);
	end_chunk(writer);
}

static void save_cause(struct writer *writer, const struct dbf_stop *stop,
		       bool is_end)
{
	int64_t reason = DBF_STOP_SYSCTL;

	if (!stop)
		return;
	while (reason <= DBF_STOP_SHUTDOWN &&
	       strcmp(stop->reason, dbf_stop_reason_name(reason)) != 0)
		reason++;
	dbf_saved_begin_chunk(&writer->file, DBF_CHUNK_CAUSE);
	dbf_saved_put(&writer->file, is_end,
		      reason <= DBF_STOP_SHUTDOWN ? reason : DBF_UNKNOWN,
		      stop->time, stop->monotonic, (int64_t)stop->ip, stop->cpu,
		      stop->pid,
		      stop->context ? (int)stop->context - 1 : DBF_UNKNOWN);
	dbf_saved_put_text(&writer->file, stop->task);
	dbf_saved_put_text(&writer->file, stop->symbol);
	dbf_saved_put_text(&writer->file, stop->words);
	end_chunk(writer);
}

static void save_log(struct writer *writer, const struct dbf_log *log,
		     int64_t number)
{
	const int64_t fields[] = {
		(log->closed ? DBF_SAVED_CLOSED : 0) |
			(dbf_log_is_text(log) ? DBF_SAVED_TEXT : 0),
		log->level,
		log->areas,
		log->pages,
		log->buf_size,
		log->word_size,
		log->written,
		log->overwritten,
		log->dropped,
		log->cut,
		dbf_log_flags(log),
		log->rings,
		log->kept_area,
		(int64_t)dbf_log_state(log)->epoch,
		log->bytes,
	};

	dbf_saved_begin_chunk(&writer->file, DBF_CHUNK_LOG);
	dbf_saved_put(&writer->file, number);
	dbf_saved_put_text(&writer->file, log->name);
	dbf_saved_put_numbers(&writer->file, fields, ARRAY_SIZE(fields));
	end_chunk(writer);
}

static void save_fields(struct writer *writer, const struct dbf_names *fields,
			int64_t number)
{
	for (size_t i = 0; i < fields->count; i++) {
		dbf_saved_begin_chunk(&writer->file, DBF_CHUNK_FIELD);
		dbf_saved_put(&writer->file, number);
		dbf_saved_put_bytes(&writer->file, fields->items[i].text,
				    fields->items[i].size);
		end_chunk(writer);
	}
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

static void save_view(struct writer *writer, const struct dbf_log *log,
		      int64_t number, const struct dbf_view *view)
{
	struct dbf_error cause = { 0 };
	struct dbf_input *in =
		needs_text(log, view) ? dbf_view_open(view, &cause) : NULL;
	char piece[DBF_SAVED_CHUNK_TARGET];
	ssize_t got;

	do {
		got = in ? dbf_input_read(in, piece, sizeof(piece), &cause) : 0;
		dbf_saved_begin_chunk(&writer->file, DBF_CHUNK_VIEW);
		dbf_saved_put(&writer->file, number);
		dbf_saved_put_text(&writer->file, view->name);
		dbf_saved_put(&writer->file, in != NULL);
		dbf_saved_put_bytes(&writer->file, piece,
				    got > 0 ? (size_t)got : 0);
		end_chunk(writer);
	} while (got == (ssize_t)sizeof(piece));
	if (cause.code)
		dbf_damage(dbf_log_state(log)->source, "%s", cause.text);
	dbf_input_close(in);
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

static void save_records(struct writer *writer, const struct dbf_log *log,
			 int64_t number)
{
	const struct dbf_store *store = &dbf_log_state(log)->store;
	const struct dbf_entry *entry = dbf_store_at(store, 0);

	while (entry && !writer->errnum) {
		dbf_saved_begin_chunk(&writer->file, DBF_CHUNK_RECORDS);
		dbf_saved_put(&writer->file, number);
		for (; entry && writer->file.size < DBF_SAVED_CHUNK_TARGET;
		     entry = dbf_store_next(store, entry))
			put_record(&writer->file, log, entry);
		end_chunk(writer);
	}
}

int dbf_save(struct dbf_source *source, FILE *out, struct dbf_error *err)
{
	struct writer writer = { .file.grow = grow, .out = out };

	for (size_t i = 0; i < source->nr_logs; i++)
		if (dbf_load_log(source, source->logs[i], err))
			return -1;
	dbf_saved_start(&writer.file);
	save_info(&writer, &source->info);
	save_cause(&writer, source->info.stop, false);
	save_cause(&writer, source->info.end, true);
	for (size_t i = 0; i < source->nr_properties; i++) {
		dbf_saved_begin_chunk(&writer.file, DBF_CHUNK_PROPERTY);
		dbf_saved_put_text(&writer.file, source->properties[i].key);
		dbf_saved_put_text(&writer.file, source->properties[i].value);
		end_chunk(&writer);
	}
	for (size_t i = 0; i < source->nr_logs; i++) {
		const struct dbf_log_state *state =
			dbf_log_state(source->logs[i]);

		save_log(&writer, &state->log, (int64_t)i);
		save_fields(&writer, &state->fields, (int64_t)i);
		for (size_t j = 0; j < state->nr_views; j++)
			save_view(&writer, &state->log, (int64_t)i,
				  &state->views[j]);
		save_records(&writer, &state->log, (int64_t)i);
	}
	dbf_saved_begin_chunk(&writer.file, DBF_CHUNK_END);
	end_chunk(&writer);
	if (fflush(out) && !writer.errnum)
		writer.errnum = errno;
	free(writer.file.data);
	if (writer.errnum)
		return dbf_fail_errno(err, writer.errnum,
				      "cannot write the saved file");
	return 0;
}
