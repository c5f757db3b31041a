// SPDX-License-Identifier: GPL-2.0-or-later
/* Writing the chunks of a saved file, which dbf_saved.h specifies. */

#include "codec/saved.h"
#include "codec/crc.h"

static void put(struct dbf_saved *file, const void *data, size_t size)
{
	if (!file->failed && size > file->room - file->size) {
		file->room = (file->size + size) * 2;
		file->failed = !file->grow(file, file->room);
	}
	if (file->failed || !size)
		return;
	memcpy(file->data + file->size, data, size);
	file->size += size;
}

static void put_number(struct dbf_saved *file, int64_t number)
{
	uint64_t rest = (uint64_t)number << 1 ^ (number < 0 ? ~0ULL : 0);
	uint8_t bytes[10];
	size_t size = 0;

	for (; rest >= 0x80; rest >>= 7)
		bytes[size++] = (uint8_t)(rest | 0x80);
	bytes[size++] = (uint8_t)rest;
	put(file, bytes, size);
}

void dbf_saved_put_numbers(struct dbf_saved *file, const int64_t *numbers,
			   size_t count)
{
	while (count--)
		put_number(file, *numbers++);
}

void dbf_saved_put_bytes(struct dbf_saved *file, const void *data, size_t size)
{
	put_number(file, (int64_t)size);
	put(file, data, size);
}

/* NULL is an empty text. */
void dbf_saved_put_text(struct dbf_saved *file, const char *text)
{
	dbf_saved_put_bytes(file, text, text ? strlen(text) : 0);
}

void dbf_saved_start(struct dbf_saved *file)
{
	const uint8_t version = DBF_SAVED_VERSION;

	put(file, DBF_SAVED_MAGIC, DBF_SAVED_MAGIC_SIZE);
	put(file, &version, sizeof(version));
}

void dbf_saved_begin_chunk(struct dbf_saved *file, char type)
{
	const char head[DBF_CHUNK_HEAD] = { type };

	file->start = file->size;
	memset(&file->chunk, 0, sizeof(file->chunk));
	put(file, head, sizeof(head));
}

void dbf_saved_end_chunk(struct dbf_saved *file)
{
	size_t size = file->size - file->start;
	uint8_t crc[DBF_SAVED_CRC_SIZE];

	if (file->failed)
		return;
	dbf_codec_store(file->data + file->start + 1, DBF_CHUNK_HEAD - 1,
			size - DBF_CHUNK_HEAD);
	dbf_codec_store(crc, sizeof(crc),
			dbf_crc32(file->data + file->start, size));
	put(file, crc, sizeof(crc));
}

static void put_change(struct dbf_saved *file, uint64_t *last, uint64_t value)
{
	put_number(file, (int64_t)(value - *last));
	*last = value;
}

static void put_caller(struct dbf_saved *file,
		       const struct dbf_saved_entry *entry)
{
	uint8_t place = (uint8_t)entry->caller_id;
	uint32_t *id = &file->chunk.callers[place].id;
	uint32_t *number = &file->chunk.callers[place].number;

	if (*number && *id == entry->caller_id) {
		put_number(file, *number - 1);
		return;
	}
	*id = entry->caller_id;
	*number = ++file->chunk.nr_callers;
	dbf_saved_put(file, *number - 1, (int64_t)entry->caller);
	dbf_saved_put_text(file, entry->symbol);
}

void dbf_saved_put_entry(struct dbf_saved *file,
			 const struct dbf_saved_entry *entry)
{
	const uint8_t *data = entry->data;
	size_t zeros = 0;

	while (zeros < entry->size && zeros < DBF_SAVED_ZEROS_MAX &&
	       !data[entry->size - zeros - 1])
		zeros++;
	dbf_saved_put(file, entry->flags, entry->area, entry->level,
		      entry->cpu);
	put_change(file, &file->chunk.time, entry->time);
	put_caller(file, entry);
	dbf_saved_put_bytes(file, data, entry->size - zeros);
	put_number(file, (int64_t)zeros);
	if (entry->flags & DBF_SAVED_MONOTONIC)
		put_change(file, &file->chunk.monotonic,
			   entry->time - entry->monotonic);
	if (entry->flags & DBF_SAVED_PRINTK)
		put_change(file, &file->chunk.printk,
			   entry->time - entry->printk);
	if (entry->flags & DBF_SAVED_CONTEXT)
		put_number(file, entry->context);
	if (entry->flags & DBF_SAVED_PID)
		put_number(file, entry->pid);
}
