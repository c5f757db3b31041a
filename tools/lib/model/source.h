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

#include <uapi/dbf_format.h>

#include "lib/libdbf.h"
#include "lib/model/store.h"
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

	/* Optional. Whether the paths of the log's views are still its own. */
	bool (*has_files)(const struct dbf_log *log);

	/* Optional. Frees source->private; also called after a failed open(). */
	void (*close)(struct dbf_source *source);
};

/* The kinds that open.c tells apart by their content. */
extern const struct dbf_source_type dbf_archive_source;
extern const struct dbf_source_type dbf_saved_source;
extern const struct dbf_source_type dbf_text_source;

/* What to add to dbf_entry.time to get the time of each clock. */
struct dbf_clock {
	uint64_t wall, monotonic, printk;
	uint32_t has_monotonic, has_printk;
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
	size_t nr_logs, logs_room, logs_added;
	struct dbf_names strings;
	struct dbf_names callers;
	struct dbf_names clocks; /* each text is a struct dbf_clock */
	uint32_t last_clock;
	unsigned int clock_steps;
	struct dbf_stop stop, end;
	uint64_t epoch; /* see dbf_log_stamp() */
	bool following;
	bool forgetful; /* refresh() may free the logs that are gone */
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

/* For info.clock: the name of an enum dbf_clock_kind, or NULL. */
const char *dbf_clock_name(int64_t kind);

/* From an enum dbf_slot_context. */
static inline enum dbf_context dbf_context_of(uint64_t context)
{
	return context <= DBF_IN_NMI ? (enum dbf_context)(context + 1) :
				       DBF_CONTEXT_UNKNOWN;
}

/*
 * Set info.stop or info.end from an incident in this host's byte order; to NULL
 * if it has no reason. A CPU, pid or context of UINT32_MAX is unknown. The
 * texts need no NUL.
 */
int dbf_set_stop(struct dbf_source *source, const struct dbf_incident *incident,
		 struct dbf_error *err);
int dbf_set_end(struct dbf_source *source, const struct dbf_incident *incident,
		struct dbf_error *err);

/* "task", "softirq", "hardirq" or "nmi"; NULL for any other. */
const char *dbf_context_name(enum dbf_context context);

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
 * knows, and the core counts from @entries to @last_time. Names may repeat and
 * may hold any bytes. Its entries keep the order in which each area's are
 * appended, whatever their times, and its loss is the sum of its gaps.
 */
struct dbf_log *dbf_log_add(struct dbf_source *source, const char *name,
			    struct dbf_error *err);
int dbf_log_add_view(struct dbf_log *log, const char *view,
		     struct dbf_error *err);

/* Set @closed, and @stopped to @persistent, from DBF_LOG_*; and back. */
void dbf_log_set_flags(struct dbf_log *log, uint32_t flags);
uint32_t dbf_log_flags(const struct dbf_log *log);

/*
 * Add the log's next field: the @size bytes of a struct dbf_field_record, which
 * are copied and checked. One that makes no sense is reported as damage.
 */
int dbf_log_add_field(struct dbf_log *log, const void *record, size_t size,
		      struct dbf_error *err);

/* Report that a field is missing, and give up the log's description. */
void dbf_log_lose_fields(struct dbf_log *log);

/* A copy that lasts as long as @log; NULL for NULL, or without memory. */
const char *dbf_log_keep(struct dbf_log *log, const char *text);

/* A place for the source's own pointer. */
void **dbf_log_private(struct dbf_log *log);

/*
 * Append a record, which is copied; its @log is ignored. Append an area at a
 * time, oldest first, with its rings merged and split entries joined. Give a
 * message as rendered: a final newline is taken off here, and remembered in
 * @newline. In the kernel's log, a message without one is continued by the next
 * of the same CPU and context.
 */
int dbf_log_append(struct dbf_log *log, const struct dbf_record *record,
		   struct dbf_error *err);

/* Append a gap of @lost slots. Neighbours with one cause become one gap. */
int dbf_log_gap(struct dbf_log *log, unsigned int area, int64_t lost,
		enum dbf_loss loss, struct dbf_error *err);

#define DBF_HEX_ASCII "hex_ascii"
#define DBF_SPRINTF "sprintf"
#define DBF_FIELDS "fields"

/* A view, and its text where the source has that in a file or in memory. */
struct dbf_view {
	const struct dbf_log *log;
	const char *name;
	const char *path; /* only for messages if @text has data */
	struct dbf_buf text;
	bool noted; /* its problems have been reported */
};

/* What a follower carries from one pass to the next. */
struct dbf_follow_state {
	struct dbf_names seen; /* keys of the last reading of a text */
	struct dbf_names areas; /* the areas that had entries then */
	struct dbf_store context; /* what may lead to an exception or a match */
};

struct dbf_log_state {
	struct dbf_log log;
	struct dbf_source *source;
	void *private;
	size_t number; /* in the order of adding */
	const char *dir; /* of its views and controls, if it has one */
	struct dbf_names strings;
	struct dbf_view *views;
	const char **view_names;
	struct dbf_names view_index; /* numbers them as @views does */
	size_t nr_views, views_room, view_names_room;
	struct dbf_names fields; /* each text is a struct dbf_field_record */
	struct dbf_store store;
	uint64_t epoch; /* the source's, unless that holds several boots */
	int64_t *area_times; /* of the last entry of each */
	size_t nr_area_times;
	struct dbf_follow_state follow;
	bool loaded, bad_fields;
};

static inline struct dbf_log_state *dbf_log_state(const struct dbf_log *log)
{
	return (struct dbf_log_state *)log;
}

/* Its entries come from printed views: each is a slot, and loss is unknown. */
static inline bool dbf_log_is_text(const struct dbf_log *log)
{
	return dbf_log_state(log)->store.by_time;
}

static inline void dbf_log_set_text(struct dbf_log *log)
{
	dbf_log_state(log)->store.by_time = true;
}

static inline bool dbf_view_is_builtin(const char *name)
{
	return !strcmp(name, DBF_HEX_ASCII) || !strcmp(name, DBF_SPRINTF);
}

/* These two return a view that moves when the next one is added. */
struct dbf_view *dbf_log_view(const struct dbf_log *log, const char *name);
struct dbf_view *dbf_log_new_view(struct dbf_log *log, const char *name,
				  const char *path, struct dbf_error *err);

/* Fail with the reason why @log cannot be seen through @view. */
int dbf_fail_view(const struct dbf_log *log, const char *view,
		  struct dbf_error *err);

/* Whether the records of @log, once loaded, give that view of the module's. */
bool dbf_view_is_rendered(const struct dbf_log *log, const char *name);

/*
 * The view of that name, if its text is the way to see it. For a log of
 * records the built-in views are rendered instead.
 */
struct dbf_view *dbf_text_view(const struct dbf_log *log, const char *name);

/* Needs a view with a path. */
struct dbf_input *dbf_view_open(const struct dbf_view *view,
				struct dbf_error *err);

/* The index of a caller in the source's table, or -1 without memory. */
long dbf_caller_id(struct dbf_source *source, uint64_t address,
		   const char *symbol, size_t symbol_size);

/*
 * Set the time of @entry from a wall time and, where they are not 0, the other
 * two. With @monotonic, the order is that of @monotonic plus the source's
 * epoch: the wall time by the clock's last setting. So a step of the clock
 * changes no order, and logs that have wall times alone still merge in. The
 * epoch comes from info.alive_time and info.alive_monotonic, so set those first.
 */
int dbf_log_stamp(struct dbf_log *log, struct dbf_entry *entry, int64_t wall,
		  int64_t monotonic, int64_t printk, struct dbf_error *err);

/* dbf_log_append() for a source that has the caller's index and a sound area. */
int dbf_log_store(struct dbf_log *log, struct dbf_entry *entry,
		  const char *data, size_t size, struct dbf_error *err);

/* What to add to the time of @entry, modulo 2^64, to get its wall time. */
uint64_t dbf_wall_offset(const struct dbf_log *log,
			 const struct dbf_entry *entry);

void dbf_log_unpack(const struct dbf_log *log, const struct dbf_entry *entry,
		    struct dbf_record *record);

/* Report that the wall clock went from @from to @to at an entry of @log. */
void dbf_note_clock_step(const struct dbf_log *log, int64_t from, int64_t to);

/* Forget the records, so that the next dbf_load_log() asks the source again. */
void dbf_log_unload(const struct dbf_log *log);
void dbf_log_free(struct dbf_log *log);

/*
 * Between a follower's passes, with every log unloaded: let go of the callers
 * and clocks that nothing refers to, once they are many.
 */
int dbf_source_trim(struct dbf_source *source, struct dbf_error *err);

/* By name, with the kernel's logs last. */
void dbf_source_sort(struct dbf_source *source);

#endif /* DBF_SOURCE_H */
