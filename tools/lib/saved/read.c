// SPDX-License-Identifier: GPL-2.0-or-later
/* Reading a file that `dbf save` wrote; dbf_saved.h describes it. */
#include <inttypes.h>
#include <stdlib.h>

#include "codec/crc.h"
#include "codec/saved.h"
#include "lib/model/source.h"

/* A log has ten at the most; a copied tree may have gained some. */
#define VIEW_LIMIT 1000

struct caller {
	uint64_t address;
	const char *symbol;
};

struct loader {
	struct dbf_source *source;
	struct dbf_input *input;
	struct dbf_error *err; /* the source's own */
	struct dbf_names logs; /* by their numbers in the file */
	struct dbf_log *log; /* the last one named */
	int version;
	/* The current chunk, and where it starts in the file. */
	struct dbf_buf chunk;
	uint64_t offset;
	/* The rest of its body. After a bad field, all further ones are empty. */
	const char *at, *end;
	bool bad;
	/* Its callers, and its last entry's time, offsets and data. */
	struct caller *callers;
	size_t nr_callers;
	uint64_t time, monotonic, printk;
	struct dbf_buf data;
};

static int64_t get_number(struct loader *in, int64_t min, int64_t max)
{
	uint64_t value = 0;

	for (int shift = 0; !in->bad && in->at < in->end && shift < 64;
	     shift += 7) {
		unsigned char byte = (unsigned char)*in->at++;
		int64_t number;

		value |= (uint64_t)(byte & 0x7f) << shift;
		if (byte & 0x80)
			continue;
		number = (int64_t)(value >> 1 ^ -(value & 1));
		if (number >= min && number <= max)
			return number;
		break;
	}
	in->bad = true;
	return 0;
}

static int64_t get_any(struct loader *in)
{
	return get_number(in, INT64_MIN, INT64_MAX);
}

static int get_int(struct loader *in, int max)
{
	return (int)get_number(in, DBF_UNKNOWN, max);
}

static uint32_t get_unsigned(struct loader *in, uint32_t max)
{
	return (uint32_t)get_number(in, 0, max);
}

static uint64_t get_change(struct loader *in, uint64_t *last)
{
	return *last += (uint64_t)get_any(in);
}

static const char *get_bytes(struct loader *in, size_t *size)
{
	*size = get_unsigned(in, INT32_MAX);
	if (*size > (size_t)(in->end - in->at)) {
		in->bad = true;
		*size = 0;
	}
	in->at += *size;
	return in->at - *size;
}

/* NULL for an empty one. */
static const char *get_string(struct loader *in)
{
	size_t size;
	const char *text = get_bytes(in, &size);

	in->bad |= memchr(text, 0, size) != NULL;
	return !in->bad ? dbf_keep(in->source, text, size) : NULL;
}

static void get_chars(struct loader *in, char *to, size_t room)
{
	size_t size;
	const char *text = get_bytes(in, &size);

	memcpy(to, text, dbf_min(size, room));
}

static void load_info(struct loader *in)
{
	struct dbf_info *info = &in->source->info;

	info->release = get_string(in);
	info->arch = get_string(in);
	info->stop_reason = get_string(in);
	info->stop_time = get_any(in);
	info->boot_time = get_any(in);
	info->format_version = get_int(in, INT32_MAX);
	info->active = get_int(in, 1);
	info->stoppable = get_int(in, 1);
	if (get_unsigned(in, 1))
		dbf_damage(
			in->source,
			"it was saved from a source that was damaged or partly unreadable");
	if (in->version < 2)
		return;
	info->host = get_string(in);
	info->taint = get_any(in);
	info->alive_time = get_any(in);
	info->alive_monotonic = get_any(in);
	info->shortages = get_unsigned(in, UINT32_MAX);
	info->clock = get_string(in);
	info->previous = get_unsigned(in, 1);
}

static void load_property(struct loader *in)
{
	const char *key = get_string(in);
	const char *value = get_string(in);

	if (!in->bad)
		dbf_property_add(in->source, key ? key : "", value ? value : "",
				 in->err);
}

static void load_cause(struct loader *in)
{
	bool is_end = get_unsigned(in, 1);
	struct dbf_incident incident = { 0 };

	incident.reason = (uint32_t)get_any(in);
	incident.time = (uint64_t)get_any(in);
	incident.monotonic = (uint64_t)get_any(in);
	incident.ip = (uint64_t)get_any(in);
	incident.cpu = (uint32_t)get_any(in);
	incident.pid = (uint32_t)get_any(in);
	incident.context = (uint32_t)get_any(in);
	get_chars(in, incident.task, sizeof(incident.task));
	get_chars(in, incident.symbol, sizeof(incident.symbol));
	get_chars(in, incident.words, sizeof(incident.words));
	if (!in->bad)
		dbf_set_stop(in->source, is_end, &incident);
}

/*
 * Makes the log current that a chunk starts with, or returns false. One whose own
 * chunk was lost is named by its number.
 */
