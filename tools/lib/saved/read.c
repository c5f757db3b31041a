// SPDX-License-Identifier: GPL-2.0-or-later
/* Reading a file that `dbf save` wrote; dbf_saved.h describes it. */
#include <inttypes.h>
#include <stdlib.h>

#include "codec/crc.h"
#include "codec/saved.h"
#include "lib/model/source.h"

#define READ_STEP ((size_t)65536)
/* A log has ten at the most; a copied tree may have gained some. */
#define VIEW_LIMIT 1000

/* The rest of a chunk's body. After a bad field, all further ones are empty. */
struct body {
	const char *at, *end;
	bool bad;
};

struct caller {
	uint64_t address;
	const char *symbol;
};

struct loader {
	struct dbf_source *source;
	struct dbf_names logs; /* by their numbers in the file */
	struct dbf_log *log; /* the last one named */
	struct dbf_buf chunk, data;
	struct caller *callers;
	size_t nr_callers, callers_room;
	uint64_t time, monotonic,
		printk; /* the last entry's time and offsets */
	uint64_t offset;
	int version;
	bool no_memory;
};

static int64_t get_number(struct body *body, int64_t min, int64_t max)
{
	uint64_t value = 0;

	for (int shift = 0; !body->bad && body->at < body->end && shift < 64;
	     shift += 7) {
		unsigned char byte = (unsigned char)*body->at++;
		int64_t number;

		value |= (uint64_t)(byte & 0x7f) << shift;
		if (byte & 0x80)
			continue;
		number = (int64_t)(value >> 1 ^ -(value & 1));
		if (number >= min && number <= max)
			return number;
		break;
	}
	body->bad = true;
	return 0;
}

static int64_t get_any(struct body *body)
{
	return get_number(body, INT64_MIN, INT64_MAX);
}

static int get_int(struct body *body, int max)
{
	return (int)get_number(body, DBF_UNKNOWN, max);
}

static uint64_t get_change(struct body *body, uint64_t *last)
{
	return *last += (uint64_t)get_any(body);
}

static const char *get_bytes(struct body *body, size_t *size)
{
	*size = (size_t)get_number(body, 0, INT32_MAX);
	if (*size > (size_t)(body->end - body->at)) {
		body->bad = true;
		*size = 0;
	}
	body->at += *size;
	return body->at - *size;
}

/* NULL for an empty one. */
static const char *get_string(struct loader *loader, struct body *body)
{
	size_t size;
	const char *text = get_bytes(body, &size);

	if (!size)
		return NULL;
	if (memchr(text, 0, size)) {
		body->bad = true;
		return NULL;
	}
	text = dbf_keep(loader->source, text, size);
	loader->no_memory |= !text;
	return text;
}

static void load_info(struct loader *loader, struct body *body)
{
	struct dbf_info *info = &loader->source->info;

	info->release = get_string(loader, body);
	info->arch = get_string(loader, body);
	info->stop_reason = get_string(loader, body);
	info->stop_time = get_any(body);
	info->boot_time = get_any(body);
	info->format_version = get_int(body, INT32_MAX);
	info->active = get_int(body, 1);
	info->stoppable = get_int(body, 1);
	if (get_number(body, 0, 1))
		dbf_damage(
			loader->source,
			"it was saved from a source that was damaged or partly unreadable");
	if (loader->version < 2)
		return;
	info->host = get_string(loader, body);
	info->taint = get_any(body);
	info->alive_time = get_any(body);
	info->alive_monotonic = get_any(body);
	info->shortages = (unsigned int)get_number(body, 0, UINT32_MAX);
	info->clock = get_string(loader, body);
	info->previous = get_number(body, 0, 1);
}

static int load_property(struct loader *loader, struct body *body,
			 struct dbf_error *err)
{
	const char *key = get_string(loader, body);
	const char *value = get_string(loader, body);

	if (body->bad)
		return 0;
	return dbf_property_add(loader->source, key ? key : "",
				value ? value : "", err);
}

static void get_chars(struct body *body, char *to, size_t room)
{
	size_t size;
	const char *text = get_bytes(body, &size);

	memcpy(to, text, size < room ? size : room);
}

static int load_cause(struct loader *loader, struct body *body,
		      struct dbf_error *err)
{
	bool is_end = get_number(body, 0, 1);
	struct dbf_incident incident = { 0 };

