// SPDX-License-Identifier: GPL-2.0-or-later
/* Laying the text of a driver's own view over a log's records. */
#include "lib/query/overlay.h"

#include <stdlib.h>

#include "lib/model/render.h"

/*
 * A line's header tells its microsecond, area and CPU. Several entries can share
 * those, and are then matched in order: but only if their lines add up, since
 * the view was read at another moment than the records.
 */
struct line {
	uint64_t microsecond;
	uint32_t place;
	const struct dbf_entry *entry;
	/* In the first line of each such group: */
	size_t count, wanted, used;
};

struct overlay {
	const struct dbf_log *log;
	struct line *lines;
	size_t count;
};

static struct line line_of(const struct dbf_log *log,
			   const struct dbf_entry *entry)
{
	uint64_t time = (uint64_t)entry->time + dbf_wall_offset(log, entry);

	return (struct line){
		.microsecond = time / 1000,
		.place = (uint32_t)entry->area << 16 | entry->cpu,
		.entry = entry,
	};
}

static int compare_headers(const struct line *a, const struct line *b)
{
	if (a->microsecond != b->microsecond)
		return a->microsecond < b->microsecond ? -1 : 1;
	return (a->place > b->place) - (a->place < b->place);
}

static int compare_lines(const void *left, const void *right)
{
	const struct line *a = left, *b = right;
	int order = compare_headers(a, b);

	return order ? order : (a->entry > b->entry) - (a->entry < b->entry);
}

static int sort_lines(struct overlay *overlay, const struct dbf_store *store)
{
	const struct dbf_entry *entry = dbf_store_at(store, 0);
	struct line *lines, *group;
	size_t room = 0;

	for (; entry; entry = dbf_store_next(store, entry))
		if (dbf_entry_is_timed(entry) &&
		    !dbf_append(overlay->lines, overlay->count, room,
				line_of(overlay->log, entry)))
			return -1;
	group = lines = overlay->lines;
	if (lines)
		qsort(lines, overlay->count, sizeof(*lines), compare_lines);
	for (size_t i = 0; i < overlay->count; i++) {
		if (compare_headers(group, &lines[i]))
			group = &lines[i];
		group->count++;
	}
	return 0;
}

static struct line *find_group(const struct overlay *overlay,
			       const struct dbf_entry *entry)
{
	struct line key = line_of(overlay->log, entry);
	size_t low = 0, high = overlay->count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (compare_headers(&overlay->lines[middle], &key) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	if (!dbf_entry_is_timed(entry) || low == overlay->count ||
	    compare_headers(&overlay->lines[low], &key))
		return NULL;
	return &overlay->lines[low];
}

/* A view prints a message once, and raw bytes slot by slot. */
static size_t count_lines(const struct dbf_log *log,
			  const struct dbf_entry *entry)
{
	if (entry->kind != DBF_RECORD_DATA || log->buf_size <= 0 ||
	    !entry->size)
		return 1;
	return (entry->size - 1) / (size_t)log->buf_size + 1;
}

static void add_lines(const struct dbf_entry *entry, const struct line *lines,
		      size_t count, struct dbf_store *out,
		      struct dbf_error *err)
{
	for (size_t i = 0; i < count; i++) {
		const struct dbf_entry *line = lines[i].entry;
		struct dbf_entry copy = *entry;

		copy.kind = line->kind;
		copy.size = line->size;
		copy.newline = line->newline;
		copy.exception = line->exception;
		copy.cut &= i == count - 1;
		dbf_store_add(out, &copy, dbf_entry_data(line), err);
	}
}

/* The data becomes: the bytes, a NUL, the text, a NUL, the size of the bytes. */
static void add_with_text(struct dbf_buf *data, const struct dbf_entry *entry,
			  const struct line *lines, size_t count,
			  struct dbf_store *out, struct dbf_error *err)
{
	struct dbf_entry copy = *entry;

	data->size = 0;
	dbf_buf_add(data, dbf_entry_data(entry), entry->size + 1);
	for (size_t i = 0; i < count; i++) {
		const struct dbf_entry *line = lines[i].entry;
		const char *text = dbf_entry_data(line);

		if (line->kind == DBF_RECORD_DATA)
			dbf_add_hex_ascii(data, text, line->size);
		else
			dbf_buf_add(data, text, strlen(text));
		dbf_buf_add(data, i < count - 1 ? "\n" : "", 1);
	}
	dbf_buf_add(data, &entry->size, sizeof(entry->size));
	copy.size = (uint32_t)data->size;
	copy.has_text = true;
	if (data->failed || data->size > INT32_MAX)
		dbf_fail_memory(err);
	else
		dbf_store_add(out, &copy, data->data, err);
}

void dbf_overlay_unpack(struct dbf_record *record)
{
	uint32_t size;

	memcpy(&size, record->data + record->size - sizeof(size), sizeof(size));
	record->size = size;
	record->text = record->data + size + 1;
}

struct dbf_store dbf_overlay(const struct dbf_log *log,
			     const struct dbf_store *lines, bool replace)
{
	const struct dbf_store *store = &dbf_log_state(log)->store;
	struct dbf_source *source = dbf_log_state(log)->source;
	const struct dbf_entry *entry = dbf_store_at(store, 0);
	struct overlay overlay = { .log = log };
	struct dbf_store out = { 0 };
	struct dbf_buf data = { 0 };
	struct line *group;

	dbf_allocated(source, !sort_lines(&overlay, lines));
	for (; entry; entry = dbf_store_next(store, entry))
		if ((group = find_group(&overlay, entry)))
			group->wanted += count_lines(log, entry);
	for (entry = dbf_store_at(store, 0); entry;
	     entry = dbf_store_next(store, entry)) {
		size_t count = count_lines(log, entry);

		group = find_group(&overlay, entry);
		if (!group || group->count != group->wanted ||
		    (!replace && entry->kind == DBF_RECORD_TEXT))
			dbf_store_add(&out, entry, dbf_entry_data(entry),
				      &source->error);
		else if (replace)
			add_lines(entry, group + group->used, count, &out,
				  &source->error);
		else
			add_with_text(&data, entry, group + group->used, count,
				      &out, &source->error);
		if (group)
			group->used += count;
	}
	free(overlay.lines);
	dbf_buf_free(&data);
	return out;
}
