// SPDX-License-Identifier: GPL-2.0
/*
 * A device's logs as a saved file, which dbf_saved.h specifies. It is made before
 * its reader is known, so it holds no address.
 */

#include <linux/crc32.h>
#include <linux/vmalloc.h>
#include <uapi/dbf_saved.h>

#include "base/alloc.h"
#include "base/anchor.h"
#include "log/list.h"
#include "log/snapshot.h"
#include "log/stop.h"
#include "message/dictionary.h"
#include "message/render.h"
#include "view/saved.h"

#if IS_REACHABLE(CONFIG_CRC32)

/* Damage to a file costs the chunks that it touches. */
#define CHUNK_TARGET SZ_32K
#define MAX_CHUNK_CALLERS 64

struct writer {
	const struct device *dev;
	unsigned int nr_logs;
	int err;

	u8 *file;
	size_t size, room;

	/* The chunk under way: its start, and what its entries build on. */
	size_t start;
	struct {
		u64 time, monotonic, printk;
		unsigned int nr_callers;
		u32 callers[MAX_CHUNK_CALLERS];
	} chunk;
	char text[DBF_RENDER_SIZE];
};

static void put(struct writer *writer, const void *data, size_t size)
{
	if (!writer->err && size > writer->room - writer->size) {
		size_t room = PAGE_ALIGN((writer->size + size) * 2);
		u8 *file = dbf_alloc_guarded(room, DBF_GFP);

		if (file && writer->file)
			memcpy(file, writer->file, writer->size);
		vfree(writer->file);
		writer->file = file;
		writer->room = room;
		writer->err = file ? 0 : -ENOMEM;
	}
	if (writer->err)
		return;
	memcpy(writer->file + writer->size, data, size);
	writer->size += size;
}

static void put_number(struct writer *writer, s64 number)
{
	u64 rest = (u64)number << 1 ^ (number >> 63);

	do {
		put(writer, &(u8){ (rest & 0x7f) | (rest > 0x7f) << 7 }, 1);
		rest >>= 7;
	} while (rest);
}

#define put_numbers(writer, ...)                                  \
	do {                                                      \
		const s64 __numbers[] = { __VA_ARGS__ };          \
		size_t __i;                                       \
		for (__i = 0; __i < ARRAY_SIZE(__numbers); __i++) \
			put_number(writer, __numbers[__i]);       \
	} while (0)

static void put_difference(struct writer *writer, u64 *last, u64 now)
{
	put_number(writer, now - *last);
	*last = now;
}

static void put_sized(struct writer *writer, const void *data, size_t size)
{
	put_number(writer, size);
	put(writer, data, size);
}

static void put_text(struct writer *writer, const char *text)
{
	put_sized(writer, text, strlen(text));
}

static void begin_chunk(struct writer *writer, char type)
{
	char head[DBF_CHUNK_HEAD] = { type };

	writer->start = writer->size;
	memset(&writer->chunk, 0, sizeof(writer->chunk));
	put(writer, head, sizeof(head));
}

/* Each chunk about a log starts with that log's number. */
static void begin_log_chunk(struct writer *writer, char type)
{
	begin_chunk(writer, type);
	put_number(writer, writer->nr_logs);
}

static void end_chunk(struct writer *writer)
{
	size_t size = writer->size - writer->start;
	__le32 word = cpu_to_le32(size - DBF_CHUNK_HEAD);

	if (writer->err)
		return;
	memcpy(writer->file + writer->start + 1, &word, sizeof(word));
	word = cpu_to_le32(~crc32_le(~0U, writer->file + writer->start, size));
	put(writer, &word, sizeof(word));
}

