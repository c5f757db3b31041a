/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What a kind of source implements, and what the core does for it.
 *
 * A source is opened in two steps. open() fills source->info and adds the
 * logs; load() appends the records of one log when somebody wants them. A
 * source that has to read everything in one pass appends in open() and has no
 * load(). Both fail by filling source->error. Merging, filters, views, extract
 * and save are the core's business.
 */
#ifndef DBF_SOURCE_H
#define DBF_SOURCE_H

#include "lib/model/clock.h"
#include "lib/model/log.h"
#include "lib/model/note.h"
#include "lib/model/view.h"

struct dbf_source_type {
	/* Becomes info.kind unless open() sets a better one. */
	const char *kind;
	size_t private_size; /* of source->private, which starts as zeros */

	/* @in stands at its first byte, and stays open until after close(). */
	void (*open)(struct dbf_source *source, struct dbf_input *in);

	/*
	 * Optional. Called once a log, and again after each refresh() for what
	 * is new. Fail only where nothing can go on, as without memory: for
	 * unreadable parts append a gap and call dbf_damage().
	 */
	void (*load)(struct dbf_source *source, struct dbf_log *log);

	/* Only for a source that can grow: add the logs that have appeared. */
	void (*refresh)(struct dbf_source *source);

	/* Optional. Whether the paths of the log's views are still its own. */
	bool (*has_files)(const struct dbf_log *log);

	/* Optional. Also called after a failed open(). */
	void (*close)(struct dbf_source *source);
};

/* One of the kinds that open/kind.c tells apart by their content. */
extern const struct dbf_source_type dbf_saved_source;
bool dbf_is_saved(const unsigned char *head, size_t size);

struct dbf_source {
	/* Its strings must last until close(): see dbf_keep(). */
	struct dbf_info info;
	void *private;
	const char *sysctls; /* their directory, if it is a live source */

	/* The rest belongs to the core. */
	const struct dbf_source_type *type;
	struct dbf_options options;
	/* See dbf_take_error(). A part of a merged source uses that of the whole. */
	struct dbf_error *error, own_error;
	struct dbf_name blank; /* see dbf_intern() */
	struct dbf_source *merged; /* that it is a part of, if any */
	struct dbf_input *input;
	struct dbf_log **logs;
	size_t nr_logs, logs_added;
	struct dbf_names strings;
	struct dbf_names dirs, log_names; /* see text/tree.h */
	struct dbf_names callers;
	struct dbf_names clocks; /* each text is a struct dbf_offsets */
	uint32_t last_clock;
	unsigned int clock_steps;
	struct dbf_stop stop, end;
	struct dbf_incident_info **incidents; /* oldest first */
	size_t nr_incidents;
	int64_t released; /* the number up to which incidents are */
	struct dbf_property *properties;
	size_t nr_properties;
	uint64_t epoch; /* see dbf_log_stamp() */
	bool has_instances; /* it is a dump, or one is a part of it */
	bool following;
	bool forgetful; /* refresh() may free the logs that are gone */
};

/* Whether more is to come for its reader. */
static inline bool dbf_source_grows(const struct dbf_source *source)
{
	return source->following && source->type->refresh;
}

/* Returns @ok, and fills source->error if that is false. */
static inline bool dbf_allocated(struct dbf_source *source, bool ok)
{
	if (!ok)
		dbf_fail_memory(source->error);
	return ok;
}

/*
 * For a public constructor other than dbf_open(): make the source, add its
 * logs, and return dbf_source_finish(), which closes it after a failure.
 */
struct dbf_source *dbf_source_new(const char *name,
				  const struct dbf_source_type *type,
				  const struct dbf_options *options,
				  struct dbf_error *err);
struct dbf_source *dbf_source_finish(struct dbf_source *source,
				     struct dbf_error *err);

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
void dbf_set_stop(struct dbf_source *source, bool is_end,
		  const struct dbf_incident *from);

/* "task", "softirq", "hardirq" or "nmi"; NULL for any other. */
const char *dbf_context_name(enum dbf_context context);

/*
 * Between a follower's passes, with every log unloaded: let go of the callers
 * and clocks that nothing refers to, once they are many; and of the incidents, if
 * the source is forgetful.
 */
void dbf_source_trim(struct dbf_source *source);

/* Whether it holds any of the kernel's own messages. */
bool dbf_has_messages(const struct dbf_source *source);

/* By name, with the kernel's logs last. */
void dbf_source_sort(struct dbf_source *source);

/*
 * In incident.c. The incident in an entry of a @list of them, which joins those of
 * the list's source if it is new. NULL if the entry holds none.
 */
const struct dbf_incident_info *
dbf_incident_take(const struct dbf_log *list, const struct dbf_entry *entry);

/* Load the lists among the logs of @source, and take every incident in them. */
void dbf_incidents_load(struct dbf_source *source);

void dbf_incidents_free(struct dbf_source *source);

#endif /* DBF_SOURCE_H */
