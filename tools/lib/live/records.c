// SPDX-License-Identifier: GPL-2.0-or-later
/* Reading the binary stream in dbf/LOG/records. */
#include "lib/live/records.h"

#include <errno.h>
#include <unistd.h>

#include <uapi/dbf_stream.h>

#define CHUNK 65536

struct pass {
	struct dbf_log *log;
	struct dbf_records *records;
	struct dbf_buf symbol;
	bool garbled;
};

static size_t tail_offset(const struct dbf_stream_record *head)
{
	return ((size_t)head->length + head->symbol_length + 7) / 8 * 8;
}

static bool is_entry(const struct dbf_stream_record *head)
{
	return head->type == DBF_STREAM_RAW || head->type == DBF_STREAM_MESSAGE;
}

static int take_entry(struct pass *pass, const struct dbf_stream_record *head,
		      const char *data, struct dbf_error *err)
{
	struct dbf_record record = {
		.kind = head->type == DBF_STREAM_RAW ? DBF_RECORD_DATA :
						       DBF_RECORD_TEXT,
		.data = data,
		.size = head->length,
		.time = (int64_t)head->time,
		.caller = head->caller,
		.area = head->area,
		.cpu = head->cpu,
		.level = head->level,
		.exception = head->flags & DBF_STREAM_EXCEPTION,
		.cut = head->flags & DBF_STREAM_CUT,
		.context = dbf_context_of(head->context),
	};
	struct dbf_stream_tail tail;

	memcpy(&tail, data + tail_offset(head), sizeof(tail));
	record.monotonic = (int64_t)tail.monotonic;
	record.printk_time = tail.printk;
	record.pid = head->flags & DBF_STREAM_PID ? tail.pid : 0;
	pass->symbol.size = 0;
	dbf_buf_add(&pass->symbol, data + head->length, head->symbol_length);
	if (pass->symbol.failed)
		return dbf_fail_memory(err);
	record.symbol = pass->symbol.data;
	return dbf_log_append(pass->log, &record, err);
}

/* Take off @head's slots those that were given before, and move the cursor on. */
static int advance(struct pass *pass, struct dbf_stream_record *head,
		   struct dbf_error *err)
{
	struct dbf_records *records = pass->records;
	long index = dbf_names_add(&records->cursors,
				   DBF_RING_KEY(head->area, head->ring), NULL,
				   0);
	uint64_t end = head->sequence + head->slots, *cursor, next;

	if (index < 0)
		return dbf_fail_memory(err);
	cursor = &records->cursors.items[index].count;
	next = records->resumed ? *cursor : head->sequence;
	if (end > next)
		*cursor = end;
	if (next >= head->sequence) {
		head->slots = end > next ? end - next : 0;
		return 0;
	}
	/* A file starts at the last flush. */
	return dbf_log_gap(pass->log, head->area,
			   (int64_t)(head->sequence - next), DBF_LOSS_UNKNOWN,
			   err);
}

static int take_record(struct pass *pass, struct dbf_stream_record *head,
		       const char *data, struct dbf_error *err)
{
	if ((is_entry(head) || head->type == DBF_STREAM_GAP) &&
	    dbf_log_state(pass->log)->source->following) {
		if (advance(pass, head, err))
			return -1;
		if (!head->slots)
			return 0;
	}
	switch (head->type) {
	case DBF_STREAM_RAW:
	case DBF_STREAM_MESSAGE:
		return take_entry(pass, head, data, err);
	case DBF_STREAM_GAP:
		return dbf_log_gap(pass->log, head->area, (int64_t)head->slots,
				   head->flags & DBF_STREAM_OVERWRITTEN ?
					   DBF_LOSS_OVERWRITTEN :
					   DBF_LOSS_UNKNOWN,
				   err);
	case DBF_STREAM_FIELD:
		return dbf_log_add_field(pass->log, data, head->length, err);
	case DBF_STREAM_END:
		pass->records->had_pass = true;
		pass->log->closed = head->flags & DBF_STREAM_CLOSED;
		return 0;
	default:
		return 0;
	}
}

/* The file may be a damaged copy, or one from a machine of another order. */
static bool is_sound(const struct dbf_stream_record *head)
{
	return head->size % 8 == 0 && head->size <= INT32_MAX &&
	       head->area < DBF_MAX_AREAS && head->length <= INT32_MAX &&
	       (uint64_t)sizeof(*head) + tail_offset(head) +
			       (is_entry(head) ?
					sizeof(struct dbf_stream_tail) :
					0) <=
		       head->size;
}

/* Use up the records that have arrived whole. */
static int take_records(struct pass *pass, struct dbf_error *err)
{
	struct dbf_buf *bytes = &pass->records->bytes;
	struct dbf_stream_record head;
	size_t at = 0;

	while (bytes->size - at >= sizeof(head)) {
		memcpy(&head, bytes->data + at, sizeof(head));
		pass->garbled = !is_sound(&head);
		if (pass->garbled || head.size > bytes->size - at)
			break;
		if (take_record(pass, &head, bytes->data + at + sizeof(head),
				err))
			return -1;
		at += head.size;
	}
	bytes->size -= at;
	if (at)
		memmove(bytes->data, bytes->data + at, bytes->size);
	return 0;
}

bool dbf_records_failed(struct dbf_log *log, struct dbf_records *records,
			const char *path, int errnum)
{
	struct dbf_source *source = dbf_log_state(log)->source;
	/* debugfs answers EIO once it has removed a file. */
	bool retry = source->following && errnum != EIO && errnum != EPERM &&
		     errnum != EACCES;
	struct dbf_error cause;

	dbf_error_access(&cause, errnum, path);
	if (!retry)
		dbf_damage(source, "%s", cause.text);
	else if (!records->failing)
		dbf_note(source, "%s (trying again)", cause.text);
	records->failing = true;
	return retry;
}

static int read_pass(struct pass *pass, const char *path, struct dbf_error *err)
{
	struct dbf_records *records = pass->records;
	ssize_t got;

	do {
		char *to = dbf_buf_reserve(&records->bytes, CHUNK);

		if (!to)
			return dbf_fail_memory(err);
		got = read(records->fd, to, CHUNK);
		if (got < 0 && errno != EINTR)
			return dbf_records_failed(pass->log, records, path,
						  errno);
		records->bytes.size += got > 0 ? (size_t)got : 0;
		if (take_records(pass, err))
			return -1;
	} while (got && !pass->garbled);
	records->failing = false;
	if (!records->bytes.size && records->had_pass)
		return !pass->log->closed;
	dbf_damage(dbf_log_state(pass->log)->source,
		   "%s: the records are %s, and the rest is missing", path,
		   pass->garbled ? "garbled" : "truncated");
	return 0;
}

int dbf_read_records(struct dbf_log *log, struct dbf_records *records,
		     const char *path, struct dbf_error *err)
{
	struct pass pass = { .log = log, .records = records };
	int ret = read_pass(&pass, path, err);

	if (!records->bytes.size)
		dbf_buf_free(&records->bytes);
	dbf_buf_free(&pass.symbol);
	return ret;
}

void dbf_records_close(struct dbf_records *records)
{
	if (records->fd >= 0)
		close(records->fd);
	dbf_buf_free(&records->bytes);
	records->fd = -1;
	records->had_pass = false;
}
