// SPDX-License-Identifier: GPL-2.0-or-later
/* Reading a log from the text of its view files. */
#include "lib/text/views.h"

#include <errno.h>

#include "lib/text/parser.h"
#include "lib/text/tree.h"

static int hold_line(const struct dbf_lines *lines, struct dbf_store *held,
		     struct dbf_error *err)
{
	struct dbf_entry entry = {
		.kind = DBF_RECORD_LINE,
		.size = (uint32_t)lines->size,
	};

	return dbf_store_add(held, &entry, lines->text, err);
}

/* The kernel wrote this text, so whatever follows a message belongs to it. */
static int parse_line(struct dbf_parser *parser, struct dbf_error *err)
{
	const char *text = parser->lines.text;
	bool has_header = dbf_parser_find(parser);
	const char *end = has_header ? parser->header.start :
				       text + parser->lines.size;

	if (dbf_skip_blanks(text) >= end)
		parser->blank_lines++;
	else if (dbf_looks_like_entry(text))
		dbf_parser_damage(parser, "a damaged entry was skipped");
	else if (!parser->in_message)
		dbf_parser_skip(parser);
	else if (dbf_parser_continue(parser, text, end, err))
		return -1;
	return has_header ? dbf_parser_add_entries(parser, err) : 0;
}

/* A log may be unregistered at any time. */
static void report_failure(struct dbf_source *source, struct dbf_view *view,
			   const struct dbf_error *cause)
{
	if (!view->noted && cause->errnum != ENOENT &&
	    !(cause->errnum == EIO && source->following))
		dbf_damage(source, "%s", cause->text);
	view->noted = true;
}

/* Where links cannot be made, a file that holds the target takes their place. */
static bool was_link(const struct dbf_lines *lines)
{
	return lines->number == 1 && !lines->terminated &&
	       !strncmp(lines->text, "../", 3);
}

static int parse_lines(struct dbf_parser *parser, struct dbf_view *view,
		       struct dbf_error *err)
{
	bool custom = !dbf_view_is_builtin(view->name);
	struct dbf_store held = { .by_time = true };
	struct dbf_error cause;
	int more, ret = 0;

	while (!ret && (more = dbf_lines_next(&parser->lines, &cause)) > 0) {
		if (!was_link(&parser->lines))
			ret = parse_line(parser, err) ||
			      (custom && !parser->found &&
			       hold_line(&parser->lines, &held, err));
		else if (!parser->quiet)
			dbf_tree_skip_link(parser->source, view->path);
	}
	if (parser->lines.in->damage && !parser->quiet)
		dbf_damage(parser->source, "%s: cannot be read in full (%s)",
			   view->path, parser->lines.in->damage);
	if (!ret && more < 0)
		report_failure(parser->source, view, &cause);
	if (custom && !parser->found) {
		dbf_store_free(parser->store);
		*parser->store = held;
		return -ret;
	}
	if (!parser->found && parser->first_skipped && !parser->quiet)
		dbf_damage(parser->source, "%s: it has text, but no entry",
			   view->path);
	dbf_parser_report(parser);
	dbf_store_free(&held);
	return -ret;
}

int dbf_parse_view(struct dbf_log *log, struct dbf_view *view,
		   struct dbf_store *store, struct dbf_error *err)
{
	struct dbf_error cause;
	struct dbf_parser parser = {
		.source = dbf_log_state(log)->source,
		.lines.in = dbf_view_open(view, &cause),
		.log = log,
		.store = store,
		.all_hex = !strcmp(view->name, DBF_HEX_ASCII),
		.quiet = view->noted,
	};
	int ret = 0;

	if (parser.lines.in)
		ret = parse_lines(&parser, view, err);
	else
		report_failure(parser.source, view, &cause);
	view->noted = true;
	dbf_parser_free(&parser);
	dbf_input_close(parser.lines.in);
	return ret;
}

static bool holds_lines(const struct dbf_store *store)
{
	const struct dbf_entry *first = dbf_store_at(store, 0);

	return first && first->kind == DBF_RECORD_LINE;
}

/*
 * The views of a log show the same entries, but were not copied at the same
 * moment: each may hold some that the others lack.
 */
static int add_missing(struct dbf_store *store, const struct dbf_store *other,
		       struct dbf_names *seen, struct dbf_error *err)
{
	const struct dbf_entry *entry = dbf_store_at(other, 0);
	bool timed = !holds_lines(other);
	int ret = timed && !seen->count ? dbf_store_remember(store, seen, err) :
					  0;

	for (; entry && !ret; entry = dbf_store_next(other, entry))
		if (!timed ||
		    dbf_names_find(seen, dbf_entry_key(entry), NULL, 0) < 0)
			ret = dbf_store_add(store, entry, dbf_entry_data(entry),
					    err);
	return timed && !ret ? dbf_store_remember(other, seen, err) : ret;
}

/* @lines gathers the views that lack the default header, @seen the others' keys. */
static int load_view(struct dbf_log *log, struct dbf_view *view,
		     struct dbf_store *lines, struct dbf_names *seen,
		     struct dbf_error *err)
{
	struct dbf_store parsed = { .by_time = true }, *to;
	int ret;

	if (!view || !view->path)
		return 0;
	ret = dbf_parse_view(log, view, &parsed, err);
	to = holds_lines(&parsed) ? lines : &dbf_log_state(log)->store;
	if (!ret && !to->bytes.size) {
		dbf_store_free(to);
		*to = parsed;
		return 0;
	}
	if (!ret && parsed.bytes.size)
		ret = add_missing(to, &parsed, seen, err);
	dbf_store_free(&parsed);
	return ret;
}

static bool is_known(const char *view)
{
	return dbf_view_is_builtin(view) || !strcmp(view, DBF_FIELDS);
}

int dbf_load_views(struct dbf_source *source, struct dbf_log *log,
		   struct dbf_error *err)
{
	/* The most telling first. */
	static const char *const known_views[] = { DBF_FIELDS, DBF_SPRINTF,
						   DBF_HEX_ASCII };
	struct dbf_log_state *state = dbf_log_state(log);
	struct dbf_store lines = { .by_time = true };
	struct dbf_names seen = { 0 };
	int ret = 0;

	for (size_t i = 0; !ret && i < ARRAY_SIZE(known_views); i++)
		ret = load_view(log, dbf_log_view(log, known_views[i]), &lines,
				&seen, err);
	for (size_t i = 0; !ret && i < state->nr_views; i++)
		if (!is_known(state->views[i].name))
			ret = load_view(log, &state->views[i], &lines, &seen,
					err);
	dbf_names_free(&seen);
	if (!state->store.bytes.size) {
		dbf_store_free(&state->store);
		state->store = lines;
		return ret ? -1 : 0;
	}
	if (lines.bytes.size && log->entries == DBF_UNKNOWN)
		dbf_note(
			source,
			"%s: a view without the default header is left out (--view NAME shows it)",
			log->name);
	dbf_store_free(&lines);
	return ret ? -1 : 0;
}
