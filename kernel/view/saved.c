// SPDX-License-Identifier: GPL-2.0
/*
 * A device's logs as a saved file, which dbf_saved.h specifies.
 *
 * It is made before its reader is known. So it holds no caller's address, and what
 * the kernel itself has said comes last, where a read can leave it out.
 */

#include <linux/capability.h>

#include "base/alloc.h"
#include "base/anchor.h"
#include "codec/saved.h"
#include "log/list.h"
#include "log/snapshot.h"
#include "log/stop.h"
#include "message/dictionary.h"
#include "message/render.h"
#include "view/saved.h"

struct dbf_coredump {
	struct dbf_saved file;
	size_t restricted; /* from here up to the last chunk */

	/* While it is made. */
	const struct device *dev;
	const char *module;
	unsigned int nr_logs;
	char *text;
};

static bool grow(struct dbf_saved *file, size_t room)
{
	u8 *data = dbf_alloc(room, DBF_GFP);

	if (data && file->data)
		memcpy(data, file->data, file->size);
	kvfree(file->data);
	file->data = data;
	return data;
}

/* Each chunk about a log starts with that log's number. */
static void begin_log_chunk(struct dbf_coredump *dump, char type)
{
	dbf_saved_begin_chunk(&dump->file, type);
	dbf_saved_put(&dump->file, dump->nr_logs);
}

static void save_source(struct dbf_saved *file)
{
	static const char *const reasons[] = { "", "sysctl", "driver", "oops",
					       "panic" };
	static const char *const clocks[] = { "kernel", "counter",
					      "distrusted" };
	const struct dbf_anchor_page *anchor = dbf_anchor;

	dbf_anchor_refresh();
	dbf_saved_begin_chunk(file, DBF_CHUNK_INFO);
	dbf_saved_put_text(file, anchor->release);
	dbf_saved_put_text(file, anchor->arch);
	dbf_saved_put_text(file, reasons[READ_ONCE(anchor->stop_reason)]);
	dbf_saved_put(file, anchor->stop_time, anchor->boot_offset,
		      DBF_FORMAT_VERSION, data_race(dbf_active),
		      data_race(dbf_stoppable), 0);
	dbf_saved_put_text(file, anchor->host);
	dbf_saved_put(file, anchor->taint, anchor->alive_time,
		      anchor->alive_monotonic, anchor->shortages);
	dbf_saved_put_text(file, clocks[READ_ONCE(anchor->clock)]);
	dbf_saved_put(file, 0);
	dbf_saved_end_chunk(file);
}

/* The words of an oops name its address. */
static void save_stop(struct dbf_saved *file, bool with_words)
{
	const struct dbf_incident *stop = &dbf_anchor->stop;

	/* Pairs with the release in dbf_cause_record(). */
	if (smp_load_acquire(&stop->reason) == DBF_STOP_NONE)
		return;
	dbf_saved_begin_chunk(file, DBF_CHUNK_CAUSE);
	dbf_saved_put(file, 0, stop->reason, stop->time, stop->monotonic, 0,
		      stop->cpu, stop->pid, stop->context);
	dbf_saved_put_text(file, stop->task);
	dbf_saved_put_text(file, stop->symbol);
	dbf_saved_put_text(file, with_words ? stop->words : NULL);
	dbf_saved_end_chunk(file);
}

static void save_description(struct dbf_coredump *dump,
			     struct dbf_live_log *log)
{
	struct dbf_log_page *page = log->page;
	struct dbf_saved *file = &dump->file;
	s64 dropped = atomic64_read(dbf_log_counter(&page->dropped));
	s64 cut = atomic64_read(dbf_log_counter(&page->cut));
	struct dbf_log_totals totals;
	unsigned int i;

	mutex_lock(&log->lock);
	totals = dbf_log_totals(log);
	begin_log_chunk(dump, DBF_CHUNK_LOG);
	dbf_saved_put_text(file, log->info.name);
	dbf_saved_put(file, 0, log->info.level, log->info.nr_areas,
		      log->info.pages_per_area, log->info.buf_size,
		      sizeof(long), totals.written, totals.overwritten, dropped,
		      cut, page->flags, log->storage->shape.nr_rings,
		      page->kept_area, 0,
		      (s64)log->storage->nr_pages * PAGE_SIZE);
	dbf_saved_end_chunk(file);

	for (i = 0; i < page->nr_fields; i++) {
		const struct dbf_text *field =
			dbf_dictionary_text(page->fields[i]);

		begin_log_chunk(dump, DBF_CHUNK_FIELD);
		dbf_saved_put_bytes(file, field->bytes, field->length);
		dbf_saved_end_chunk(file);
	}
	for (i = 0; i < DBF_MAX_LOG_VIEWS; i++) {
		if (page->view_kinds[i] == DBF_VIEW_NONE)
			continue;
		begin_log_chunk(dump, DBF_CHUNK_VIEW);
		dbf_saved_put_text(file, page->views[i]);
		dbf_saved_put(file, false, 0);
		dbf_saved_end_chunk(file);
	}
	mutex_unlock(&log->lock);
}

