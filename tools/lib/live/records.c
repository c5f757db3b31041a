// SPDX-License-Identifier: GPL-2.0-or-later
#include "lib/live/records.h"

#include <errno.h>
#include <unistd.h>

#include <uapi/dbf_stream.h>

#define CHUNK 65536

struct pass {
	struct dbf_log *log;
	struct dbf_buf bytes, symbol;
	unsigned int area; /* of the last record */
	bool first, ended, garbled;
};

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
	};

	pass->symbol.size = 0;
	dbf_buf_add(&pass->symbol, data + head->length, head->symbol_length);
	if (pass->symbol.failed)
		return dbf_fail_memory(err);
	record.symbol = pass->symbol.data;
	return dbf_log_append(pass->log, &record, err);
}

static int take_record(struct pass *pass, const struct dbf_stream_record *head,
		       const char *data, struct dbf_error *err)
{
	bool starts_area = head->area != pass->area;

	switch (head->type) {
	case DBF_STREAM_RAW:
	case DBF_STREAM_MESSAGE:
		pass->area = head->area;
		return take_entry(pass, head, data, err);
	case DBF_STREAM_GAP:
		return dbf_log_gap(pass->log, head->area, (int64_t)head->slots,
				   pass->first && starts_area ?
					   DBF_LOSS_OVERWRITTEN :
					   DBF_LOSS_UNKNOWN,
				   err);
	case DBF_STREAM_END:
		pass->ended = true;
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
	       head->area < DBF_MAX_AREAS &&
	       sizeof(*head) + (uint64_t)head->length + head->symbol_length <=
		       head->size;
}

/* Use up the records that have arrived whole. */
static int take_records(struct pass *pass, struct dbf_error *err)
{
	struct dbf_buf *bytes = &pass->bytes;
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

static int read_pass(struct pass *pass, int fd, const char *path,
		     struct dbf_error *err)
{
	struct dbf_source *source = dbf_log_state(pass->log)->source;
	ssize_t got;

	do {
		char *to = dbf_buf_reserve(&pass->bytes, CHUNK);

		if (!to)
			return dbf_fail_memory(err);
		got = read(fd, to, CHUNK);
		if (got < 0 && errno != EINTR) {
			dbf_damage(source, "%s: %s", path, strerror(errno));
			return 0;
		}
		pass->bytes.size += got > 0 ? (size_t)got : 0;
		if (take_records(pass, err))
			return -1;
	} while (got && !pass->garbled);
	if (!pass->bytes.size && (pass->ended || !pass->first))
		return !pass->log->closed;
	dbf_damage(source, "%s: the records are %s, and the rest is missing",
		   path, pass->garbled ? "garbled" : "truncated");
	return 0;
}

int dbf_read_records(struct dbf_log *log, int fd, const char *path, bool first,
		     struct dbf_error *err)
{
	struct pass pass = { .log = log, .area = DBF_NO_AREA, .first = first };
	int ret = read_pass(&pass, fd, path, err);

	dbf_buf_free(&pass.bytes);
	dbf_buf_free(&pass.symbol);
	return ret;
}
