// SPDX-License-Identifier: GPL-2.0
/*
 * The records file, which dbf_stream.h specifies. Unlike a view it holds a
 * reference to its log, so that a follower gets the last entries too.
 */

#include <linux/capability.h>
#include <linux/uio.h>
#include <uapi/dbf_stream.h>

#include "base/alloc.h"
#include "base/anchor.h"
#include "base/root.h"
#include "debugfs/debugfs.h"
#include "debugfs/read.h"
#include "log/snapshot.h"
#include "message/dictionary.h"
#include "message/render.h"

/* The pieces of a record: its head, data, caller's name, padding and tail. */
#define NR_PIECES 5

struct follower {
	struct dbf_file_reader reader;
	struct dbf_live_log *log;
	unsigned int fields_sent;
	bool shows_addresses;

	/* The first slot of each ring that no record has covered; see snapshot.h. */
	u64 *cursors;
	unsigned int nr_rings;

	/* The pass under way, if there is a snapshot. */
	struct dbf_snapshot *snapshot;
	const struct dbf_ring_entry *next; /* taken from it, but not yet sent */
	char *text;
	bool log_was_closed;
	/* A pass has ended, and no read has returned 0 since. */
	bool owes_end_of_file;

	struct dbf_stream_record record;
	struct dbf_stream_tail tail;
	struct kvec pieces[NR_PIECES];
	unsigned int next_piece;
};

static u64 *cursor_of(struct follower *follower, unsigned int area,
		      unsigned int ring)
{
	return &follower->cursors[ring * follower->log->info.nr_areas + area];
}

static void set_record(struct follower *follower,
		       const struct dbf_stream_record *record, const void *data,
		       const char *symbol)
{
	static const u64 zeros;
	size_t size = sizeof(*record) + record->length + record->symbol_length;
	size_t tail = record->flags & DBF_STREAM_TAIL ? sizeof(follower->tail) :
							0;
	struct kvec *piece = follower->pieces;

	follower->record = *record;
	follower->record.size = ALIGN(size, sizeof(zeros)) + tail;
	follower->record.log = dbf_log_id(follower->log);
	*piece++ = (struct kvec){ &follower->record, sizeof(*record) };
	*piece++ = (struct kvec){ (void *)data, record->length };
	*piece++ = (struct kvec){ (void *)symbol, record->symbol_length };
	*piece++ = (struct kvec){ (void *)&zeros, -size % sizeof(zeros) };
	*piece = (struct kvec){ &follower->tail, tail };
	follower->next_piece = 0;
}

static void set_field(struct follower *follower, u32 id)
{
	const struct dbf_text *field = dbf_dictionary_text(id);
	struct dbf_stream_record record = {
		.type = DBF_STREAM_FIELD,
		.length = field->length,
	};

	set_record(follower, &record, field->bytes, NULL);
}

static int set_entry(struct follower *follower,
		     const struct dbf_ring_entry *entry)
{
	const struct dbf_caller *caller =
		dbf_dictionary_caller(DBF_SOURCE_CALLER(entry->source));
	const struct dbf_text *name =
		caller->name ? dbf_dictionary_text(caller->name) : NULL;
	u64 monotonic = DBF_STAMP_TIME(entry->stamp);
	const struct dbf_clock_step *step = dbf_anchor_step_at(monotonic);
	struct dbf_stream_record record = {
		.type = DBF_STREAM_RAW,
		.flags = DBF_STREAM_TAIL,
		.area = entry->area,
		.ring = entry->ring,
		.sequence = entry->sequence,
		.slots = entry->slots,
		.time = monotonic + step->wall,
		.caller = follower->shows_addresses ? caller->address : 0,
		.length = entry->size,
		.symbol_length = name ? name->length : 0,
		.cpu = DBF_SOURCE_CPU(entry->source),
		.level = DBF_SOURCE_LEVEL(entry->source),
		.context = DBF_STAMP_CONTEXT(entry->stamp),
	};
	const void *data = entry->data;

	if (entry->flags & DBF_SLOT_EXCEPTION)
		record.flags |= DBF_STREAM_EXCEPTION;
	if (entry->flags & DBF_SLOT_CUT)
		record.flags |= DBF_STREAM_CUT;
	if (follower->snapshot->shape.has_pid)
		record.flags |= DBF_STREAM_PID;
	if (entry->flags & DBF_SLOT_MESSAGE) {
		if (!follower->text)
			follower->text =
				dbf_alloc(DBF_RENDER_SIZE, DBF_GFP_READER);
		if (!follower->text)
			return -ENOMEM;
		record.type = DBF_STREAM_MESSAGE;
		record.length = dbf_render_message(follower->text,
						   DBF_RENDER_SIZE, entry->data,
						   entry->size);
		data = follower->text;
	}
	follower->tail = (struct dbf_stream_tail){
		.monotonic = monotonic,
		.printk =
			monotonic + atomic64_read((atomic64_t *)&step->printk),
		.pid = entry->pid,
	};
	set_record(follower, &record, data, name ? name->bytes : NULL);
	*cursor_of(follower, entry->area, entry->ring) =
		entry->sequence + entry->slots;
	follower->next = NULL;
	return 0;
}