	incident.reason = (uint32_t)get_any(body);
	incident.time = (uint64_t)get_any(body);
	incident.monotonic = (uint64_t)get_any(body);
	incident.ip = (uint64_t)get_any(body);
	incident.cpu = (uint32_t)get_any(body);
	incident.pid = (uint32_t)get_any(body);
	incident.context = (uint32_t)get_any(body);
	get_chars(body, incident.task, sizeof(incident.task));
	get_chars(body, incident.symbol, sizeof(incident.symbol));
	get_chars(body, incident.words, sizeof(incident.words));
	if (body->bad)
		return 0;
	return is_end ? dbf_set_end(loader->source, &incident, err) :
			dbf_set_stop(loader->source, &incident, err);
}

/* Makes a log current. One whose own chunk was lost is named by its number. */
static int choose_log(struct loader *loader, int64_t number, const char *name,
		      struct dbf_error *err)
{
	long index = dbf_names_add(&loader->logs, (uint64_t)number, NULL, 0);
	char numbered[32];

	if (index < 0)
		return dbf_fail_memory(err);
	snprintf(numbered, sizeof(numbered), "log%" PRId64, number);
	if (!loader->logs.items[index].value)
		loader->logs.items[index].value = dbf_log_add(
			loader->source, name ? name : numbered, err);
	loader->log = loader->logs.items[index].value;
	return loader->log ? 0 : -1;
}

static int load_log(struct loader *loader, struct body *body,
		    struct dbf_error *err)
{
	int64_t number = get_any(body);
	const char *name = get_string(loader, body);
	int64_t flags = get_any(body);
	struct dbf_log fields = { .rings = DBF_UNKNOWN,
				  .kept_area = DBF_UNKNOWN,
				  .sites = DBF_UNKNOWN,
				  .bytes = DBF_UNKNOWN };
	int64_t epoch = 0;

	fields.level = get_int(body, 6);
	fields.areas = get_int(body, DBF_MAX_AREAS);
	fields.pages = get_int(body, INT32_MAX);
	fields.buf_size = get_int(
		body, flags & DBF_SAVED_TEXT ? INT32_MAX : DBF_MAX_BUF_SIZE);
	fields.word_size = get_int(body, 8);
	fields.written = get_any(body);
	fields.overwritten = get_any(body);
	fields.dropped = get_any(body);
	fields.cut = get_any(body);
	if (loader->version >= 2) {
		dbf_log_set_flags(&fields, (uint32_t)get_any(body));
		fields.rings = get_int(body, DBF_MAX_RINGS);
		fields.kept_area = get_int(body, DBF_MAX_AREAS - 1);
		epoch = get_any(body);
	}
	if (body->at < body->end)
		fields.bytes = get_any(body);
	fields.closed |= flags & DBF_SAVED_CLOSED;
	if (body->bad)
		return 0;
	if (choose_log(loader, number, name, err))
		return -1;
	fields.name = loader->log->name;
	fields.views = loader->log->views;
	*loader->log = fields;
	dbf_log_state(loader->log)->epoch = (uint64_t)epoch;
	if (flags & DBF_SAVED_TEXT)
		dbf_log_set_text(loader->log);
	return 0;
}

static int load_field(struct loader *loader, struct body *body,
		      struct dbf_error *err)
{
	int64_t number = get_any(body);
	size_t size;
	const char *record = get_bytes(body, &size);

	if (body->bad)
		return 0;
	if (choose_log(loader, number, NULL, err))
		return -1;
	return dbf_log_add_field(loader->log, record, size, err);
}

static int load_view(struct loader *loader, struct body *body,
		     struct dbf_error *err)
{
	int64_t number = get_any(body);
	const char *name = get_string(loader, body), *piece;
	bool has_text = get_number(body, 0, 1);
	struct dbf_view *view;
	char path[256];
	size_t size;

	piece = get_bytes(body, &size);
	if (body->bad || !name)
		return 0;
	if (choose_log(loader, number, NULL, err))
		return -1;
	body->bad = dbf_log_state(loader->log)->nr_views >= VIEW_LIMIT;
	if (body->bad)
		return 0;
	snprintf(path, sizeof(path), "%s/%s", loader->log->name, name);
	view = dbf_log_new_view(loader->log, name, has_text ? path : NULL, err);
	if (!view)
		return -1;
	if (has_text)
		dbf_buf_add(&view->text, piece, size);
	return view->text.failed ? dbf_fail_memory(err) : 0;
}

static void get_caller(struct loader *loader, struct body *body,
		       struct dbf_record *record)
{
	size_t index = (size_t)get_number(body, 0, (int64_t)loader->nr_callers);
	struct caller *callers = dbf_array_grow(loader->callers,
						&loader->callers_room, index,
						sizeof(*callers));

	if (!callers) {
		loader->no_memory = true;
		return;
	}
	loader->callers = callers;
	if (index == loader->nr_callers) {
		callers[index].address = (uint64_t)get_any(body);
		callers[index].symbol = get_string(loader, body);
		loader->nr_callers++;
	}
	record->caller = callers[index].address;
	record->symbol = callers[index].symbol;
}