static void put_entry(struct dbf_coredump *dump,
		      const struct dbf_ring_entry *entry)
{
	u32 caller = DBF_SOURCE_CALLER(entry->source);
	u32 name = dbf_dictionary_caller(caller)->name;
	u64 monotonic = DBF_STAMP_TIME(entry->stamp);
	const struct dbf_clock_step *step = dbf_anchor_step_at(monotonic);
	struct dbf_saved_entry saved = {
		.flags = DBF_SAVED_MONOTONIC | DBF_SAVED_PRINTK |
			 DBF_SAVED_CONTEXT | (entry->pid ? DBF_SAVED_PID : 0),
		.area = entry->area,
		.level = DBF_SOURCE_LEVEL(entry->source),
		.cpu = DBF_SOURCE_CPU(entry->source),
		.context = DBF_STAMP_CONTEXT(entry->stamp),
		.pid = entry->pid,
		.time = monotonic + step->wall,
		.monotonic = monotonic,
		.printk =
			monotonic + atomic64_read((atomic64_t *)&step->printk),
		.caller_id = caller,
		.symbol = name ? dbf_dictionary_text(name)->bytes : NULL,
		.data = entry->data,
		.size = entry->size,
	};

	if (entry->flags & DBF_SLOT_MESSAGE) {
		saved.data = dump->text;
		saved.size = dbf_render_message(dump->text, DBF_RENDER_SIZE,
						entry->data, entry->size);
	} else {
		saved.flags |= DBF_SAVED_IS_RAW;
	}
	if (entry->flags & DBF_SLOT_EXCEPTION)
		saved.flags |= DBF_SAVED_EXCEPTION;
	if (entry->flags & DBF_SLOT_CUT)
		saved.flags |= DBF_SAVED_CUT;
	dbf_saved_put_entry(&dump->file, &saved);
}

static void save_records(struct dbf_coredump *dump,
			 struct dbf_snapshot *snapshot)
{
	struct dbf_saved *file = &dump->file;
	const struct dbf_ring_entry *entry;
	struct dbf_ring_gap gap;

	begin_log_chunk(dump, DBF_CHUNK_RECORDS);
	while (!file->failed) {
		entry = dbf_snapshot_next(snapshot, &gap);
		if (IS_ERR(entry))
			file->failed = true;
		else if (entry)
			put_entry(dump, entry);
		else if (gap.slots)
			dbf_saved_put(file, DBF_SAVED_IS_GAP, gap.area,
				      gap.is_overwritten ?
					      DBF_SAVED_LOST_OVERWRITTEN :
					      DBF_SAVED_LOST_SOMEHOW,
				      gap.slots);
		else
			break;
		if (file->size - file->start > DBF_SAVED_CHUNK_TARGET) {
			dbf_saved_end_chunk(file);
			begin_log_chunk(dump, DBF_CHUNK_RECORDS);
			cond_resched();
		}
	}
	dbf_saved_end_chunk(file);
}

static void save_log(struct dbf_coredump *dump, struct dbf_live_log *log)
{
	struct dbf_snapshot *snapshot =
		dbf_snapshot_take(log, DBF_SNAPSHOT_FOLLOWER, NULL);

	dump->file.failed |= !snapshot;
	save_description(dump, log);
	save_records(dump, snapshot);
	dbf_snapshot_free(snapshot);
	dump->nr_logs++;
}

static void save_if_of_driver(struct dbf_live_log *log, void *arg)
{
	struct dbf_coredump *dump = arg;

	if (READ_ONCE(log->device) == dump->dev ||
	    (!strcmp(log->info.name, dump->module) &&
	     !dbf_log_has_flag(log, DBF_LOG_KERNEL)))
		save_log(dump, log);
}

static void save_if_of_kernel(struct dbf_live_log *log, void *dump)
{
	if (dbf_log_has_flag(log, DBF_LOG_DMESG | DBF_LOG_INCIDENT_LIST))
		save_log(dump, log);
}

struct dbf_coredump *dbf_coredump_make(const struct device *dev,
				       const char *module)
{
	struct dbf_coredump *dump = dbf_alloc(sizeof(*dump), DBF_GFP);
	int err = -ENOENT;

	if (!dump)
		return ERR_PTR(-ENOMEM);
	dump->dev = dev;
	dump->module = module;
	dump->text = dbf_alloc(DBF_RENDER_SIZE, DBF_GFP);
	dump->file.grow = grow;
	dump->file.failed = !dump->text;
	dbf_saved_start(&dump->file);
	save_source(&dump->file);
	save_stop(&dump->file, false);
	dbf_list_for_each(save_if_of_driver, dump);
	if (dump->nr_logs) {
		dump->restricted = dump->file.size;
		save_stop(&dump->file, true);
		dbf_list_for_each(save_if_of_kernel, dump);
		dbf_saved_begin_chunk(&dump->file, DBF_CHUNK_END);
		dbf_saved_end_chunk(&dump->file);
		err = dump->file.failed ? -ENOMEM : 0;
	}
	kvfree(dump->text);
	if (!err)
		return dump;
	dbf_coredump_free(dump);
	return ERR_PTR(err);
}

ssize_t dbf_coredump_read(char *buffer, loff_t offset, size_t count,
			  void *coredump, size_t unused)
{
	const struct dbf_coredump *dump = coredump;
	size_t end = dump->file.size;

	if (!ns_capable_noaudit(&init_user_ns, CAP_SYSLOG)) {
		if (offset < dump->restricted)
			end = dump->restricted;
		else
			offset = end - DBF_CHUNK_HEAD - DBF_SAVED_CRC_SIZE +
				 min_t(u64, offset - dump->restricted, end);
	}
	return memory_read_from_buffer(buffer, count, &offset, dump->file.data,
				       end);
}

void dbf_coredump_free(void *coredump)
{
	kvfree(((struct dbf_coredump *)coredump)->file.data);
	kvfree(coredump);
}
