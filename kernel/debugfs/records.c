// SPDX-License-Identifier: GPL-2.0
/*
 * The records file, which dbf_stream.h specifies. Unlike a view it holds a
 * reference to its log, so that a follower gets the last entries too.
 */

#include <linux/capability.h>
#include <linux/slab.h>
#include <linux/uio.h>
#include <uapi/dbf_stream.h>

#include "base/alloc.h"
#include "base/root.h"
#include "debugfs/debugfs.h"
#include "debugfs/read.h"
#include "log/snapshot.h"
#include "message/dictionary.h"
#include "message/render.h"

/* The pieces of a record: its head, data, caller's name and padding. */
#define NR_PIECES 4

struct follower {
	struct dbf_reader reader;
	struct dbf_log *log;

	/* The pass under way, if there is a snapshot. */
	struct dbf_snapshot *snapshot;
	const struct dbf_entry *next;
	char *text;
	int area;
	bool log_was_closed;
	/* A pass has ended, and no read has returned 0 since. */
	bool owes_end_of_file;

	struct dbf_stream_record record;
	struct kvec pieces[NR_PIECES];
	unsigned int next_piece;

	/* For each area, the first slot that no record has covered. */
	u64 cursors[];
};

static void set_record(struct follower *follower,
		       const struct dbf_stream_record *record, const void *data,
		       const char *symbol)
{
	static const u64 zeros;
	size_t size = sizeof(*record) + record->length + record->symbol_length;
	struct kvec *piece = follower->pieces;

	follower->record = *record;
	follower->record.size = ALIGN(size, sizeof(zeros));
	follower->record.log = dbf_log_id(follower->log);
	*piece++ = (struct kvec){ &follower->record, sizeof(*record) };
	*piece++ = (struct kvec){ (void *)data, record->length };
	*piece++ = (struct kvec){ (void *)symbol, record->symbol_length };
	*piece = (struct kvec){ (void *)&zeros, follower->record.size - size };
	follower->next_piece = 0;
}

static void set_entry(struct follower *follower, const struct dbf_entry *entry)
{
	const struct dbf_caller *caller =
		dbf_dictionary_caller(DBF_SOURCE_CALLER(entry->source));
	const struct dbf_text *name =
		caller->name ? dbf_dictionary_text(caller->name) : NULL;
	struct dbf_stream_record record = {
		.type = DBF_STREAM_RAW,
		.area = entry->area,
		.sequence = entry->sequence,
		.slots = entry->slots,
		.time = entry->time,
		.caller = caller->address,
		.length = entry->size,
		.symbol_length = name ? name->length : 0,
		.cpu = DBF_SOURCE_CPU(entry->source),
		.level = DBF_SOURCE_LEVEL(entry->source),
	};
	const void *data = entry->data;

	if (entry->flags & DBF_SLOT_EXCEPTION)
		record.flags |= DBF_STREAM_EXCEPTION;
	if (entry->flags & DBF_SLOT_CUT)
		record.flags |= DBF_STREAM_CUT;
	if (entry->flags & DBF_SLOT_MESSAGE) {
		record.type = DBF_STREAM_MESSAGE;
		record.length = dbf_render(follower->text, DBF_RENDER_SIZE,
					   entry->data, entry->size, false);
		data = follower->text;
	}
	set_record(follower, &record, data, name ? name->bytes : NULL);
	follower->cursors[entry->area] = entry->sequence + entry->slots;
}

static void set_gap(struct follower *follower, u64 end)
{
	u64 *cursor = &follower->cursors[follower->area];
	struct dbf_stream_record record = {
		.type = DBF_STREAM_GAP,
		.area = follower->area,
		.sequence = *cursor,
		.slots = end - *cursor,
	};

	set_record(follower, &record, NULL, NULL);
	*cursor = end;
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
	struct dbf_snapshot *snapshot;

	/* First, since only a snapshot taken after the close is the last. */
	follower->log_was_closed = dbf_log_is_closed(follower->log);
	snapshot = dbf_snapshot_take(follower->log, follower->cursors);
	if (!snapshot)
		return -ENOMEM;
	follower->snapshot = snapshot;
	follower->next = snapshot->first;
	follower->area = 0;
	if (snapshot->first == snapshot->end)
		return 0;

	follower->text = dbf_alloc(DBF_RENDER_SIZE);
	if (!follower->text) {
		drop_pass(follower);
		return -ENOMEM;
	}
	return 0;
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

static void next_record(struct follower *follower)
{
	const struct dbf_snapshot *snapshot = follower->snapshot;
	const struct dbf_entry *entry = follower->next;

	for (; follower->area < follower->log->info.nr_areas;
	     follower->area++) {
		bool has_entry = entry != snapshot->end &&
				 entry->area == follower->area;
		u64 next = has_entry ? entry->sequence :
				       snapshot->ranges[follower->area].end;

		if (next != follower->cursors[follower->area]) {
			set_gap(follower, next);
			return;
		}
		if (has_entry) {
			set_entry(follower, entry);
			follower->next = dbf_snapshot_next(entry);
			return;
		}
	}
	end_pass(follower);
}

static int refill(struct dbf_reader *reader, bool is_first)
{
	struct follower *follower =
		container_of(reader, struct follower, reader);
	const struct kvec *piece;

	if (follower->next_piece == NR_PIECES) {
		if (follower->owes_end_of_file) {
			follower->owes_end_of_file = !is_first;
			return 0;
		}
		if (!follower->snapshot && start_pass(follower))
			return -ENOMEM;
		next_record(follower);
	}
	piece = &follower->pieces[follower->next_piece++];
	reader->piece = piece->iov_base;
	reader->length = piece->iov_len;
	return 1;
}

static int records_open(struct inode *inode, struct file *file)
{
	struct dbf_log *log = inode->i_private;
	struct follower *follower;
	int i;

	/* Callers and %p are not hidden here. */
	if (!capable(CAP_SYSLOG))
		return -EPERM;
	follower =
		dbf_alloc(struct_size(follower, cursors, log->info.nr_areas));
	if (!follower)
		return -ENOMEM;
	follower->reader.refill = refill;
	mutex_init(&follower->reader.lock);
	follower->next_piece = NR_PIECES;
	follower->log = log;
	dbf_log_get(log);

	mutex_lock(&log->lock);
	for (i = 0; i < log->info.nr_areas; i++)
		follower->cursors[i] = dbf_log_ring(log, i)->area->floor;
	mutex_unlock(&log->lock);

	file->private_data = follower;
	return nonseekable_open(inode, file);
}

static ssize_t records_read(struct file *file, char __user *buf, size_t size,
			    loff_t *position)
{
	struct follower *follower = file->private_data;

	return dbf_read(&follower->reader, buf, size, position);
}

static int records_release(struct inode *inode, struct file *file)
{
	struct follower *follower = file->private_data;

	drop_pass(follower);
	dbf_log_put(follower->log);
	kvfree(follower);
	return 0;
}

static const struct file_operations records_fops = {
	.owner = THIS_MODULE,
	.open = records_open,
	.read = records_read,
	.release = records_release,
};

struct dentry *dbf_records_create(struct dbf_log *log, const char *name,
				  struct dentry *dir)
{
	/* "Unsafe": debugfs guards the open alone, and reads outlive the file. */
	return debugfs_create_file_unsafe(name, log->mode & 0444, dir, log,
					  &records_fops);
}
