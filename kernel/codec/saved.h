/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writing the chunks of a saved file, which dbf_saved.h specifies. */
#ifndef _DBF_CODEC_SAVED_H
#define _DBF_CODEC_SAVED_H

#include <uapi/dbf_format.h>
#include <uapi/dbf_saved.h>

#include "codec/codec.h"

/* Damage to a file costs the chunks that it touches, so they end at this size. */
#define DBF_SAVED_CHUNK_TARGET 32768
#define DBF_SAVED_CRC_SIZE 4

/* Starts as zeros, but for grow. Between two chunks, its owner may empty it. */
struct dbf_saved {
	uint8_t *data;
	size_t size, room;
	/* Gives data that much room and keeps what it holds, or returns false. */
	bool (*grow)(struct dbf_saved *file, size_t room);
	bool failed;

	/* The chunk under way: its start, and what its entries build on. */
	size_t start;
	struct {
		uint64_t time, monotonic, printk;
		uint32_t nr_callers;
		/* Some that it has named, by their id. Numbers count from 1 here. */
		struct {
			uint32_t id, number;
		} callers[256];
	} chunk;
};

struct dbf_saved_entry {
	uint32_t flags; /* its kind and flags, which say what else counts */
	uint32_t area, level, cpu, context, pid;
	uint64_t time, monotonic, printk;
	uint32_t caller_id; /* stands for the next two, throughout a chunk */
	uint64_t caller;
	const char *symbol;
	const void *data;
	size_t size;
};

void dbf_saved_start(struct dbf_saved *file);
void dbf_saved_begin_chunk(struct dbf_saved *file, char type);
void dbf_saved_end_chunk(struct dbf_saved *file);

void dbf_saved_put_numbers(struct dbf_saved *file, const int64_t *numbers,
			   size_t count);
void dbf_saved_put_bytes(struct dbf_saved *file, const void *data, size_t size);
void dbf_saved_put_text(struct dbf_saved *file, const char *text);
void dbf_saved_put_entry(struct dbf_saved *file,
			 const struct dbf_saved_entry *entry);

#define dbf_saved_put(file, ...)                                         \
	dbf_saved_put_numbers(file, (const int64_t[]){ __VA_ARGS__ },    \
			      sizeof((const int64_t[]){ __VA_ARGS__ }) / \
				      sizeof(int64_t))

#endif /* _DBF_CODEC_SAVED_H */
