// SPDX-License-Identifier: GPL-2.0-or-later
/* Writing a saved file; dbf_saved.h describes it. */
#include <errno.h>

#include <uapi/dbf_saved.h>

#include "codec/crc.h"
#include "lib/model/source.h"

/* Damage to a file costs the chunks that it touches. */
#define CHUNK_TARGET 32768

struct writer {
	FILE *out;
	struct dbf_buf chunk;
	struct dbf_names callers; /* those that the chunk has named */
	uint64_t time, monotonic,
		printk; /* the last entry's time and offsets */
	int errnum;
};

static void put_number(struct writer *writer, int64_t number)
{
	uint64_t value = (uint64_t)number << 1 ^ (number < 0 ? UINT64_MAX : 0);
	unsigned char bytes[10];
	size_t size = 0;

	for (; value >= 0x80; value >>= 7)
		bytes[size++] = (unsigned char)(value | 0x80);
	bytes[size++] = (unsigned char)value;
	dbf_buf_add(&writer->chunk, bytes, size);
}

static void put_change(struct writer *writer, uint64_t *last, uint64_t value)
{
	put_number(writer, (int64_t)(value - *last));
	*last = value;
}

static void put_bytes(struct writer *writer, const char *data, size_t size)
{
	put_number(writer, (int64_t)size);
	dbf_buf_add(&writer->chunk, data, size);
}

static void put_string(struct writer *writer, const char *text)
{
	put_bytes(writer, text, text ? strlen(text) : 0);
}

static void put_word(char *to, uint32_t value)
{
	for (int i = 0; i < 4; i++)
		to[i] = (char)(value >> 8 * i);
}

static void emit(struct writer *writer, const void *data, size_t size)
{
	if (!writer->errnum && fwrite(data, 1, size, writer->out) != size)
		writer->errnum = errno;
}

static void begin_chunk(struct writer *writer, char type)
{
	char head[DBF_CHUNK_HEAD] = { type };

	writer->chunk.size = 0;
	writer->time = 0;
	writer->monotonic = 0;
	writer->printk = 0;
	dbf_names_free(&writer->callers);
	dbf_buf_add(&writer->chunk, head, sizeof(head));
}

static void end_chunk(struct writer *writer)
{
	struct dbf_buf *chunk = &writer->chunk;
	char crc[4];

	if (chunk->failed) {
		writer->errnum = ENOMEM;
		return;
	}
	put_word(chunk->data + 1, (uint32_t)(chunk->size - DBF_CHUNK_HEAD));
	put_word(crc, dbf_crc32(chunk->data, chunk->size));
	emit(writer, chunk->data, chunk->size);
	emit(writer, crc, sizeof(crc));
}

static void save_info(struct writer *writer, const struct dbf_info *info)
{
	begin_chunk(writer, DBF_CHUNK_INFO);
	put_string(writer, info->release);
	put_string(writer, info->arch);
	put_string(writer, info->stop_reason);
	put_number(writer, info->stop_time);
	put_number(writer, info->boot_time);
	put_number(writer, info->format_version);
	put_number(writer, info->active);
	put_number(writer, info->stoppable);
	put_number(writer, info->damaged);
	put_string(writer, info->host);
	put_number(writer, info->taint);
	put_number(writer, info->alive_time);
	put_number(writer, info->alive_monotonic);
	put_number(writer, info->shortages);
	put_string(writer, info->clock);
	put_number(writer, info->previous);
	end_chunk(writer);
}

static void save_incident(struct writer *writer, const struct dbf_stop *stop,
			  bool is_end)
{
	int64_t reason = DBF_STOP_SYSCTL;

	if (!stop)
		return;
	while (reason <= DBF_STOP_SHUTDOWN &&
	       strcmp(stop->reason, dbf_stop_reason_name(reason)) != 0)
		reason++;
	begin_chunk(writer, DBF_CHUNK_INCIDENT);
	put_number(writer, is_end);
	put_number(writer, reason <= DBF_STOP_SHUTDOWN ? reason : DBF_UNKNOWN);
	put_number(writer, stop->time);
	put_number(writer, stop->monotonic);
	put_number(writer, (int64_t)stop->ip);
	put_number(writer, stop->cpu);
	put_number(writer, stop->pid);
	put_number(writer,
		   stop->context ? (int)stop->context - 1 : DBF_UNKNOWN);
	put_string(writer, stop->task);
	put_string(writer, stop->symbol);
	put_string(writer, stop->words);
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

	begin_chunk(writer, DBF_CHUNK_LOG);
	put_number(writer, number);
	put_string(writer, log->name);
	for (size_t i = 0; i < ARRAY_SIZE(fields); i++)
		put_number(writer, fields[i]);
	end_chunk(writer);
}

