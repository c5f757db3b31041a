// SPDX-License-Identifier: GPL-2.0-or-later
/* One text file as people paste it, with prompts, quoting and prose. */
#include "lib/text/paste.h"

#include "lib/text/excerpt.h"

#define LOG_NAME_MAX 63

struct paste {
	struct dbf_parser parser;
	struct dbf_console console;
	struct dbf_excerpts excerpts;
	struct dbf_old_excerpts old;
	/* Of the entries to come, as far as a prompt or a file's name tells. */
	char name[LOG_NAME_MAX + 1];
	/* What stood before the last entry, and so before its further lines. */
	struct dbf_buf indent;
	bool prefixed; /* that was more than quoting, like a time stamp */
	bool told_prefix;
	bool verbatim; /* the file has a view's name, so it is no paste */
	const char *escaped_cr; /* how a logger has spelled the CR of CR LF */
};

static void set_name(struct paste *paste, const char *name, const char *end)
{
	size_t size = (size_t)(end - name);

	if (!size || size > LOG_NAME_MAX || strcspn(name, "*?[$") < size ||
	    (*name == '.' && size <= 2))
		return;
	memcpy(paste->name, name, size);
	paste->name[size] = '\0';
}

/* Take the name from ".../NAME/sprintf" before @end. */
static bool name_from_path(struct paste *paste, const char *text,
			   const char *end)
{
	static const char *const views[] = { "/" DBF_SPRINTF, "/" DBF_HEX_ASCII,
					     "/" DBF_FIELDS };

	for (size_t i = 0; i < ARRAY_SIZE(views); i++) {
		const char *view = strstr(text, views[i]);

		if (view && view < end) {
			set_name(paste, dbf_word_before(text, view, "/ \t"),
				 view);
			return true;
		}
	}
	return false;
}

static void name_from_file(struct paste *paste, const char *path)
{
	const char *end = path + strlen(path), *slash = strrchr(path, '/');
	const char *base = slash ? slash + 1 : path, *dot = strchr(base, '.');

	if (!strcmp(path, "standard input")) {
		snprintf(paste->name, sizeof(paste->name), "stdin");
		return;
	}
	snprintf(paste->name, sizeof(paste->name), "%.*s",
		 (int)((dot > base ? dot : end) - base), base);
	paste->verbatim = dbf_view_is_builtin(base);
	if (slash && dbf_view_is_standard(paste->name))
		set_name(paste, dbf_word_before(path, slash, "/ \t"), slash);
}

/* "# ", "user@host:~$ ", "[root@host dir]# ", or what frames a paste. */
static bool is_prompt(const char *text)
{
	static const char *const starts[] = { "crash>", "==> ", "```", "~~~" };
	size_t size = *text == '[' ? strcspn(text, "]") + 1 :
				     strcspn(text, "#$ ");

	for (size_t i = 0; i < ARRAY_SIZE(starts); i++)
		if (dbf_starts(text, starts[i]))
			return true;
	if (size > strlen(text) || (size && !memchr(text, '@', size)))
		return false;
	return (text[size] == '#' || text[size] == '$') &&
	       (!text[size + 1] || text[size + 1] == ' ');
}

static void name_from_prompt(struct paste *paste, const char *text,
			     const char *end)
{
	static const char command[] = "crash> s390dbf ";

	if (!dbf_starts(text, command)) {
		name_from_path(paste, text, end);
		return;
	}
	text += strlen(command);
	if (*text != '-')
		set_name(paste, text, text + strcspn(text, " "));
}

static const char *skip_quoting(const char *text)
{
	for (text = dbf_skip_blanks(text); *text == '>' || *text == '|';)
		text = dbf_skip_blanks(text + 1);
	return text;
}

/* Where the line's own text starts if it continues a message, or NULL. */
static const char *continuation(const struct paste *paste, const char *end)
{
	const struct dbf_parser *parser = &paste->parser;
	const char *text = parser->lines.text;
	size_t indent = paste->indent.size;

	if (!parser->in_message || parser->blank_lines || paste->prefixed ||
	    (size_t)(end - text) < indent ||
	    (indent && memcmp(text, paste->indent.data, indent) != 0) ||
	    text[indent] == '>' || !strcmp(text, "--"))
		return NULL;
	return text + indent;
}

