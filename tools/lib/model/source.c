// SPDX-License-Identifier: GPL-2.0-or-later
/* A source as a whole: what every kind of source fills in. */
#include "lib/model/source.h"

#include <stdlib.h>

#include <uapi/dbf_version.h>

/* How many callers and clocks a follower may gather. */
#define TRIM_THRESHOLD 1024

const char *dbf_version(void)
{
	return DBF_VERSION;
}

struct dbf_source *dbf_source_new(const char *name,
				  const struct dbf_source_type *type,
				  const struct dbf_options *options,
				  struct dbf_error *err)
{
	struct dbf_source *source =
		calloc(1, sizeof(*source) + type->private_size);

	if (!source) {
		dbf_fail_memory(err);
		return NULL;
	}
	source->error = &source->own_error;
	source->info.name = dbf_intern(source, &source->strings, 0, name)->text;
	source->type = type;
	source->private = source + 1;
	source->info.kind = type->kind;
	source->info.active = DBF_UNKNOWN;
	source->info.stoppable = DBF_UNKNOWN;
	source->info.taint = DBF_UNKNOWN;
	source->info.incidents = DBF_UNKNOWN;
	source->info.unsaved = DBF_UNKNOWN;
	if (options)
		memcpy(&source->options, options,
		       dbf_min(options->size, sizeof(*options)));
	source->options.size = sizeof(*options);
	return source->error->code ? dbf_source_finish(source, err) : source;
}

struct dbf_source *dbf_source_finish(struct dbf_source *source,
				     struct dbf_error *err)
{
	struct dbf_error cause;

	if (dbf_take_error(source, err)) {
		dbf_close(source);
		return NULL;
	}
	dbf_incidents_load(source);
	if (dbf_take_error(source, &cause))
		dbf_damage(source, "%s", cause.text);
	dbf_source_sort(source);
	return source;
}

void dbf_close(struct dbf_source *source)
{
	if (!source)
		return;
	if (source->type->close)
		source->type->close(source);
	for (size_t i = 0; i < source->nr_logs; i++)
		dbf_log_free(source->logs[i]);
	free(source->logs);
	dbf_incidents_free(source);
	free(source->incidents);
	free(source->properties);
	dbf_input_close(source->input);
	dbf_names_free(&source->strings);
	dbf_names_free(&source->dirs);
	dbf_names_free(&source->log_names);
	dbf_names_free(&source->callers);
	dbf_names_free(&source->clocks);
	free(source);
}

static int compare_logs(const void *left, const void *right)
{
	const struct dbf_log *a = *(struct dbf_log *const *)left;
	const struct dbf_log *b = *(struct dbf_log *const *)right;
	int order = a->kernel != b->kernel ? a->kernel - b->kernel :
					     strcmp(a->name, b->name);

	if (order)
		return order;
	return dbf_log_state(a)->number < dbf_log_state(b)->number ? -1 : 1;
}

void dbf_source_sort(struct dbf_source *source)
{
	dbf_sort(source->logs, source->nr_logs, sizeof(struct dbf_log *),
		 compare_logs);
}

const struct dbf_info *dbf_source_info(const struct dbf_source *source)
{
	return &source->info;
}

const struct dbf_log *dbf_log_at(const struct dbf_source *source, size_t index)
{
	if (index >= source->nr_logs || source->logs[index]->kernel)
		return NULL;
	return source->logs[index];
}

const struct dbf_property *dbf_property_at(const struct dbf_source *source,
					   size_t index)
{
	return index < source->nr_properties ? &source->properties[index] :
					       NULL;
}

int dbf_property_add(struct dbf_source *source, const char *key,
		     const char *value, struct dbf_error *err)
{
	struct dbf_name *name = dbf_intern(source, &source->strings, 1, key);
	/* A key that comes for the first time needs no search. */
	size_t *count = &source->nr_properties, at = name->count++ ? 0 : *count;
	struct dbf_property new = { name->text, NULL };

	if (value)
		new.value =
			dbf_intern(source, &source->strings, 0, value)->text;
	while (at < *count && source->properties[at].key != new.key)
		at++;
	if (at < *count && value)
		source->properties[at] = new;
	else if (at < *count)
		memmove(&source->properties[at], &source->properties[at + 1],
			(--*count - at) * sizeof(new));
	else if (value)
		dbf_allocated(source,
			      dbf_append(source->properties, *count, new));
	return dbf_take_error(source, err);
}