static void save_source(struct writer *writer)
{
	static const char *const reasons[] = { "", "sysctl", "driver", "oops",
					       "panic" };
	static const char *const clocks[] = { "kernel", "counter",
					      "distrusted" };
	const struct dbf_anchor_page *anchor = dbf_anchor;
	const struct dbf_incident *stop = &anchor->stop;

	dbf_anchor_refresh();
	begin_chunk(writer, DBF_CHUNK_INFO);
	put_text(writer, anchor->release);
	put_text(writer, anchor->arch);
	put_text(writer, reasons[READ_ONCE(anchor->stop_reason)]);
	put_numbers(writer, anchor->stop_time, anchor->boot_offset,
		    DBF_FORMAT_VERSION, READ_ONCE(dbf_active),
		    READ_ONCE(dbf_stoppable), 0);
	put_text(writer, anchor->host);
	put_numbers(writer, anchor->taint, anchor->alive_time,
		    anchor->alive_monotonic, anchor->shortages);
	put_text(writer, clocks[READ_ONCE(anchor->clock)]);
	put_number(writer, 0);
	end_chunk(writer);

	/* Pairs with the release in dbf_cause_record(). */
	if (smp_load_acquire(&stop->reason) == DBF_STOP_NONE)
		return;
	begin_chunk(writer, DBF_CHUNK_INCIDENT);
	put_numbers(writer, 0, stop->reason, stop->time, stop->monotonic, 0,
		    stop->cpu, stop->pid, stop->context);
	put_text(writer, stop->task);
	put_text(writer, stop->symbol);
	put_text(writer, "");
	end_chunk(writer);
}

static void save_description(struct writer *writer, struct dbf_log *log)
{
	struct dbf_log_page *page = log->page;
	struct dbf_log_totals totals;
	unsigned int i;

	mutex_lock(&log->lock);
	totals = dbf_log_totals(log);
	begin_log_chunk(writer, DBF_CHUNK_LOG);
	put_text(writer, log->info.name);
	put_numbers(writer, 0, READ_ONCE(log->info.level), log->info.nr_areas,
		    log->info.pages_per_area, log->info.buf_size, sizeof(long),
		    totals.written, totals.overwritten,
		    atomic64_read(dbf_log_counter(&page->dropped)),
		    atomic64_read(dbf_log_counter(&page->cut)), page->flags,
		    log->storage->shape.nr_rings, READ_ONCE(page->kept_area),
		    0);
	end_chunk(writer);

	for (i = 0; i < page->nr_fields; i++) {
		const struct dbf_text *field =
			dbf_dictionary_text(page->fields[i]);

		begin_log_chunk(writer, DBF_CHUNK_FIELD);
		put_sized(writer, field->bytes, field->length);
		end_chunk(writer);
	}
	for (i = 0; i < DBF_MAX_LOG_VIEWS; i++) {
		if (page->view_kinds[i] == DBF_VIEW_NONE)
			continue;
		begin_log_chunk(writer, DBF_CHUNK_VIEW);
		put_text(writer, page->views[i]);
		put_numbers(writer, false, 0);
		end_chunk(writer);
	}
	mutex_unlock(&log->lock);
}

static void put_caller(struct writer *writer, u32 id)
{
	const struct dbf_caller *caller = dbf_dictionary_caller(id);
	unsigned int i = 0;

	while (i < writer->chunk.nr_callers && writer->chunk.callers[i] != id)
		i++;
	put_number(writer, i);
	if (i < writer->chunk.nr_callers)
		return;
	writer->chunk.callers[writer->chunk.nr_callers++] = id;
	put_number(writer, 0);
	put_text(writer,
		 caller->name ? dbf_dictionary_text(caller->name)->bytes : "");
}