static bool get_log(struct loader *in, bool has_name)
{
	int64_t number = get_any(in);
	const char *name = has_name ? get_string(in) : NULL;
	struct dbf_name *known;
	char numbered[32];

	if (in->bad)
		return false;
	known = dbf_intern(in->source, &in->logs, (uint64_t)number, "");
	snprintf(numbered, sizeof(numbered), "log%" PRId64, number);
	if (!known->value)
		known->value = dbf_log_add(in->source, name ? name : numbered);
	in->log = known->value;
	return in->log;
}

static void load_log(struct loader *in, struct dbf_log *log)
{
	int64_t flags = get_any(in);

	if (flags & DBF_SAVED_TEXT)
		dbf_log_set_text(log);
	log->level = get_int(in, 6);
	log->areas = get_int(in, DBF_MAX_AREAS);
	log->pages = get_int(in, INT32_MAX);
	log->buf_size = get_int(in, flags & DBF_SAVED_TEXT ? INT32_MAX :
							     DBF_MAX_BUF_SIZE);
	log->word_size = get_int(in, 8);
	log->written = get_any(in);
	log->overwritten = get_any(in);
	log->dropped = get_any(in);
	log->cut = get_any(in);
	if (in->version >= 2) {
		dbf_log_set_flags(log, (uint32_t)get_any(in));
		log->rings = get_int(in, DBF_MAX_RINGS);
		log->kept_area = get_int(in, DBF_MAX_AREAS - 1);
		dbf_log_state(log)->epoch = (uint64_t)get_any(in);
	}
	if (in->at < in->end)
		log->bytes = get_any(in);
	log->closed |= flags & DBF_SAVED_CLOSED;
}

static void load_field(struct loader *in, struct dbf_log *log)
{
	size_t size;
	const char *record = get_bytes(in, &size);

	if (!in->bad)
		dbf_log_add_field(log, record, size);
}

static void load_view(struct loader *in, struct dbf_log *log)
{
	const char *name = get_string(in);
	bool has_text = get_unsigned(in, 1);
	size_t size;
	const char *piece = get_bytes(in, &size);
	struct dbf_view *view;
	char path[256];

	in->bad |= dbf_log_state(log)->views.count >= VIEW_LIMIT;
	if (in->bad || !name)
		return;
	snprintf(path, sizeof(path), "%s/%s", log->name, name);
	view = dbf_log_add_view(log, name, has_text ? path : NULL);
	if (view && has_text) {
		dbf_buf_add(&view->text, piece, size);
		dbf_allocated(in->source, !view->text.failed);
	}
}

static struct caller get_caller(struct loader *in)
{
	size_t index = (size_t)get_number(in, 0, (int64_t)in->nr_callers);
	struct caller new;

	if (index < in->nr_callers)
		return in->callers[index];
	new.address = (uint64_t)get_any(in);
	new.symbol = get_string(in);
	dbf_allocated(in->source, dbf_append(in->callers, in->nr_callers, new));
	return new;
}

static void get_entry(struct loader *in, int64_t flags,
		      struct dbf_record *record)
{
	static const char zeros[DBF_SAVED_ZEROS_MAX];
	struct caller caller;

	record->exception = flags & DBF_SAVED_EXCEPTION;
	record->cut = flags & DBF_SAVED_CUT;
	record->newline = flags & DBF_SAVED_NEWLINE;
	record->area = get_unsigned(in, DBF_MAX_AREAS - 1);
	record->level = get_unsigned(in, UINT8_MAX);
	record->cpu = get_unsigned(in, UINT16_MAX);
	record->time = (int64_t)get_change(in, &in->time);
	caller = get_caller(in);
	record->caller = caller.address;
	record->symbol = caller.symbol;

	record->data = get_bytes(in, &record->size);
	in->data.size = 0;
	dbf_buf_add(&in->data, record->data, record->size);
	dbf_buf_add(&in->data, zeros, get_unsigned(in, sizeof(zeros)));
	dbf_allocated(in->source, !in->data.failed);
	record->data = in->data.data;
	record->size = in->data.size;

	if (flags & DBF_SAVED_MONOTONIC)
		record->monotonic =
			(int64_t)(in->time - get_change(in, &in->monotonic));
	if (flags & DBF_SAVED_PRINTK)
		record->printk_time =
			(int64_t)(in->time - get_change(in, &in->printk));
	if (flags & DBF_SAVED_CONTEXT)
		record->context = dbf_context_of((uint64_t)get_any(in));
	if (flags & DBF_SAVED_PID)
		record->pid = get_unsigned(in, UINT32_MAX);
}

static void load_records(struct loader *in, struct dbf_log *log)
{
	in->time = in->monotonic = in->printk = in->nr_callers = 0;
	while (in->at < in->end) {
		int64_t flags = get_any(in);
		struct dbf_record record = { .kind = flags & DBF_SAVED_KIND };

		if (record.kind == DBF_RECORD_GAP) {
			record.area = get_unsigned(in, DBF_NO_AREA);
			record.loss =
				(enum dbf_loss)get_unsigned(in, UINT8_MAX);
			record.lost = get_any(in);
		} else if (record.kind == DBF_RECORD_LINE) {
			record.data = get_bytes(in, &record.size);
		} else {
			get_entry(in, flags, &record);
		}
		if (in->bad || in->err->code)
			break;
		dbf_log_append(log, &record);
	}
}