static void get_entry(struct loader *loader, struct body *body,
		      struct dbf_record *record)
{
	static const char zeros[DBF_SAVED_ZEROS_MAX];
	struct dbf_buf *data = &loader->data;
	const char *bytes;
	size_t size;

	record->area = (unsigned int)get_number(body, 0, DBF_MAX_AREAS - 1);
	record->level = (unsigned int)get_number(body, 0, UINT8_MAX);
	record->cpu = (unsigned int)get_number(body, 0, UINT16_MAX);
	record->time = (int64_t)get_change(body, &loader->time);
	get_caller(loader, body, record);
	bytes = get_bytes(body, &size);
	data->size = 0;
	dbf_buf_add(data, bytes, size);
	dbf_buf_add(data, zeros, (size_t)get_number(body, 0, sizeof(zeros)));
	loader->no_memory |= data->failed;
	record->data = data->data;
	record->size = data->size;
}

static void get_extras(struct loader *loader, struct body *body, int64_t flags,
		       struct dbf_record *record)
{
	if (flags & DBF_SAVED_MONOTONIC)
		record->monotonic =
			(int64_t)(loader->time -
				  get_change(body, &loader->monotonic));
	if (flags & DBF_SAVED_PRINTK)
		record->printk_time =
			(int64_t)(loader->time -
				  get_change(body, &loader->printk));
	if (flags & DBF_SAVED_CONTEXT)
		record->context = dbf_context_of((uint64_t)get_any(body));
	if (flags & DBF_SAVED_PID)
		record->pid = (unsigned int)get_number(body, 0, UINT32_MAX);
}

static void get_record(struct loader *loader, struct body *body,
		       struct dbf_record *record)
{
	int64_t flags = get_any(body);

	*record = (struct dbf_record){ .kind = flags & DBF_SAVED_KIND };
	if (record->kind == DBF_RECORD_GAP) {
		record->area = (unsigned int)get_number(body, 0, DBF_NO_AREA);
		record->loss = (enum dbf_loss)get_number(body, 0, UINT8_MAX);
		record->lost = get_any(body);
	} else if (record->kind == DBF_RECORD_LINE) {
		record->data = get_bytes(body, &record->size);
	} else {
		record->exception = flags & DBF_SAVED_EXCEPTION;
		record->cut = flags & DBF_SAVED_CUT;
		record->newline = flags & DBF_SAVED_NEWLINE;
		get_entry(loader, body, record);
		get_extras(loader, body, flags, record);
	}
}

static int load_records(struct loader *loader, struct body *body,
			struct dbf_error *err)
{
	int64_t number = get_any(body);

	if (body->bad)
		return 0;
	if (choose_log(loader, number, NULL, err))
		return -1;
	loader->nr_callers = 0;
	loader->time = 0;
	loader->monotonic = 0;
	loader->printk = 0;
	while (body->at < body->end) {
		struct dbf_record record;

		get_record(loader, body, &record);
		if (body->bad || loader->no_memory)
			break;
		if (dbf_log_append(loader->log, &record, err))
			return -1;
	}
	return 0;
}

static int load_chunk(struct loader *loader, char type, struct body *body,
		      struct dbf_error *err)
{
	int ret = 0;

	if (type == DBF_CHUNK_INFO)
		load_info(loader, body);
	else if (type == DBF_CHUNK_CAUSE)
		ret = load_cause(loader, body, err);
	else if (type == DBF_CHUNK_PROPERTY)
		ret = load_property(loader, body, err);
	else if (type == DBF_CHUNK_FIELD)
		ret = load_field(loader, body, err);
	else if (type == DBF_CHUNK_LOG)
		ret = load_log(loader, body, err);
	else if (type == DBF_CHUNK_VIEW)
		ret = load_view(loader, body, err);
	else if (type == DBF_CHUNK_RECORDS)
		ret = load_records(loader, body, err);
	return loader->no_memory ? dbf_fail_memory(err) : ret;
}

static uint32_t word_at(const char *data)
{
	return (uint32_t)dbf_codec_load(data, sizeof(uint32_t), false);
}

/* Returns 1 if all came. Memory grows with what arrives, not with a claim. */
static int read_up_to(struct loader *loader, uint64_t size,
		      struct dbf_error *err)
{
	struct dbf_buf *chunk = &loader->chunk;

	while (chunk->size < size) {
		size_t step = size - chunk->size < READ_STEP ?
				      (size_t)(size - chunk->size) :
				      READ_STEP;
		char *to = dbf_buf_reserve(chunk, step);
		ssize_t got;

		if (!to)
			return dbf_fail_memory(err);
		got = dbf_input_read(loader->source->input, to, step, err);
		if (got <= 0)
			return (int)got;
		chunk->size += (size_t)got;
	}
	return 1;
}

