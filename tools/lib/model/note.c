// SPDX-License-Identifier: GPL-2.0-or-later
/* What a source tells its user, and the texts that it keeps. */
#include <stdarg.h>

#include "lib/model/source.h"

void dbf_report(struct dbf_source *source, enum dbf_note_kind kind,
		const char *format, ...)
{
	const char *name = source->info.name;
	char what[1024], text[2048];
	va_list args;

	source->info.damaged |= kind == DBF_NOTE_DAMAGE;
	if (source->merged)
		source->merged->info.damaged |= source->info.damaged;
	if (!source->options.note)
		return;
	va_start(args, format);
	vsnprintf(what, sizeof(what), format, args);
	va_end(args);
	/* A note about a file in a directory or archive starts with its path. */
	if (!strncmp(what, name, strlen(name)) && *name &&
	    (name[strlen(name) - 1] == '/' || what[strlen(name)] == '/' ||
	     what[strlen(name)] == ':'))
		snprintf(text, sizeof(text), "%s", what);
	else
		snprintf(text, sizeof(text), "%s: %s", name, what);
	source->options.note(source->options.context, kind, text);
}

int dbf_refuse_as(const struct dbf_source *source, int code, int errnum,
		  const char *format, ...)
{
	char what[1024];
	va_list args;

	va_start(args, format);
	vsnprintf(what, sizeof(what), format, args);
	va_end(args);
	dbf_error_set(source->error, code, -errnum, "%s: %s", source->info.name,
		      what);
	return -1;
}

void dbf_progress(struct dbf_source *source, const char *what, uint64_t done,
		  uint64_t total)
{
	if (source->options.progress)
		source->options.progress(source->options.context, what, done,
					 total);
}

int dbf_take_error(struct dbf_source *source, struct dbf_error *err)
{
	if (!source->error->code)
		return 0;
	if (err == source->error)
		return -1;
	if (err)
		*err = *source->error;
	source->error->code = 0;
	return -1;
}

struct dbf_name *dbf_lookup(const struct dbf_names *names, uint64_t number,
			    const char *text)
{
	return dbf_names_find(names, number, text, strlen(text) + 1);
}

struct dbf_name *dbf_intern(struct dbf_source *source, struct dbf_names *names,
			    uint64_t number, const char *text)
{
	struct dbf_name *item =
		dbf_names_add(names, number, text, strlen(text) + 1);

	if (dbf_allocated(source, item))
		return item;
	source->blank = (struct dbf_name){ .text = "" };
	return &source->blank;
}

uint32_t dbf_index_of(struct dbf_source *source, struct dbf_names *names,
		      uint64_t number, const char *text, size_t size)
{
	const struct dbf_name *item = dbf_names_add(names, number, text, size);

	return dbf_allocated(source, item) ? (uint32_t)(item - names->items) :
					     0;
}

const char *dbf_keep(struct dbf_source *source, const char *text, size_t max)
{
	size_t size = max == SIZE_MAX ? strlen(text) : strnlen(text, max);
	const struct dbf_name *item =
		dbf_names_add(&source->strings, 0, text, size);

	return dbf_allocated(source, item) ? item->text : NULL;
}

const char *dbf_log_keep(struct dbf_log *log, const char *text)
{
	struct dbf_log_state *state = dbf_log_state(log);

	return dbf_intern(state->source, &state->strings, 0, text)->text;
}