static void set_gap(struct follower *follower, const struct dbf_ring_gap *gap)
{
	struct dbf_stream_record record = {
		.type = DBF_STREAM_GAP,
		.flags = gap->is_overwritten ? DBF_STREAM_OVERWRITTEN : 0,
		.area = gap->area,
		.ring = gap->ring,
		.sequence = gap->sequence,
		.slots = gap->slots,
	};

	set_record(follower, &record, NULL, NULL);
	*cursor_of(follower, gap->area, gap->ring) = gap->sequence + gap->slots;
}

static void drop_pass(struct follower *follower)
{
	dbf_snapshot_free(follower->snapshot);
	kvfree(follower->text);
	follower->snapshot = NULL;
	follower->text = NULL;
}

static int start_pass(struct follower *follower)
{
	/* First, since only a snapshot taken after the close is the last. */
	follower->log_was_closed = dbf_log_is_closed(follower->log);
	follower->snapshot = dbf_snapshot_take(
		follower->log, DBF_SNAPSHOT_FOLLOWER, follower->cursors);
	return follower->snapshot ? 0 : -ENOMEM;
}

static void end_pass(struct follower *follower)
{
	struct dbf_stream_record record = {
		.type = DBF_STREAM_END,
		.flags = follower->log_was_closed ? DBF_STREAM_CLOSED : 0,
	};

	set_record(follower, &record, NULL, NULL);
	drop_pass(follower);
	follower->owes_end_of_file = true;
}

static int next_record(struct follower *follower)
{
	struct dbf_ring_gap gap;
	const struct dbf_ring_entry *entry =
		follower->next ?: dbf_snapshot_next(follower->snapshot, &gap);

	if (IS_ERR(entry))
		return PTR_ERR(entry);
	follower->next = entry;
	if (entry)
		return set_entry(follower, entry);
	if (gap.slots)
		set_gap(follower, &gap);
	else
		end_pass(follower);
	return 0;
}

static int refill(struct dbf_file_reader *reader, bool is_first)
{
	struct follower *follower =
		container_of(reader, struct follower, reader);
	const struct dbf_log_page *page = follower->log->page;
	const struct kvec *piece;
	int err = 0;

	if (follower->next_piece == NR_PIECES) {
		if (follower->owes_end_of_file) {
			follower->owes_end_of_file = !is_first;
			return 0;
		}
		if (follower->fields_sent < page->nr_fields)
			set_field(follower,
				  page->fields[follower->fields_sent++]);
		else if (follower->snapshot)
			err = next_record(follower);
		else
			err = start_pass(follower) ?: next_record(follower);
		if (err)
			return err;
	}
	piece = &follower->pieces[follower->next_piece++];
	reader->piece = piece->iov_base;
	reader->length = piece->iov_len;
	return 1;
}

/* There are cursors for as many rings as the log can get. New ones start at 0. */
static int start_at_floors(struct follower *follower)
{
	struct dbf_live_log *log = follower->log;
	const struct dbf_shape smallest = { .nr_areas = log->info.nr_areas };
	unsigned int area, ring;

	follower->nr_rings = dbf_storage_rings_for_cpus(&smallest, nr_cpu_ids);
	follower->cursors =
		dbf_alloc(follower->nr_rings * smallest.nr_areas * sizeof(u64),
			  DBF_GFP_READER);
	if (!follower->cursors)
		return -ENOMEM;
	mutex_lock(&log->lock);
	for (area = 0; area < smallest.nr_areas; area++) {
		const struct dbf_ring *rings = log->storage->areas[area].rings;

		for (ring = 0; ring < log->storage->shape.nr_rings; ring++)
			*cursor_of(follower, area, ring) =
				rings[ring].counters->floor;
	}
	mutex_unlock(&log->lock);
	return 0;
}

static int records_release(struct inode *inode, struct file *file)
{
	struct follower *follower = file->private_data;

	drop_pass(follower);
	dbf_log_put(follower->log);
	kvfree(follower->cursors);
	kfree(follower);
	return 0;
}

static int records_open(struct inode *inode, struct file *file)
{
	struct dbf_live_log *log = inode->i_private;
	int err = dbf_root_permit(inode, log->mode);
	struct follower *follower;

	if (err)
		return err;
	/* It names callers, and may hold the kernel's messages. */
	if (!capable(CAP_SYSLOG))
		return -EPERM;
	follower = kzalloc(sizeof(*follower), DBF_GFP_READER);
	if (!follower)
		return -ENOMEM;
	follower->reader.refill = refill;
	mutex_init(&follower->reader.lock);
	follower->next_piece = NR_PIECES;
	follower->shows_addresses = dbf_root_shows_addresses();
	follower->log = log;
	dbf_log_get(follower->log);
	file->private_data = follower;
	if (start_at_floors(follower)) {
		records_release(inode, file);
		return -ENOMEM;
	}
	return nonseekable_open(inode, file);
}

static ssize_t records_read(struct file *file, char __user *buf, size_t size,
			    loff_t *position)
{
	struct follower *follower = file->private_data;

	return dbf_file_read(&follower->reader, buf, size, position);
}

static const struct file_operations records_fops = {
	.owner = THIS_MODULE,
	.open = records_open,
	.read = records_read,
	.release = records_release,
};

struct dentry *dbf_records_create(struct dbf_live_log *log, const char *name,
				  struct dentry *dir)
{
	/* "Unsafe": debugfs guards the open alone, and reads outlive the file. */
	return debugfs_create_file_unsafe(name, DBF_ROOT_READABLE, dir, log,
					  &records_fops);
}
