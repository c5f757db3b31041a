// SPDX-License-Identifier: GPL-2.0-or-later
/* The views of a log. */
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/model/source.h"

struct dbf_view *dbf_view_at(const struct dbf_log *log, size_t index)
{
	const struct dbf_names *views = &dbf_log_state(log)->views;

	return index < views->count ? views->items[index].value : NULL;
}

struct dbf_view *dbf_log_view(const struct dbf_log *log, const char *name)
{
	const struct dbf_name *item =
		dbf_lookup(&dbf_log_state(log)->views, 0, name);

	return item ? item->value : NULL;
}

static struct dbf_view *append_view(struct dbf_log_state *state,
				    const char *name)
{
	size_t count = state->views.count;
	struct dbf_view *view = malloc(sizeof(*view));
	struct dbf_name *item = NULL;

	/* The names end with a NULL, also after a failure. */
	if (view &&
	    dbf_array_reserve(&state->view_names, count + 1, sizeof(char *))) {
		state->view_names[count] = state->view_names[count + 1] = NULL;
		state->log.views = state->view_names;
		item = dbf_names_add(&state->views, 0, name, strlen(name) + 1);
	}
	if (!dbf_allocated(state->source, item)) {
		free(view);
		return NULL;
	}
	*view = (struct dbf_view){ &state->log, .name = item->text };
	state->view_names[count] = item->text;
	return item->value = view;
}

struct dbf_view *dbf_log_add_view(struct dbf_log *log, const char *name,
				  const char *path)
{
	struct dbf_view *view = dbf_log_view(log, name);

	if (!view)
		view = append_view(dbf_log_state(log), name);
	if (view && path)
		view->path = dbf_log_keep(log, path);
	return view;
}

bool dbf_view_is_rendered(const struct dbf_log *log, const char *name)
{
	return dbf_view_is_builtin(name) ||
	       (dbf_log_state(log)->fields.count && !strcmp(name, DBF_FIELDS));
}

struct dbf_view *dbf_text_view(const struct dbf_log *log, const char *name)
{
	struct dbf_view *view = dbf_log_view(log, name);

	if (!view || !view->path ||
	    (dbf_view_is_rendered(log, name) && !dbf_log_is_text(log)))
		return NULL;
	return view;
}

int dbf_fail_view(const struct dbf_log *log, const char *view)
{
	const struct dbf_source *source = dbf_log_state(log)->source;

	if (dbf_log_view(log, view))
		return dbf_refuse(
			source,
			"only its driver can print the view '%s' of %s (try the view hex_ascii)",
			view, log->name);
	return dbf_refuse(
		source,
		"no such view '%s' (`dbf list` shows each log's; hex_ascii, sprintf, ascii, ebcdic and hex always work)",
		view);
}

static bool is_stale(const struct dbf_view *view)
{
	const struct dbf_source_type *type =
		view->log ? dbf_log_state(view->log)->source->type : NULL;

	return type && type->has_files && !type->has_files(view->log);
}

struct dbf_input *dbf_view_open(const struct dbf_view *view,
				struct dbf_error *err)
{
	int fd;

	if (view->text.data)
		return dbf_input_from_memory(view->path, view->text.data,
					     view->text.size, err);
	fd = open(view->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	if (fd >= 0 && is_stale(view)) {
		close(fd);
		fd = -1;
		errno = ENOENT;
	}
	return dbf_input_decompress(dbf_input_from_fd(view->path, fd, err),
				    err);
}