/* The first @size bytes of the current chunk's body. */
static void load_body(struct loader *in, char type, size_t size)
{
	in->at = in->chunk.data + DBF_CHUNK_HEAD;
	in->end = in->at + size;
	if (type == DBF_CHUNK_INFO)
		load_info(in);
	else if (type == DBF_CHUNK_CAUSE)
		load_cause(in);
	else if (type == DBF_CHUNK_PROPERTY)
		load_property(in);
	else if (type == DBF_CHUNK_LOG && get_log(in, true))
		load_log(in, in->log);
	else if (type == DBF_CHUNK_FIELD && get_log(in, false))
		load_field(in, in->log);
	else if (type == DBF_CHUNK_VIEW && get_log(in, false))
		load_view(in, in->log);
	else if (type == DBF_CHUNK_RECORDS && get_log(in, false))
		load_records(in, in->log);
}

static uint32_t word_at(const struct loader *in, size_t offset)
{
	return (uint32_t)dbf_codec_load(in->chunk.data + offset,
					sizeof(uint32_t), false);
}

/* Adds to the chunk, and returns whether all came. */
static bool read_more(struct loader *in, uint64_t size)
{
	uint64_t wanted = in->chunk.size + size;

	return !dbf_input_append(in->input, &in->chunk, size, in->err) &&
	       in->chunk.size == wanted;
}

static void lose_chunk(struct loader *in, char type, const char *what)
{
	dbf_damage(in->source,
		   "the file is %s at byte %" PRIu64
		   ", and what stood there is missing",
		   what, in->offset);
	if (in->log && type == DBF_CHUNK_FIELD)
		dbf_log_lose_fields(in->log);
	if (in->log && type == DBF_CHUNK_RECORDS)
		dbf_log_gap(in->log, DBF_NO_AREA, DBF_UNKNOWN,
			    DBF_LOSS_DAMAGED);
}

/* Returns whether more chunks should follow. */
static bool next_chunk(struct loader *in)
{
	struct dbf_buf *chunk = &in->chunk;
	size_t size;
	bool whole;
	char type;

	in->offset += chunk->size;
	in->bad = false;
	chunk->size = 0;
	size = read_more(in, DBF_CHUNK_HEAD) ? word_at(in, 1) : 0;
	whole = read_more(in, (uint64_t)size + DBF_SAVED_CRC_SIZE);
	if (in->err->code)
		return false;
	type = chunk->data[0];
	if (!whole) {
		/* The whole records in the last chunk's remains are still good. */
		if (type == DBF_CHUNK_RECORDS && size)
			load_body(in, type,
				  dbf_min(chunk->size - DBF_CHUNK_HEAD, size));
		in->offset += chunk->size;
		lose_chunk(in, type, "truncated");
		return false;
	}
	in->bad = word_at(in, DBF_CHUNK_HEAD + size) !=
		  dbf_crc32(chunk->data, DBF_CHUNK_HEAD + size);
	if (!in->bad)
		load_body(in, type, size);
	if (in->bad)
		lose_chunk(in, type, "corrupt");
	return in->bad || type != DBF_CHUNK_END;
}

static int check_magic(struct loader *in)
{
	if (!read_more(in, DBF_SAVED_MAGIC_SIZE + 1))
		return -1;
	if (memcmp(in->chunk.data, DBF_SAVED_MAGIC, DBF_SAVED_MAGIC_SIZE) != 0)
		return dbf_refuse_as(
			in->source, DBF_ERR_DAMAGED, 0,
			"a saved file that was changed on its way (send it again, as binary)");
	in->version = (unsigned char)in->chunk.data[DBF_SAVED_MAGIC_SIZE];
	if (!in->version || in->version > DBF_SAVED_VERSION)
		return dbf_refuse(
			in->source,
			"saved in version %d of the format, but this dbf reads versions 1 to %d (use a newer dbf)",
			in->version, DBF_SAVED_VERSION);
	return 0;
}

static void saved_open(struct dbf_source *source, struct dbf_input *input)
{
	struct loader loader = { .source = source,
				 .input = input,
				 .err = source->error };
	bool more = !check_magic(&loader);

	while (more)
		more = next_chunk(&loader);
	dbf_names_free(&loader.logs);
	dbf_buf_free(&loader.chunk);
	dbf_buf_free(&loader.data);
	free(loader.callers);
}

/* The rest of the magic shows whether line ends were converted. */
bool dbf_is_saved(const unsigned char *head, size_t size)
{
	return size > DBF_SAVED_MAGIC_SIZE && !memcmp(head, DBF_SAVED_MAGIC, 4);
}

const struct dbf_source_type dbf_saved_source = {
	.kind = "saved",
	.open = saved_open,
};
