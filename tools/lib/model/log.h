/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A log and its records. */
#ifndef DBF_LOG_H
#define DBF_LOG_H

#include <uapi/dbf_format.h>

#include "lib/model/store.h"

/* What a follower carries from one pass to the next. */
struct dbf_follow_state {
	struct dbf_names seen; /* keys of the last reading of a text */
	struct dbf_names areas; /* the areas that had entries then */
	int64_t newest; /* the time of the newest entry of a text so far */
	bool resumed; /* @newest is from a position, and @seen is empty */
	struct dbf_store context; /* what may lead to an exception or a match */
};

struct dbf_log_state {
	struct dbf_log log;
	struct dbf_source *source;
	void *private; /* the source's */
	const char *warning; /* to be noted if somebody wants the log */
	size_t number; /* in the order of adding */
	const char *dir; /* of its views and controls, if it has one */
	struct dbf_names strings;
	struct dbf_names views; /* each value is a struct dbf_view */
	const char **view_names;
	struct dbf_names fields; /* each text is a struct dbf_field_record */
	struct dbf_store store;
	uint64_t epoch; /* the source's, unless that holds several boots */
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

static inline bool dbf_log_lists_incidents(const struct dbf_log *log)
{
	return log->kernel && (log->flags & DBF_LOG_INCIDENT_LIST);
}

static inline void dbf_log_set_text(struct dbf_log *log)
{
	dbf_log_state(log)->store.by_time = true;
}

/*
 * Add a log, with every number DBF_UNKNOWN; the caller fills in what it
 * knows, and the core counts from @entries to @last_time. Names may repeat and
 * may hold any bytes. Its entries keep the order in which each area's are
 * appended, whatever their times, and its loss is the sum of its gaps.
 */
struct dbf_log *dbf_log_add(struct dbf_source *source, const char *name);

/* Set @closed, and @stopped to @flags, from DBF_LOG_*. */
void dbf_log_set_flags(struct dbf_log *log, uint32_t flags);

/*
 * Add the log's next field: the @size bytes of a struct dbf_field_record, which
 * are copied and checked. One that makes no sense is reported as damage.
 */
void dbf_log_add_field(struct dbf_log *log, const void *record, size_t size);

/* Report that a field is missing, and give up the log's description. */
void dbf_log_lose_fields(struct dbf_log *log);

/* Set @bytes, if @pages, @areas, @rings and @page_size are all known. */
void dbf_log_set_bytes(struct dbf_log *log, int64_t page_size);

/*
 * Append a record, which is copied; its @log is ignored. Append an area at a
 * time, oldest first, with its rings merged and split entries joined. Give a
 * message as rendered: a final newline is taken off here, and remembered in
 * @newline. In a kernel log without DBF_LOG_DMESG, a message without one is
 * continued by the next of the same CPU and context.
 */
void dbf_log_append(struct dbf_log *log, const struct dbf_record *record);

/* Append a gap of @lost slots. Neighbours with one cause become one gap. */
void dbf_log_gap(struct dbf_log *log, unsigned int area, int64_t lost,
		 enum dbf_loss loss);

/* dbf_log_append() for a source that has an index in its @callers and a sound area. */
void dbf_log_store(struct dbf_log *log, struct dbf_entry *entry,
		   const char *data, size_t size);

void dbf_log_unpack(const struct dbf_log *log, const struct dbf_entry *entry,
		    struct dbf_record *record);

/* Forget the records, so that the next dbf_load_log() asks the source again. */
void dbf_log_unload(const struct dbf_log *log);
void dbf_log_free(struct dbf_log *log);

#endif /* DBF_LOG_H */
