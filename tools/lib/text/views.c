// SPDX-License-Identifier: GPL-2.0-or-later
/* Reading a log from the text of its view files. */
#include "lib/text/parser.h"
#include "lib/text/tree.h"

/* The kernel wrote this text, so whatever follows a message belongs to it. */
static void parse_line(struct dbf_parser *parser, bool custom)
{
	bool has_header = dbf_parser_find(parser);
	const char *text = parser->lines.text;
	const char *end = has_header ? parser->header.start :
				       text + parser->lines.size;
	struct dbf_entry line = {
		.kind = DBF_RECORD_LINE,
		.size = (uint32_t)parser->lines.size,
	};

	/* A driver's view passes for mere lines, up to its first header. */
	if (custom && !parser->found && has_header)
		dbf_store_free(parser->store);
	else if (custom && !parser->found)
		dbf_store_add(parser->store, &line, text, parser->err);
	if (dbf_skip_blanks(text) >= end)
		parser->blank_lines++;
	else if (dbf_looks_like_entry(text))
		dbf_parser_damage(parser, "a damaged entry was skipped");
	else if (!parser->in_message)
		dbf_parser_skip(parser);
	else
		dbf_parser_continue(parser, text, end);
	if (has_header)
		dbf_parser_add_entries(parser);
}

/* Fills @cause if the file cannot be read. */
static void parse_lines(struct dbf_parser *parser, const struct dbf_view *view,
			struct dbf_error *cause)
{
	bool custom = !dbf_view_is_builtin(view->name);
	struct dbf_lines *lines = &parser->lines;

	while (!parser->err->code && dbf_lines_next(lines, cause) > 0) {
		/* Where links cannot be made, a file with the target stands in. */
		if (lines->number > 1 || lines->terminated ||
		    !dbf_starts(lines->text, "../"))
			parse_line(parser, custom);
		else if (!parser->quiet)
			dbf_tree_skip_link(parser->source, view->path);
	}
	if (lines->in->damage && !parser->quiet)
		dbf_damage(parser->source, "%s: cannot be read in full (%s)",
			   view->path, lines->in->damage);
	if (custom && !parser->found)
		return;
	if (!parser->found && parser->first_skipped && !parser->quiet)
		dbf_damage(parser->source, "%s: it has text, but no entry",
			   view->path);
	dbf_parser_report(parser);
}

struct dbf_store dbf_parse_view(struct dbf_view *view)
{
	struct dbf_source *source = dbf_log_state(view->log)->source;
	struct dbf_store store = { .by_time = true };
	struct dbf_error cause = { 0 };
	struct dbf_parser parser = {
		.source = source,
		.err = source->error,
		.lines.in = dbf_view_open(view, &cause),
		.log = view->log,
		.store = &store,
		.all_hex = !strcmp(view->name, DBF_HEX_ASCII),
		.quiet = view->noted,
	};

	if (parser.lines.in)
		parse_lines(&parser, view, &cause);
	/* A log may be unregistered at any time. */
	if (cause.code && !view->noted && cause.errnum != ENOENT &&
	    !(cause.errnum == EIO && source->following))
		dbf_damage(source, "%s", cause.text);
	view->noted = true;
	if (source->error->code)
		dbf_store_free(&store);
	dbf_parser_free(&parser);
	dbf_input_close(parser.lines.in);
	return store;
}

/*
 * The views of a log show the same entries, but were not copied at the same
 * moment: each may hold some that the others lack. @seen has the keys of those so
 * far, and @lines gathers the views that lack the default header.
 */
static void load_view(struct dbf_view *view, struct dbf_store *lines,
		      struct dbf_names *seen)
{
	struct dbf_log_state *state = dbf_log_state(view->log);
	struct dbf_error *err = state->source->error;
	struct dbf_store parsed = dbf_parse_view(view);
	const struct dbf_entry *first = dbf_store_at(&parsed, 0);
	bool timed = first && dbf_entry_is_timed(first);
	struct dbf_store *to = timed ? &state->store : lines;

	if (!to->bytes.size) {
		dbf_store_free(to);
		*to = parsed;
		return;
	}
	if (timed && !seen->count)
		dbf_store_remember(to, seen, err);
	dbf_for_each_entry(entry, &parsed)
		if (!timed ||
		    !dbf_names_find(seen, dbf_entry_key(entry), NULL, 0))
			dbf_store_add(to, entry, dbf_entry_data(entry), err);
	if (timed)
		dbf_store_remember(&parsed, seen, err);
	dbf_store_free(&parsed);
}

void dbf_load_views(struct dbf_source *source, struct dbf_log *log)
{
	/* The most telling views come first. */
	static const char *const best[] = { DBF_FIELDS, DBF_SPRINTF,
					    DBF_HEX_ASCII };
	struct dbf_log_state *state = dbf_log_state(log);
	struct dbf_store lines = { .by_time = true };
	struct dbf_names seen = { 0 };
	struct dbf_view *view;

	for (size_t i = 0; i < ARRAY_SIZE(best); i++)
		if ((view = dbf_log_view(log, best[i])) && view->path)
			load_view(view, &lines, &seen);
	for (size_t i = 0; (view = dbf_view_at(log, i)); i++)
		if (view->path && !dbf_view_is_standard(view->name))
			load_view(view, &lines, &seen);
	dbf_names_free(&seen);
	if (!state->store.bytes.size) {
		dbf_store_free(&state->store);
		state->store = lines;
		return;
	}
	if (lines.bytes.size && log->entries == DBF_UNKNOWN)
		dbf_note(
			source,
			"%s: a view without the default header is left out (--view NAME shows it)",
			log->name);
	dbf_store_free(&lines);
}
