// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Excerpts of version 1. Their lines have no number and no check, so damage shows
 * only where it breaks their form:
 *
 *   dbf: begin of dump boot_offset=1700924105002847113
 *   dbf: net: log level=3 pages=1 areas=4 buf_size=32 omitted=170
 *   dbf: net: text,hardirq 00 01700924211:084017 3 - 0001 <poll+0x1a [net]>  one
 *   dbf: net: line after a newline
 *   dbf: net: more , without one
 *   dbf: end of dump other_logs=2 omitted=340
 */
#include "lib/text/excerpt.h"

#include <ctype.h>
#include <stdlib.h>

#define MARKER "dbf: "
#define BEGIN "begin of dump"
#define END "end of dump"
#define NARROWEST_TERMINAL 80

/* In "NAME: WORD[,MARK]... REST", where the name may hold anything. */
static char *find_word(char *text)
{
	static const char *const words[] = { "log level=", "text", "data",
					     "line", "more" };

	for (char *at = text; (at = strstr(at, ": ")); at++)
		for (size_t i = 0; i < ARRAY_SIZE(words); i++)
			if (at > text && dbf_starts(at + 2, words[i]) &&
			    (!i || strchr(" ,", at[6])))
				return at + 2;
	return NULL;
}

static bool is_piece(const char *word)
{
	return dbf_starts(word, "more") || dbf_starts(word, "line");
}

/* Serial lines may hold NULs before the text. */
static char *find_marker(char *text, const char *limit)
{
	char *at = text;

	for (; (at = memchr(at, MARKER[0], (size_t)(limit - at))); at++)
		if (dbf_starts(at, MARKER) &&
		    (at == text || !isalnum((unsigned char)at[-1])))
			return at;
	return NULL;
}

/*
 * An excerpt's first line shows how many copies there are. A logger's own prefix
 * may differ between them, so they are compared from printk's time stamp on.
 */
static bool is_copy(struct dbf_old_excerpts *old, const char *marker,
		    bool begins)
{
	const char *from = marker;
	bool same;

	while (from > old->console->parser->lines.text && *from != '[')
		from--;
	same = old->last.size && !strcmp(old->last.data, from);
	if (same && begins)
		old->copies++;
	if (same && old->copies_seen < old->copies) {
		old->copies_seen++;
		return true;
	}
	old->console->overlap |= old->copies_seen < old->copies;
	if (begins)
		old->copies = 0;
	old->copies_seen = 0;
	old->last.size = 0;
	dbf_buf_add(&old->last, from, strlen(from));
	dbf_allocated(old->console->parser->source, !old->last.failed);
	return false;
}

static void lose(struct dbf_console *console, const char *what)
{
	console->parser->first_skipped = 0;
	dbf_parser_damage(console->parser, "%s", what);
	dbf_console_lose(console);
}

/* Whether any other line within an excerpt is damage. @text follows its "dbf: ". */
static bool is_damage(const struct dbf_old_excerpts *old, const char *text,
		      bool has_header)
{
	struct dbf_console *console = old->console;
	struct dbf_lines *lines = &console->parser->lines;

	if (find_word(lines->text) || (text && has_header) ||
	    (text && console->log && dbf_starts(text, console->log->name))) {
		lose(console, "a garbled line was skipped");
		return true;
	}
	/* systemd and head(1) put the name of each of pstore's files before it. */
	if (!lines->size || strstr(lines->text, "dmesg-") ||
	    lines->number != old->last_at + 1 ||
	    console->printk.form == DBF_PRINTK_BARE ||
	    dbf_printk_form(lines->text) != DBF_PRINTK_BARE)
		return false;
	dbf_parser_damage(
		console->parser,
		"skipped: the line before it was wrapped, or mixed with other output");
	dbf_console_cut(console);
	return true;
}

/* @text starts with the header of a view. */
static void take_entry(struct dbf_console *console, const char *word,
		       char *text)
{
	struct dbf_header *header = &console->parser->header;
	struct dbf_record record = { .symbol = header->symbol };

	if (!dbf_find_header(text, text + strlen(text), DBF_NO_AREA, header) ||
	    header->start != text) {
		lose(console, "a damaged entry was skipped");
		return;
	}
	record.time = header->entry.time;
	record.area = header->entry.area;
	record.cpu = header->entry.cpu;
	record.level = header->entry.level;
	record.exception = header->entry.exception;
	/* The module began to print contexts and the offset at the same time. */
	if (console->printk.offset)
		record.context = DBF_CONTEXT_TASK;
	if (record.time > console->printk.newest_entry)
		console->printk.newest_entry = record.time;
	dbf_console_entry(console, word, &record, header->data);
}

