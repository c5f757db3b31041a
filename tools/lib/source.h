/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What a kind of source implements, and what the core does for it.
 *
 * A source is opened in two steps. open() fills source->info and adds the
 * logs; load() appends the records of one log when somebody wants them. A
 * source that has to read everything in one pass appends in open() and has no
 * load(). Merging, filters, views, extract and save are the core's business.
 */
#ifndef DBF_SOURCE_H
#define DBF_SOURCE_H

#include "lib/libdbf.h"
#include "util/error.h"
#include "util/input.h"
#include "util/names.h"

struct dbf_source_type {
	/* Becomes info.kind unless open() sets a better one. */
	const char *kind;

	/*
	 * Is this yours? @head is the start of the content, already
	 * decompressed: DBF_INPUT_HEAD bytes, or all of a shorter one. Types
	 * are asked in the order of the table in open.c.
	 */
	bool (*probe)(const unsigned char *head, size_t size);

	/* @in stands at its first byte, and stays open until after close(). */
	int (*open)(struct dbf_source *source, struct dbf_input *in,
		    struct dbf_error *err);

	/*
	 * Optional. Called once a log, and again after each refresh() for what
	 * is new. Fail only where nothing can go on, as without memory: for
	 * unreadable parts append a gap and call dbf_damage().
	 */
	int (*load)(struct dbf_source *source, struct dbf_log *log,
		    struct dbf_error *err);

	/* Only for a source that can grow: add the logs that have appeared. */
	int (*refresh)(struct dbf_source *source, struct dbf_error *err);

	/* Optional. Frees source->private; also called after a failed open(). */
	void (*close)(struct dbf_source *source);
};

struct dbf_source {
	/* Its strings must last until close(): see dbf_keep(). */
	struct dbf_info info;
	void *private;

	/* The rest belongs to the core. */
	const struct dbf_source_type *type;
	struct dbf_options options;
	struct dbf_input *input;
	struct dbf_log **logs;
	size_t nr_logs, logs_room;
	struct dbf_names strings;
	struct dbf_names callers;
	bool following;
};

/*
 * For a public constructor other than dbf_open(): make the source, add its
 * logs, and return dbf_source_finish(source, status of that work), which
 * closes it and returns NULL if @status is negative.
 */
struct dbf_source *dbf_source_new(const char *name,
				  const struct dbf_source_type *type,
				  const struct dbf_options *options,
				  struct dbf_error *err);
struct dbf_source *dbf_source_finish(struct dbf_source *source, int status);

/* A copy of at most @max bytes that lasts until close(); NULL without memory. */
const char *dbf_keep(struct dbf_source *source, const char *text, size_t max);

/* For info.stop_reason: the name of an enum dbf_stop_reason, or NULL. */
const char *dbf_stop_reason_name(int64_t reason);

/* Both put the source's name in front. Damage makes dbf(1) exit with 3. */
void dbf_note(struct dbf_source *source, const char *format, ...)
	DBF_PRINTF(2, 3);
void dbf_damage(struct dbf_source *source, const char *format, ...)
	DBF_PRINTF(2, 3);

/* Cheap enough to call often. End with a NULL @what. */
void dbf_progress(struct dbf_source *source, const char *what, uint64_t done,
		  uint64_t total);

/*
 * Add a log, with every number DBF_UNKNOWN; the caller fills in what it
 * knows, up to @cut, and the core counts the rest. Names may repeat and may
 * hold any bytes. Its entries keep the order in which each area's are
 * appended, whatever their times, and its loss is the sum of its gaps.
 */
struct dbf_log *dbf_log_add(struct dbf_source *source, const char *name,
			    struct dbf_error *err);
int dbf_log_add_view(struct dbf_log *log, const char *view,
		     struct dbf_error *err);

/* A place for the source's own pointer. */
void **dbf_log_private(struct dbf_log *log);

/*
 * Append a record, which is copied; its @log is ignored. Append an area at a
 * time, oldest first, with split entries joined. Give a message as rendered:
 * a final newline is taken off here, and remembered in @newline.
 */
int dbf_log_append(struct dbf_log *log, const struct dbf_record *record,
		   struct dbf_error *err);

/* Append a gap of @lost slots. Neighbours with one cause become one gap. */
int dbf_log_gap(struct dbf_log *log, unsigned int area, int64_t lost,
		enum dbf_loss loss, struct dbf_error *err);

#endif /* DBF_SOURCE_H */