static void other_line(struct paste *paste, const char *end)
{
	struct dbf_parser *parser = &paste->parser;
	const char *body = skip_quoting(parser->lines.text);
	const char *more = continuation(paste, end);

	if (body >= end) {
		parser->blank_lines++;
	} else if (dbf_looks_like_entry(body)) {
		dbf_parser_damage(parser, "a damaged entry was skipped");
	} else if (is_prompt(body)) {
		name_from_prompt(paste, body, end);
		dbf_parser_skip(parser);
	} else if (more) {
		dbf_parser_continue(parser, more, end);
	} else {
		dbf_parser_skip(parser);
		dbf_printk_line(&paste->console.printk, parser, false);
	}
}

/* Deal with whatever stands before the line's first header, at @end. */
static void take_prefix(struct paste *paste, const char *end)
{
	struct dbf_parser *parser = &paste->parser;
	const char *text = parser->lines.text, *more;

	if (skip_quoting(text) >= end) {
		paste->prefixed = false;
		paste->indent.size = 0;
		dbf_buf_add(&paste->indent, text, (size_t)(end - text));
		dbf_allocated(parser->source, !paste->indent.failed);
		return;
	}
	/* grep puts the file's name there. */
	if (end[-1] == ':' && name_from_path(paste, text, end)) {
		paste->prefixed = true;
		return;
	}
	dbf_parser_check_unquoted(parser, end);
	more = continuation(paste, end);
	if (more) {
		dbf_parser_continue(parser, more, end);
	} else if (!parser->err->code &&
		   !(paste->prefixed && paste->told_prefix)) {
		dbf_parser_report(parser);
		dbf_note(parser->source,
			 "from line %lu: skipped the text before each entry",
			 parser->lines.number);
		paste->prefixed = paste->told_prefix = true;
	}
}

/* Give the current log the view that would print all of its entries. */
static void leave_log(struct dbf_parser *parser)
{
	if (parser->log)
		dbf_log_add_view(parser->log,
				 parser->messages ? DBF_SPRINTF : DBF_HEX_ASCII,
				 NULL);
	parser->messages = 0;
}

static void add_entries(struct paste *paste)
{
	struct dbf_parser *parser = &paste->parser;

	if (!parser->log || strcmp(paste->name, parser->log->name) != 0) {
		leave_log(parser);
		parser->log =
			dbf_parser_log(parser, DBF_FORM_VIEW, paste->name);
	}
	if (!parser->log)
		return;
	parser->store = &dbf_log_state(parser->log)->store;
	dbf_parser_add_entries(parser);
}

static bool ends_in(const struct dbf_lines *lines, const char *end)
{
	return lines->size >= strlen(end) &&
	       !strcmp(lines->text + lines->size - strlen(end), end);
}

/*
 * A message may end in these characters by itself, so they count as a CR only
 * behind the first line of the file, or of an excerpt.
 */
static void strip_escaped_cr(struct paste *paste, struct dbf_lines *lines)
{
	static const char *const spellings[] = { "#015", "^M", "\\r", "\\x0d" };

	for (size_t i = 0; i < ARRAY_SIZE(spellings); i++)
		if (ends_in(lines, spellings[i]) &&
		    ((lines->number == 1 &&
		      !dbf_looks_like_entry(lines->text)) ||
		     strstr(lines->text, "dbf: begin of dump") ||
		     strstr(lines->text, ".1 begin version=")))
			paste->escaped_cr = spellings[i];
	while (paste->escaped_cr && ends_in(lines, paste->escaped_cr)) {
		lines->size -= strlen(paste->escaped_cr);
		lines->text[lines->size] = '\0';
	}
}

/* Undo what a terminal, a logger, a web page or dmesg --color has added. */
static void tidy(struct paste *paste, struct dbf_lines *lines)
{
	if (!dbf_looks_like_entry(skip_quoting(lines->text)))
		dbf_lines_clean(lines,
				paste->parser.in_message &&
						!strstr(lines->text, "dbf") ?
					DBF_CLEAN_BLANKS :
					DBF_CLEAN_ALL);
	if (paste->escaped_cr || !dbf_looks_like_entry(lines->text))
		strip_escaped_cr(paste, lines);
	while (lines->size && (lines->text[lines->size - 1] == ' ' ||
			       lines->text[lines->size - 1] == '\t'))
		lines->text[--lines->size] = '\0';
}