static int lose_chunk(struct loader *loader, char type, const char *what,
		      struct dbf_error *err)
{
	dbf_damage(loader->source,
		   "the file is %s at byte %" PRIu64
		   ", and what stood there is missing",
		   what, loader->offset);
	if (loader->log && type == DBF_CHUNK_FIELD)
		dbf_log_lose_fields(loader->log);
	if (!loader->log || type != DBF_CHUNK_RECORDS)
		return 0;
	return dbf_log_gap(loader->log, DBF_NO_AREA, DBF_UNKNOWN,
			   DBF_LOSS_DAMAGED, err);
}

/* The whole records in the last chunk's remains are still good. */
static int load_remains(struct loader *loader, uint32_t size,
			struct dbf_error *err)
{
	const struct dbf_buf *chunk = &loader->chunk;
	char type = (char)(chunk->size ? chunk->data[0] : 0);

	if (type == DBF_CHUNK_RECORDS && chunk->size > DBF_CHUNK_HEAD) {
		size_t left = chunk->size - DBF_CHUNK_HEAD;
		struct body body = { .at = chunk->data + DBF_CHUNK_HEAD };

		body.end = body.at + (left < size ? left : size);
		if (load_chunk(loader, type, &body, err))
			return -1;
	}
	loader->offset += chunk->size;
	return lose_chunk(loader, type, "truncated", err);
}

/* Returns 1 if more chunks should follow. */
static int next_chunk(struct loader *loader, struct dbf_error *err)
{
	struct dbf_buf *chunk = &loader->chunk;
	struct body body = { 0 };
	uint32_t size = 0;
	int whole;

	loader->offset += chunk->size;
	chunk->size = 0;
	whole = read_up_to(loader, DBF_CHUNK_HEAD, err);
	if (whole > 0) {
		size = word_at(chunk->data + 1);
		whole = read_up_to(loader,
				   (uint64_t)size + DBF_CHUNK_HEAD +
					   DBF_SAVED_CRC_SIZE,
				   err);
	}
	if (whole <= 0)
		return whole < 0 ? -1 : load_remains(loader, size, err);
	body.at = chunk->data + DBF_CHUNK_HEAD;
	body.end = body.at + size;
	body.bad = word_at(body.end) !=
		   dbf_crc32(chunk->data, chunk->size - DBF_SAVED_CRC_SIZE);
	if (!body.bad && load_chunk(loader, chunk->data[0], &body, err))
		return -1;
	if (body.bad)
		return lose_chunk(loader, chunk->data[0], "corrupt", err) ? -1 :
									    1;
	return chunk->data[0] != DBF_CHUNK_END;
}

static int load_file(struct loader *loader, struct dbf_error *err)
{
	const struct dbf_source *source = loader->source;
	int more = read_up_to(loader, DBF_SAVED_MAGIC_SIZE + 1, err);
	const char *head = loader->chunk.data;

	if (more <= 0)
		return -1;
	if (memcmp(head, DBF_SAVED_MAGIC, DBF_SAVED_MAGIC_SIZE) != 0)
		return dbf_fail_as(
			err, DBF_ERR_DAMAGED,
			"%s: a saved file that was changed on its way (send it again, as binary)",
			source->info.name);
	loader->version = (unsigned char)head[DBF_SAVED_MAGIC_SIZE];
	if (!loader->version || loader->version > DBF_SAVED_VERSION)
		return dbf_fail(
			err,
			"%s: saved in version %d of the format, but this dbf reads versions 1 to %d (use a newer dbf)",
			source->info.name, loader->version, DBF_SAVED_VERSION);
	do {
		more = next_chunk(loader, err);
	} while (more > 0);
	return more;
}

static int saved_open(struct dbf_source *source, struct dbf_input *in,
		      struct dbf_error *err)
{
	struct loader loader = { .source = source };
	int ret = load_file(&loader, err);

	(void)in;
	dbf_names_free(&loader.logs);
	dbf_buf_free(&loader.chunk);
	dbf_buf_free(&loader.data);
	free(loader.callers);
	return ret;
}

/* The rest of the magic shows whether line ends were converted. */
static bool saved_probe(const unsigned char *head, size_t size)
{
	return size > DBF_SAVED_MAGIC_SIZE && !memcmp(head, DBF_SAVED_MAGIC, 4);
}

const struct dbf_source_type dbf_saved_source = {
	.kind = "saved",
	.probe = saved_probe,
	.open = saved_open,
};