/* A pager puts ">" in the last column of a line that it cuts. A caller ends so too. */
static bool strip_pager(const struct dbf_old_excerpts *old, const char *word)
{
	struct dbf_lines *lines = &old->console->parser->lines;
	char *last = lines->text + lines->size - 1;
	const char *caller = is_piece(word) ? NULL : strstr(word, ">  ");

	if (lines->size < old->widest || lines->size < NARROWEST_TERMINAL ||
	    *last != '>' || strchr(caller ? caller : word, '<'))
		return false;
	*last = '\0';
	return true;
}

static void take_line(struct dbf_old_excerpts *old, char *name, char *word)
{
	struct dbf_console *console = old->console;
	struct dbf_parser *parser = console->parser;
	bool is_log = dbf_starts(word, "log"), paged = strip_pager(old, word);
	char *rest = word + strcspn(word, " ");
	bool goes_on;

	word[-2] = '\0';
	if (*rest)
		*rest++ = '\0';
	goes_on = old->has_entry && console->log &&
		  !strcmp(console->log->name, name);
	if (is_piece(word) && !goes_on) {
		lose(console,
		     "the start of this entry is missing, so it was skipped");
		return;
	}
	if (is_log && goes_on && old->ends > old->begins)
		dbf_refuse(
			parser->source,
			"the newest line comes first, as from journalctl -r (pipe it through tac)");
	old->has_entry = !is_log;
	/* /dev/kmsg escapes each backslash once more. */
	if (name - strlen(MARKER) > parser->lines.text &&
	    name[-1 - (int)strlen(MARKER)] == ';')
		dbf_unescape(rest, strlen(rest));
	if (!is_piece(word) &&
	    !dbf_console_choose(console, DBF_FORM_EXCERPT, name))
		return;
	if (is_log) {
		dbf_console_describe(console, rest);
	} else if (!is_piece(word)) {
		take_entry(console, word, rest);
	} else {
		if (*word == 'l')
			*--rest = '\n';
		dbf_console_more(console, rest);
	}
	if (paged) {
		dbf_parser_damage(
			parser,
			"a pager cut it at column %zu (use journalctl --no-pager)",
			old->widest);
		dbf_console_cut(console);
	}
}

bool dbf_old_excerpts_line(struct dbf_old_excerpts *old, const char *limit)
{
	struct dbf_console *console = old->console;
	struct dbf_lines *lines = &console->parser->lines;
	char *marker = find_marker(lines->text, limit);
	char *text = marker ? marker + strlen(MARKER) : NULL;
	char *word = text ? find_word(text) : NULL;
	bool begins = text && dbf_starts(text, BEGIN);
	bool ends = text && dbf_starts(text, END);
	bool is_open = old->begins > old->ends;
	const char *stars = is_open ? strstr(lines->text, "** ") : NULL;

	if (lines->size > old->widest)
		old->widest = lines->size;
	if (stars && strstr(stars, " printk messages dropped **")) {
		dbf_parser_damage(
			console->parser,
			"the kernel dropped %lu of its messages inside the excerpt",
			strtoul(stars + 3, NULL, 10));
		dbf_console_lose(console);
	}
	/* dbf's own "dbf: FILE: line 3: ..." may have been pasted too. */
	if (!begins && !ends &&
	    (!word || word > limit || (is_piece(word) && !console->log)))
		return is_open && is_damage(old, text, *limit);
	dbf_console_found(console, marker);
	if (begins && strstr(text, MARKER END))
		dbf_refuse(
			console->parser->source,
			"the log's lines ran together (ask for it as an attached file)");
	old->last_at = lines->number;
	if (is_copy(old, marker, begins))
		return true;
	if (!begins && !ends) {
		take_line(old, text, word);
		return true;
	}
	console->overlap |= begins && is_open;
	console->excerpts = old->begins += begins;
	old->ends += ends;
	old->has_entry = console->in_entry = false;
	if (begins)
		dbf_console_begin(console, text);
	else
		dbf_console_end(console, text);
	return true;
}

void dbf_old_excerpts_end(const struct dbf_old_excerpts *old)
{
	const struct dbf_names *logs = &old->console->parser->logs;
	struct dbf_source *source = old->console->parser->source;

	if (old->last_at)
		dbf_note(
			source,
			"the excerpt is of an older dbf.ko: its lines have no check, so one that was cut cannot always be told");
	if (old->begins != old->ends)
		dbf_damage(
			source,
			"the %s of an excerpt is missing, and entries with it",
			old->begins > old->ends ? "end" : "beginning");
	for (size_t i = 0; i < logs->count; i++) {
		const struct dbf_log *log = logs->items[i].value;

		if (logs->items[i].number == DBF_FORM_EXCERPT &&
		    log->areas == DBF_UNKNOWN)
			dbf_damage(
				source,
				"the excerpt does not describe the log %s, so a line is garbled or missing",
				log->name);
	}
}