static void save_fields(struct writer *writer, const struct dbf_names *fields,
			int64_t number)
{
	for (size_t i = 0; i < fields->count; i++) {
		begin_chunk(writer, DBF_CHUNK_FIELD);
		put_number(writer, number);
		put_bytes(writer, fields->items[i].text, fields->items[i].size);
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
	char piece[CHUNK_TARGET];
	ssize_t got;

	do {
		got = in ? dbf_input_read(in, piece, sizeof(piece), &cause) : 0;
		begin_chunk(writer, DBF_CHUNK_VIEW);
		put_number(writer, number);
		put_string(writer, view->name);
		put_number(writer, in != NULL);
		put_bytes(writer, piece, got > 0 ? (size_t)got : 0);
		end_chunk(writer);
	} while (got == (ssize_t)sizeof(piece));
	if (cause.code)
		dbf_damage(dbf_log_state(log)->source, "%s", cause.text);
	dbf_input_close(in);
}

static void put_entry(struct writer *writer, const struct dbf_record *record,
		      uint32_t caller_id)
{
	size_t known = writer->callers.count, zeros = 0;
	long caller = dbf_names_add(&writer->callers, caller_id, NULL, 0);

	writer->chunk.failed |= caller < 0;
	put_number(writer, record->area);
	put_number(writer, record->level);
	put_number(writer, record->cpu);
	put_change(writer, &writer->time, (uint64_t)record->time);
	put_number(writer, caller);
	if (writer->callers.count > known) {
		put_number(writer, (int64_t)record->caller);
		put_string(writer, record->symbol);
	}
	while (zeros < record->size && zeros < DBF_SAVED_ZEROS_MAX &&
	       !record->data[record->size - zeros - 1])
		zeros++;
	put_bytes(writer, record->data, record->size - zeros);
	put_number(writer, (int64_t)zeros);
	if (record->monotonic)
		put_change(writer, &writer->monotonic,
			   writer->time - (uint64_t)record->monotonic);
	if (record->printk_time)
		put_change(writer, &writer->printk,
			   writer->time - (uint64_t)record->printk_time);
	if (record->context)
		put_number(writer, record->context - 1);
	if (record->pid)
		put_number(writer, record->pid);
}

static int64_t entry_flags(const struct dbf_record *record)
{
	return (record->exception ? DBF_SAVED_EXCEPTION : 0) |
	       (record->cut ? DBF_SAVED_CUT : 0) |
	       (record->newline ? DBF_SAVED_NEWLINE : 0) |
	       (record->monotonic ? DBF_SAVED_MONOTONIC : 0) |
	       (record->printk_time ? DBF_SAVED_PRINTK : 0) |
	       (record->context ? DBF_SAVED_CONTEXT : 0) |
	       (record->pid ? DBF_SAVED_PID : 0);
}

static void put_record(struct writer *writer, const struct dbf_log *log,
		       const struct dbf_entry *entry)
{
	struct dbf_record record;

	dbf_log_unpack(log, entry, &record);
	put_number(writer, record.kind | (dbf_entry_is_timed(entry) ?
						  entry_flags(&record) :
						  0));
	if (record.kind == DBF_RECORD_GAP) {
		put_number(writer, record.area);
		put_number(writer, record.loss);
		put_number(writer, record.lost);
	} else if (record.kind == DBF_RECORD_LINE) {
		put_bytes(writer, record.data, record.size);
	} else {
		put_entry(writer, &record, entry->caller);
	}
}

static void save_records(struct writer *writer, const struct dbf_log *log,
			 int64_t number)
{
	const struct dbf_store *store = &dbf_log_state(log)->store;
	const struct dbf_entry *entry = dbf_store_at(store, 0);

	while (entry && !writer->errnum) {
		begin_chunk(writer, DBF_CHUNK_RECORDS);
		put_number(writer, number);
		for (; entry && writer->chunk.size < CHUNK_TARGET;
		     entry = dbf_store_next(store, entry))
			put_record(writer, log, entry);
		end_chunk(writer);
	}
}

int dbf_save(struct dbf_source *source, FILE *out, struct dbf_error *err)
{
	const char version = DBF_SAVED_VERSION;
	struct writer writer = { .out = out };

	for (size_t i = 0; i < source->nr_logs; i++)
		if (dbf_load_log(source, source->logs[i], err))
			return -1;
	emit(&writer, DBF_SAVED_MAGIC, DBF_SAVED_MAGIC_SIZE);
	emit(&writer, &version, 1);
	save_info(&writer, &source->info);
	save_incident(&writer, source->info.stop, false);
	save_incident(&writer, source->info.end, true);
	for (size_t i = 0; i < source->nr_properties; i++) {
		begin_chunk(&writer, DBF_CHUNK_PROPERTY);
		put_string(&writer, source->properties[i].key);
		put_string(&writer, source->properties[i].value);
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
	begin_chunk(&writer, DBF_CHUNK_END);
	end_chunk(&writer);
	if (fflush(out) && !writer.errnum)
		writer.errnum = errno;
	dbf_buf_free(&writer.chunk);
	if (writer.errnum)
		return dbf_fail_errno(err, writer.errnum,
				      "cannot write the saved file");
	return 0;
}
