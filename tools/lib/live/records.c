// SPDX-License-Identifier: GPL-2.0-or-later
/* Reading the binary stream in dbf/LOG/records. */
#include "lib/live/records.h"

#include <unistd.h>

#include <uapi/dbf_stream.h>

#define CHUNK 65536

static size_t tail_offset(const struct dbf_stream_record *head)
{
	return ((size_t)head->length + head->symbol_length + 7) / 8 * 8;
}

static bool is_entry(const struct dbf_stream_record *head)
{
	return head->type == DBF_STREAM_RAW || head->type == DBF_STREAM_MESSAGE;
}

static void take_entry(struct dbf_log *log,
		       const struct dbf_stream_record *head, const char *data)
{
	char symbol[UINT16_MAX + 1];
	struct dbf_record record = {
		.kind = head->type == DBF_STREAM_RAW ? DBF_RECORD_DATA :
						       DBF_RECORD_TEXT,
		.data = data,
		.size = head->length,
		.symbol = symbol,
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
	memcpy(symbol, data + head->length, head->symbol_length);
	symbol[head->symbol_length] = '\0';
	dbf_log_append(log, &record);
}

/* Take off @head's slots those that were given before, and move the cursor on. */
static void advance(struct dbf_log *log, struct dbf_records *records,
		    struct dbf_stream_record *head)
{
	struct dbf_source *source = dbf_log_state(log)->source;
	struct dbf_name *cursor =
		dbf_intern(source, &records->cursors,
			   DBF_RING_KEY(head->area, head->ring), "");
	uint64_t next = records->resumed ? cursor->count : head->sequence;
	uint64_t end = head->sequence + head->slots;

	if (end > next)
		cursor->count = end;
	/* A file starts at the last flush. */
	if (next < head->sequence)
		dbf_log_gap(log, head->area, (int64_t)(head->sequence - next),
			    DBF_LOSS_UNKNOWN);
	else
		head->slots = end > next ? end - next : 0;
}

static void take_record(struct dbf_log *log, struct dbf_records *records,
			struct dbf_stream_record *head, const char *data)
{
	struct dbf_source *source = dbf_log_state(log)->source;

	if (source->following &&
	    (is_entry(head) || head->type == DBF_STREAM_GAP)) {
		advance(log, records, head);
		if (!head->slots)
			return;
	}
	if (is_entry(head)) {
		take_entry(log, head, data);
	} else if (head->type == DBF_STREAM_GAP) {
		dbf_log_gap(log, head->area, (int64_t)head->slots,
			    head->flags & DBF_STREAM_OVERWRITTEN ?
				    DBF_LOSS_OVERWRITTEN :
				    DBF_LOSS_UNKNOWN);
	} else if (head->type == DBF_STREAM_FIELD) {
		dbf_log_add_field(log, data, head->length);
	} else if (head->type == DBF_STREAM_END) {
		records->had_pass = true;
		log->closed = head->flags & DBF_STREAM_CLOSED;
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

/* Use up the records that have arrived whole. Returns false if one is garbled. */
static bool take_records(struct dbf_log *log, struct dbf_records *records)
{
	struct dbf_buf *bytes = &records->bytes;
	struct dbf_stream_record head;
	size_t at = 0;

	for (; bytes->size - at >= sizeof(head); at += head.size) {
		memcpy(&head, bytes->data + at, sizeof(head));
		if (!is_sound(&head))
			return false;
		if (head.size > bytes->size - at)
			break;
		take_record(log, records, &head,
			    bytes->data + at + sizeof(head));
	}
	bytes->size -= at;
	memmove(bytes->data, bytes->data + at, bytes->size);
	return true;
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

bool dbf_read_records(struct dbf_log *log, struct dbf_records *records,
		      const char *path)
{
	struct dbf_source *source = dbf_log_state(log)->source;
	bool sound;
	ssize_t got;

	do {
		char *to = dbf_buf_reserve(&records->bytes, CHUNK);

		if (!dbf_allocated(source, to))
			return false;
		got = read(records->fd, to, CHUNK);
		if (got < 0 && errno != EINTR)
			return dbf_records_failed(log, records, path, errno);
		records->bytes.size += got > 0 ? (size_t)got : 0;
		sound = take_records(log, records);
	} while (got && sound);
	records->failing = false;
	if (records->bytes.size || !records->had_pass) {
		dbf_damage(source,
			   "%s: the records are %s, and the rest is missing",
			   path, sound ? "truncated" : "garbled");
		return false;
	}
	dbf_buf_free(&records->bytes);
	return !log->closed;
}

void dbf_records_close(struct dbf_records *records)
{
	if (records->fd >= 0)
		close(records->fd);
	dbf_buf_free(&records->bytes);
	records->fd = -1;
	records->had_pass = false;
}