bool dbf_has_messages(const struct dbf_source *source)
{
	for (size_t i = 0; i < source->nr_logs; i++)
		if (source->logs[i]->kernel &&
		    !dbf_log_lists_incidents(source->logs[i]))
			return true;
	return false;
}

const char *dbf_context_name(enum dbf_context context)
{
	static const char *const names[] = {
		[DBF_CONTEXT_TASK] = "task",
		[DBF_CONTEXT_SOFTIRQ] = "softirq",
		[DBF_CONTEXT_HARDIRQ] = "hardirq",
		[DBF_CONTEXT_NMI] = "nmi",
	};

	return (size_t)context < ARRAY_SIZE(names) ? names[context] : NULL;
}

const char *dbf_stop_reason_name(int64_t reason)
{
	static const char *const names[] = {
		[DBF_STOP_SYSCTL] = "sysctl", [DBF_STOP_DRIVER] = "driver",
		[DBF_STOP_OOPS] = "oops",     [DBF_STOP_PANIC] = "panic",
		[DBF_STOP_REBOOT] = "reboot", [DBF_STOP_SHUTDOWN] = "shutdown",
	};

	if (reason <= DBF_STOP_NONE)
		return NULL;
	return reason < (int64_t)ARRAY_SIZE(names) ? names[reason] : "unknown";
}

const char *dbf_clock_name(int64_t kind)
{
	static const char *const names[] = {
		[DBF_CLOCK_KERNEL] = "kernel",
		[DBF_CLOCK_COUNTER] = "counter",
		[DBF_CLOCK_DISTRUSTED] = "distrusted",
	};

	if (kind < 0)
		return NULL;
	return kind < (int64_t)ARRAY_SIZE(names) ? names[kind] : "unknown";
}

void dbf_set_stop(struct dbf_source *source, bool is_end,
		  const struct dbf_incident *from)
{
	struct dbf_stop *stop = is_end ? &source->end : &source->stop;

	*stop = (struct dbf_stop){
		.reason = dbf_stop_reason_name(from->reason),
		.task = dbf_keep(source, from->task, sizeof(from->task)),
		.symbol = dbf_keep(source, from->symbol, sizeof(from->symbol)),
		.words = dbf_keep(source, from->words, sizeof(from->words)),
		.time = (int64_t)from->time,
		.monotonic = (int64_t)from->monotonic,
		.ip = from->ip,
		.cpu = from->cpu <= INT32_MAX ? (int)from->cpu : DBF_UNKNOWN,
		.pid = from->pid <= INT32_MAX ? (int)from->pid : DBF_UNKNOWN,
		.context = dbf_context_of(from->context),
	};
	*(is_end ? &source->info.end : &source->info.stop) =
		from->reason ? stop : NULL;
}

/* Give the item at @index of @from a place in @to, and return its index there. */
static uint32_t move_name(struct dbf_source *source,
			  const struct dbf_names *from, struct dbf_names *to,
			  uint32_t index)
{
	const struct dbf_name *name = &from->items[index];

	return dbf_index_of(source, to, name->number, name->text, name->size);
}

void dbf_source_trim(struct dbf_source *source)
{
	struct dbf_names callers = { 0 }, clocks = { 0 };

	if (source->forgetful)
		dbf_incidents_free(source);
	if (source->callers.count + source->clocks.count < TRIM_THRESHOLD)
		return;
	/* The keys of what was seen in a text hold the numbers of callers. */
	for (size_t i = 0; i < source->nr_logs; i++)
		if (dbf_log_state(source->logs[i])->follow.seen.count)
			return;
	for (size_t i = 0; i < source->nr_logs; i++) {
		dbf_for_each_entry(
			entry,
			&dbf_log_state(source->logs[i])->follow.context) {
			entry->caller = move_name(source, &source->callers,
						  &callers, entry->caller);
			if (entry->clock)
				entry->clock = 1 + move_name(source,
							     &source->clocks,
							     &clocks,
							     entry->clock - 1);
		}
	}
	dbf_names_free(&source->callers);
	dbf_names_free(&source->clocks);
	source->callers = callers;
	source->clocks = clocks;
	source->last_clock = 0;
}
