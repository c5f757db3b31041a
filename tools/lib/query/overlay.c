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
	const struct dbf_entry *entry;
	struct line *next; /* with the same header */
	/* In the first line of each such group: */
	struct line *last, *unused;
	size_t surplus; /* of its lines over those that its entries need */
};

/* The value of the result is the first line with the header of @entry, if any. */
static struct dbf_name *group_of(const struct dbf_log *log,
				 struct dbf_names *groups,
				 const struct dbf_entry *entry)
{
	uint64_t time = (uint64_t)dbf_wall_time(log, entry, entry->time);
	char place[16] = "";

	if (dbf_entry_is_timed(entry))
		snprintf(place, sizeof(place), "%u %u", entry->area,
			 entry->cpu);
	return dbf_intern(dbf_log_state(log)->source, groups, time / 1000,
			  place);
}

/* @line has room for all in @store. */
static void group_lines(const struct dbf_log *log, struct dbf_names *groups,
			const struct dbf_store *store, struct line *line)
{
	const struct dbf_entry *entry = dbf_store_at(store, 0);

	for (; entry && dbf_entry_is_timed(entry);
	     entry = dbf_store_next(store, entry), line++) {
		struct dbf_name *group = group_of(log, groups, entry);
		struct line *first = group->value ? group->value : line;

		*line = (struct line){ .entry = entry, .unused = line };
		if (first != line)
			first->last->next = line;
		first->last = line;
		first->surplus++;
		group->value = first;
	}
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

static void add_lines(const struct dbf_entry *entry, struct line *group,
		      size_t count, struct dbf_store *out,
		      struct dbf_error *err)
{
	for (; count--; group->unused = group->unused->next) {
		const struct dbf_entry *line = group->unused->entry;
		struct dbf_entry copy = *entry;

		copy.kind = line->kind;
		copy.size = line->size;
		copy.newline = line->newline;
		copy.exception = line->exception;
		copy.cut &= !count;
		dbf_store_add(out, &copy, dbf_entry_data(line), err);
	}
}

/* The data becomes: the bytes, a NUL, the text, a NUL, the size of the bytes. */
static void add_with_text(const struct dbf_entry *entry, struct line *group,
			  size_t count, struct dbf_store *out,
			  struct dbf_error *err)
{
	struct dbf_entry copy = *entry;
	struct dbf_buf data = { 0 };

	dbf_buf_add(&data, dbf_entry_data(entry), entry->size + 1);
	for (; count--; group->unused = group->unused->next) {
		const struct dbf_entry *line = group->unused->entry;
		const char *text = dbf_entry_data(line);

		if (line->kind == DBF_RECORD_DATA)
			dbf_add_hex_ascii(&data, text, line->size);
		else
			dbf_buf_add(&data, text, strlen(text));
		dbf_buf_add(&data, count ? "\n" : "", 1);
	}
	dbf_buf_add(&data, &entry->size, sizeof(entry->size));
	/* A message keeps its own words. */
	copy.has_text = entry->kind == DBF_RECORD_DATA;
	if (copy.has_text)
		copy.size = (uint32_t)data.size;
	if (data.failed || data.size > INT32_MAX)
		dbf_fail_memory(err);
	else
		dbf_store_add(out, &copy, data.data, err);
	dbf_buf_free(&data);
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
	struct line *all = calloc(
		lines->bytes.size / sizeof(struct dbf_entry) + 1, sizeof(*all));
	struct dbf_names groups = { 0 };
	struct dbf_store out = { 0 };
	struct line *group;

	if (dbf_allocated(source, all))
		group_lines(log, &groups, lines, all);
	dbf_for_each_entry(entry, store)
		if ((group = group_of(log, &groups, entry)->value))
			group->surplus -= count_lines(log, entry);
	dbf_for_each_entry(entry, store) {
		group = group_of(log, &groups, entry)->value;
		if (!group || group->surplus)
			dbf_store_add(&out, entry, dbf_entry_data(entry),
				      source->error);
		else if (replace)
			add_lines(entry, group, count_lines(log, entry), &out,
				  source->error);
		else
			add_with_text(entry, group, count_lines(log, entry),
				      &out, source->error);
	}
	dbf_names_free(&groups);
	free(all);
	return out;
}