static void put_entry(struct writer *writer, const struct dbf_entry *entry)
{
	u32 kind = DBF_SAVED_MONOTONIC | DBF_SAVED_PRINTK | DBF_SAVED_CONTEXT;
	u64 monotonic = DBF_STAMP_TIME(entry->stamp);
	const struct dbf_clock_step *step = dbf_anchor_step_at(monotonic);
	const void *data = entry->data;
	size_t size = entry->size;

	if (entry->flags & DBF_SLOT_MESSAGE) {
		size = dbf_render_message(writer->text, sizeof(writer->text),
					  data, size);
		data = writer->text;
	} else {
		kind |= DBF_SAVED_IS_RAW;
	}
	if (entry->flags & DBF_SLOT_EXCEPTION)
		kind |= DBF_SAVED_EXCEPTION;
	if (entry->flags & DBF_SLOT_CUT)
		kind |= DBF_SAVED_CUT;
	if (entry->pid)
		kind |= DBF_SAVED_PID;

	put_numbers(writer, kind, entry->area, DBF_SOURCE_LEVEL(entry->source),
		    DBF_SOURCE_CPU(entry->source));
	put_difference(writer, &writer->chunk.time, monotonic + step->wall);
	put_caller(writer, DBF_SOURCE_CALLER(entry->source));
	put_sized(writer, data, size);
	put_number(writer, 0);
	put_difference(writer, &writer->chunk.monotonic, step->wall);
	put_difference(writer, &writer->chunk.printk,
		       step->wall - atomic64_read((atomic64_t *)&step->printk));
	put_number(writer, DBF_STAMP_CONTEXT(entry->stamp));
	if (entry->pid)
		put_number(writer, entry->pid);
}

/* For the slots before @end. A part's floor is moved up over what is saved. */
static void put_gap(struct writer *writer, struct dbf_snapshot *snapshot,
		    unsigned int index, u64 end)
{
	struct dbf_part *part = &snapshot->parts[index];

	if (part->floor < end)
		put_numbers(writer, DBF_SAVED_IS_GAP,
			    index / snapshot->shape.nr_rings,
			    part->floor < part->first ?
				    DBF_SAVED_LOST_OVERWRITTEN :
				    DBF_SAVED_LOST_SOMEHOW,
			    end - part->floor);
	part->floor = end;
}

static void save_records(struct writer *writer, struct dbf_snapshot *snapshot)
{
	const struct dbf_shape *shape = &snapshot->shape;
	const struct dbf_entry *entry;
	unsigned int done = 0, index;

	begin_log_chunk(writer, DBF_CHUNK_RECORDS);
	while (!writer->err) {
		entry = dbf_snapshot_next(snapshot);
		if (IS_ERR(entry)) {
			writer->err = PTR_ERR(entry);
			break;
		}
		index = (entry ? entry->area : shape->nr_areas) *
			shape->nr_rings;
		for (; done < index; done++)
			put_gap(writer, snapshot, done,
				snapshot->parts[done].end);
		if (!entry)
			break;
		if (writer->size - writer->start > CHUNK_TARGET ||
		    writer->chunk.nr_callers == MAX_CHUNK_CALLERS) {
			end_chunk(writer);
			begin_log_chunk(writer, DBF_CHUNK_RECORDS);
			cond_resched();
		}
		put_gap(writer, snapshot, index + entry->ring, entry->sequence);
		put_entry(writer, entry);
		snapshot->parts[index + entry->ring].floor += entry->slots;
	}
	end_chunk(writer);
}

static void save_log(struct dbf_log *log, void *arg)
{
	struct dbf_snapshot *snapshot;
	struct writer *writer = arg;

	if (READ_ONCE(log->device) != writer->dev || writer->err)
		return;
	snapshot = dbf_snapshot_take(log, DBF_SNAPSHOT_FOLLOWER, NULL, 0);
	if (!snapshot) {
		writer->err = -ENOMEM;
		return;
	}
	save_description(writer, log);
	save_records(writer, snapshot);
	dbf_snapshot_free(snapshot);
	writer->nr_logs++;
}

void *dbf_saved_make(const struct device *dev, size_t *size)
{
	struct writer *writer = dbf_alloc(sizeof(*writer), DBF_GFP);
	void *file;

	if (!writer)
		return ERR_PTR(-ENOMEM);
	writer->dev = dev;
	put(writer, DBF_SAVED_MAGIC, DBF_SAVED_MAGIC_SIZE);
	put(writer, &(u8){ DBF_SAVED_VERSION }, 1);
	save_source(writer);
	dbf_list_for_each(save_log, writer);
	begin_chunk(writer, DBF_CHUNK_END);
	end_chunk(writer);

	file = writer->file;
	*size = writer->size;
	if (writer->err || !writer->nr_logs) {
		vfree(file);
		file = ERR_PTR(writer->err ?: -ENOENT);
	}
	kvfree(writer);
	return file;
}

#endif
