// SPDX-License-Identifier: GPL-2.0-or-later
#include "lib/source.h"

#include <stdarg.h>
#include <stdlib.h>

#include <uapi/dbf_format.h>
#include <uapi/dbf_version.h>

#include "lib/log.h"

const char *dbf_version(void)
{
	return DBF_VERSION;
}

struct dbf_source *dbf_source_new(const char *name,
				  const struct dbf_source_type *type,
				  const struct dbf_options *options,
				  struct dbf_error *err)
{
	struct dbf_source *source = calloc(1, sizeof(*source));

	if (source)
		source->info.name = dbf_keep(source, name, SIZE_MAX);
	if (!source || !source->info.name) {
		dbf_close(source);
		dbf_fail_memory(err);
		return NULL;
	}
	source->type = type;
	source->info.kind = type->kind;
	source->info.active = DBF_UNKNOWN;
	source->info.stoppable = DBF_UNKNOWN;
	if (options)
		memcpy(&source->options, options,
		       options->size < sizeof(*options) ? options->size :
							  sizeof(*options));
	return source;
}

struct dbf_source *dbf_source_finish(struct dbf_source *source, int status)
{
	if (status < 0) {
		dbf_close(source);
		return NULL;
	}
	dbf_source_sort(source);
	return source;
}

void dbf_close(struct dbf_source *source)
{
	if (!source)
		return;
	if (source->type && source->type->close)
		source->type->close(source);
	for (size_t i = 0; i < source->nr_logs; i++)
		dbf_log_free(source->logs[i]);
	free(source->logs);
	dbf_input_close(source->input);
	dbf_names_free(&source->strings);
	dbf_names_free(&source->callers);
	free(source);
}

static int compare_logs(const void *left, const void *right)
{
	const struct dbf_log *a = *(struct dbf_log *const *)left;
	const struct dbf_log *b = *(struct dbf_log *const *)right;
	int order = strcmp(a->name, b->name);

	if (order)
		return order;
	return dbf_log_state(a)->number < dbf_log_state(b)->number ? -1 : 1;
}

void dbf_source_sort(struct dbf_source *source)
{
	if (source->nr_logs)
		qsort(source->logs, source->nr_logs, sizeof(struct dbf_log *),
		      compare_logs);
}

const struct dbf_info *dbf_source_info(const struct dbf_source *source)
{
	return &source->info;
}

const struct dbf_log *dbf_log_at(const struct dbf_source *source, size_t index)
{
	return index < source->nr_logs ? source->logs[index] : NULL;
}

const char *dbf_keep(struct dbf_source *source, const char *text, size_t max)
{
	size_t size = max == SIZE_MAX ? strlen(text) : strnlen(text, max);
	long index;

	if (!size)
		return "";
	index = dbf_names_add(&source->strings, 0, text, size);
	return index < 0 ? NULL : source->strings.items[index].text;
}

const char *dbf_stop_reason_name(int64_t reason)
{
	static const char *const names[] = {
		[DBF_STOP_SYSCTL] = "sysctl",
		[DBF_STOP_DRIVER] = "driver",
		[DBF_STOP_OOPS] = "oops",
		[DBF_STOP_PANIC] = "panic",
	};

	if (reason <= DBF_STOP_NONE)
		return NULL;
	return reason < (int64_t)ARRAY_SIZE(names) ? names[reason] : "unknown";
}

DBF_PRINTF(3, 0)
static void report(struct dbf_source *source, enum dbf_note_kind kind,
		   const char *format, va_list args)
{
	const char *name = source->info.name;
	char what[1024], text[2048];

	if (!source->options.note)
		return;
	vsnprintf(what, sizeof(what), format, args);
	/* A note about a file in a directory or archive starts with its path. */
	if (!strncmp(what, name, strlen(name)) && *name &&
	    (name[strlen(name) - 1] == '/' || what[strlen(name)] == '/' ||
	     what[strlen(name)] == ':'))
		snprintf(text, sizeof(text), "%s", what);
	else
		snprintf(text, sizeof(text), "%s: %s", name, what);
	source->options.note(source->options.context, kind, text);
}

void dbf_note(struct dbf_source *source, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	report(source, DBF_NOTE_INFO, format, args);
	va_end(args);
}

void dbf_damage(struct dbf_source *source, const char *format, ...)
{
	va_list args;

	source->info.damaged = true;
	va_start(args, format);
	report(source, DBF_NOTE_DAMAGE, format, args);
	va_end(args);
}

void dbf_progress(struct dbf_source *source, const char *what, uint64_t done,
		  uint64_t total)
{
	if (source->options.progress)
		source->options.progress(source->options.context, what, done,
					 total);
}