static void take_line(void *context)
{
	struct paste *paste = context;
	struct dbf_parser *parser = &paste->parser;
	struct dbf_lines *lines = &parser->lines;
	bool has_header;
	const char *end;

	if (!paste->verbatim && !dbf_starts(lines->text, "{\""))
		tidy(paste, lines);
	has_header = dbf_parser_find(parser);
	end = has_header ? parser->header.start : lines->text + lines->size;
	if (dbf_json_line(parser, end) ||
	    dbf_excerpts_line(&paste->excerpts, end))
		return;
	/* What is left of a line of today must not pass for an old one. */
	if ((!paste->excerpts.count || paste->old.begins > paste->old.ends ||
	     strstr(lines->text, "dbf: begin of dump")) &&
	    dbf_old_excerpts_line(&paste->old, end))
		return;
	if (has_header) {
		take_prefix(paste, end);
		add_entries(paste);
	} else {
		other_line(paste, end);
	}
}

static void fail_empty(const struct paste *paste)
{
	const struct dbf_source *source = paste->parser.source;
	const char *why = "not a dump, and no line of this text is a log entry";

	if (paste->excerpts.count || paste->old.begins)
		why = "the excerpt in this kernel log has no entries";
	else if (paste->console.printk.seen)
		why = "this kernel log holds no entries (dbf.ko prints them at an oops or panic only with dump_on_oops=N)";
	if (source->info.damaged)
		dbf_refuse_as(
			source, DBF_ERR_DAMAGED, 0,
			"no entry in this text is whole (ask for it as an attached file)");
	else
		dbf_refuse_as(source, DBF_ERR_FAILED, ENODATA, "%s", why);
}

/* Returns a refusal if one turns out to apply. */
static const struct dbf_refusal *read_paste(struct paste *paste)
{
	struct dbf_parser *parser = &paste->parser;
	const struct dbf_refusal *refusal =
		paste->verbatim ? NULL : dbf_text_refusal(parser->lines.in);

	parser->quiet = refusal && refusal->spoils;
	if (parser->quiet && refusal->hides)
		return refusal;
	dbf_pstore_each_line(parser, take_line, paste);
	leave_log(parser);
	if (parser->err->code)
		return NULL;
	if (parser->quiet && (parser->logs.count || paste->excerpts.count))
		return refusal;
	if (parser->found)
		dbf_parser_report(parser);
	else
		parser->source->info.kind = "console";
	parser->first_skipped = 0;
	dbf_old_excerpts_end(&paste->old);
	dbf_excerpts_end(&paste->excerpts);
	if (paste->console.overlap)
		dbf_damage(
			parser->source,
			"two excerpts overlap, so their entries may be mixed up (if several machines log here, grep for one)");
	/* The lines of an earlier boot's kernel alone make no source. */
	if (parser->logs.count > (paste->console.printk.log != NULL)) {
		dbf_printk_end(&paste->console.printk, parser);
		return NULL;
	}
	if (!parser->err->code)
		fail_empty(paste);
	return refusal && refusal->hides ? refusal : NULL;
}

static void free_paste(struct paste *paste)
{
	dbf_parser_free(&paste->parser);
	dbf_store_free(&paste->console.printk.lines);
	dbf_names_free(&paste->console.printk.taken);
	dbf_names_free(&paste->console.printed);
	dbf_names_free(&paste->excerpts.keys);
	dbf_names_free(&paste->excerpts.lines);
	dbf_names_free(&paste->excerpts.ids);
	dbf_buf_free(&paste->excerpts.open);
	dbf_buf_free(&paste->old.last);
	dbf_buf_free(&paste->indent);
}

static void text_open(struct dbf_source *source, struct dbf_input *in)
{
	struct paste paste = {
		.parser = { source, source->error, .lines.in = in },
		.console.parser = &paste.parser,
		.excerpts.console = &paste.console,
		.old.console = &paste.console,
	};
	const struct dbf_refusal *refusal;

	name_from_file(&paste, in->name);
	refusal = read_paste(&paste);
	if (refusal)
		dbf_refuse(source, "this is %s", refusal->what);
	free_paste(&paste);
}

bool dbf_may_be_text(const unsigned char *head, size_t size)
{
	size_t controls = 0;

	if (dbf_head_has_entry(head, size) || dbf_is_utf16(head, size))
		return true;
	/* A file that was being written at a crash may end in zeros. */
	if (size < DBF_INPUT_HEAD)
		while (size && !head[size - 1])
			size--;
	for (size_t i = 0; i < size; i++)
		controls += (head[i] < '\a' || head[i] == 0xff ||
			     (head[i] > '\r' && head[i] < ' ')) &&
			    head[i] != '\033';
	return size && controls <= size / 16;
}

const struct dbf_source_type dbf_text_source = {
	.kind = "text",
	.open = text_open,
};
