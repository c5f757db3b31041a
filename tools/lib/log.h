/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A log as the core and the text sources see it. */
#ifndef DBF_LOG_H
#define DBF_LOG_H

#include "lib/source.h"
#include "lib/store.h"

#define DBF_HEX_ASCII "hex_ascii"
#define DBF_SPRINTF "sprintf"

/* A view, and its text where the source has that in a file or in memory. */
struct dbf_view {
	const char *name;
	const char *path; /* only for messages if @text has data */
	struct dbf_buf text;
	bool noted; /* its problems have been reported */
};

/* What a follower carries from one pass to the next. */
struct dbf_follow_state {
	struct dbf_names seen; /* keys of the last reading of a text */
	struct dbf_names areas; /* the areas that had entries then */
	struct dbf_store context; /* what may lead to an exception to come */
};

struct dbf_log_state {
	struct dbf_log log;
	struct dbf_source *source;
	void *private;
	size_t number; /* in the order of adding */
	const char *dir; /* of its views and controls, if it has one */
	struct dbf_view *views;
	const char **view_names;
	size_t nr_views, views_room, view_names_room;
	struct dbf_store store;
	int64_t *area_times; /* of the last entry of each */
	size_t nr_area_times;
	unsigned int clock_steps;
	struct dbf_follow_state follow;
	bool loaded;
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

/* Needs a view with a path. */
struct dbf_input *dbf_view_open(const struct dbf_view *view,
				struct dbf_error *err);

/* The index of a caller in the source's table, or -1 without memory. */
long dbf_caller_id(struct dbf_source *source, uint64_t address,
		   const char *symbol, size_t symbol_size);

/* dbf_log_append() for a source that has the caller's index and a sound area. */
int dbf_log_store(struct dbf_log *log, struct dbf_entry *entry,
		  const char *data, size_t size, struct dbf_error *err);

void dbf_log_unpack(const struct dbf_log *log, const struct dbf_entry *entry,
		    struct dbf_record *record);

/* Forget the records, so that the next dbf_load_log() asks the source again. */
void dbf_log_unload(const struct dbf_log *log);
void dbf_log_free(struct dbf_log *log);

void dbf_source_sort(struct dbf_source *source);

#endif /* DBF_LOG_H */
