// SPDX-License-Identifier: GPL-2.0-or-later
/* What a source tells its user, and the texts that it keeps. */
#include <stdarg.h>

#include "lib/model/source.h"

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
	if (source->merged)
		source->merged->info.damaged = true;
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

int dbf_take_error(struct dbf_source *source, struct dbf_error *err)
{
	if (!source->error.code)
		return 0;
	if (err == &source->error)
		return -1;
	if (err)
		*err = source->error;
	source->error.code = 0;
	return -1;
}

struct dbf_name *dbf_lookup(const struct dbf_names *names, uint64_t number,
			    const char *text)
{
	long index = dbf_names_find(names, number, text, strlen(text) + 1);

	return index < 0 ? NULL : &names->items[index];
}

struct dbf_name *dbf_intern(struct dbf_source *source, struct dbf_names *names,
			    uint64_t number, const char *text)
{
	long index = dbf_names_add(names, number, text, strlen(text) + 1);

	if (dbf_allocated(source, index >= 0))
		return &names->items[index];
	source->blank = (struct dbf_name){ .text = "" };
	return &source->blank;
}

const char *dbf_keep(struct dbf_source *source, const char *text, size_t max)
{
	size_t size = max == SIZE_MAX ? strlen(text) : strnlen(text, max);
	long index = dbf_names_add(&source->strings, 0, text, size);

	if (!dbf_allocated(source, index >= 0))
		return NULL;
	return size ? source->strings.items[index].text : "";
}

const char *dbf_log_keep(struct dbf_log *log, const char *text)
{
	struct dbf_log_state *state = dbf_log_state(log);

	return dbf_intern(state->source, &state->strings, 0, text)->text;
}
