// SPDX-License-Identifier: GPL-2.0-or-later
/* The views of a log. */
#include <fcntl.h>
#include <unistd.h>

#include "lib/model/source.h"

struct dbf_view *dbf_log_view(const struct dbf_log *log, const char *name)
{
	struct dbf_log_state *state = dbf_log_state(log);
	long index = dbf_names_find(&state->view_index, 0, name, strlen(name));

	return index < 0 ? NULL : &state->views[index];
}

static struct dbf_view *append_view(struct dbf_log_state *state,
				    const char *name)
{
	struct dbf_view view = { &state->log,
				 .name = dbf_log_keep(&state->log, name) };
	size_t count = state->nr_views, end = count + 1;

	/* The names end with a NULL, also after a failure. */
	if (!dbf_append(state->view_names, end, state->view_names_room, NULL))
		return NULL;
	state->view_names[count] = NULL;
	state->log.views = state->view_names;
	if (!dbf_append(state->views, state->nr_views, state->views_room, view))
		return NULL;
	if (dbf_names_add(&state->view_index, 0, name, strlen(name)) < 0) {
		state->nr_views--;
		return NULL;
	}
	state->view_names[count] = view.name;
	return &state->views[count];
}

struct dbf_view *dbf_log_new_view(struct dbf_log *log, const char *name,
				  const char *path, struct dbf_error *err)
{
	struct dbf_view *view = dbf_log_view(log, name);

	if (!view)
		view = append_view(dbf_log_state(log), name);
	if (!view)
		dbf_fail_memory(err);
	else if (path)
		view->path = dbf_log_keep(log, path);
	return view;
}

int dbf_log_add_view(struct dbf_log *log, const char *view,
		     struct dbf_error *err)
{
	return dbf_log_new_view(log, view, NULL, err) ? 0 : -1;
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

int dbf_fail_view(const struct dbf_log *log, const char *view,
		  struct dbf_error *err)
{
	const char *source = dbf_log_state(log)->source->info.name;

	if (dbf_log_view(log, view))
		return dbf_fail(
			err,
			"%s: only its driver can print the view '%s' of %s (try the view hex_ascii)",
			source, view, log->name);
	return dbf_fail(
		err,
		"%s: no such view '%s' (`dbf list` shows each log's; hex_ascii, sprintf, ascii, ebcdic and hex always work)",
		source, view);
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
	struct dbf_input *in;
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
	if (fd < 0) {
		dbf_error_access(err, errno, view->path);
		return NULL;
	}
	in = dbf_input_from_fd(view->path, fd, err);
	return in ? dbf_input_decompress(in, err) : NULL;
}
