// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Excerpts of version 1, whose lines are rewritten as those of today. They have
 * no number and no check, so damage shows only where it breaks their form:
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
#include <inttypes.h>
#include <stdlib.h>

#include "util/times.h"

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
			if (at > text &&
			    !strncmp(at + 2, words[i], strlen(words[i])) &&
			    (!i || strchr(" ,", at[6])))
				return at + 2;
	return NULL;
}

static bool is_piece(const char *word)
{
	return !strncmp(word, "more", 4) || !strncmp(word, "line", 4);
}

/* Serial lines may hold NULs before the text. */
static char *find_marker(char *text, const char *limit)
{
	char *at = text;

	for (; (at = memchr(at, MARKER[0], (size_t)(limit - at))); at++)
		if (!strncmp(at, MARKER, strlen(MARKER)) &&
		    (at == text || !isalnum((unsigned char)at[-1])))
			return at;
	return NULL;
}

/*
 * An excerpt's first line shows how many copies there are. A logger's own prefix
 * may differ between them, so they are compared from printk's time stamp on.
 */
static bool is_copy(struct dbf_old_excerpts *old, struct dbf_console *console,
		    const char *marker, bool begins)
{
	const char *from = marker;
	bool same;

	while (from > console->parser->lines.text && *from != '[')
		from--;
	same = old->last.size && !strcmp(old->last.data, from);
	if (same && begins)
		old->copies++;
	if (same && old->copies_seen < old->copies) {
		old->copies_seen++;
		return true;
	}
	console->overlap |= old->copies_seen < old->copies;
	if (begins)
		old->copies = 0;
	old->copies_seen = 0;
	old->last.size = 0;
	dbf_buf_add(&old->last, from, strlen(from));
	return false;
}

static int lose(struct dbf_console *console, const char *what,
		struct dbf_error *err)
{
	console->parser->first_skipped = 0;
	dbf_parser_damage(console->parser, "%s", what);
	return dbf_console_lose(console, err) ? -1 : 1;
}

/* Any other line within an excerpt. @text is what follows its "dbf: ". */
static int check_other(const struct dbf_old_excerpts *old,
		       struct dbf_console *console, const char *text,
		       bool has_header, struct dbf_error *err)
{
	struct dbf_lines *lines = &console->parser->lines;
	const char *name = console->log ? console->log->name : NULL;

	if (find_word(lines->text) ||
	    (text &&
	     (has_header || (name && !strncmp(text, name, strlen(name))))))
		return lose(console, "a garbled line was skipped", err);
	/* systemd and head(1) put the name of each of pstore's files before it. */
	if (!lines->size || strstr(lines->text, "dmesg-") ||
	    lines->number != old->last_at + 1 ||
	    console->printk.form == DBF_PRINTK_BARE ||
	    dbf_printk_form(lines->text) != DBF_PRINTK_BARE)
		return 0;
	dbf_parser_damage(
		console->parser,
		"skipped: the line before it was wrapped, or mixed with other output");
	return dbf_console_cut(console, err) ? -1 : 1;
}

/* Returns false if the entry has no header. */
static bool rewrite(struct dbf_buf *line, const char *name, char *word,
		    struct dbf_header *header)
{
	const struct dbf_entry *entry = &header->entry;
	int size = (int)strcspn(word, " ");
	char *rest = word + size + !!word[size];

	if (is_piece(word)) {
		dbf_buf_printf(line, "more %s%s", *word == 'l' ? "\\x0a" : "",
			       rest);
		return true;
	}
	dbf_buf_printf(line, "%.*s ", size, word);
	for (; *name; name++)
		dbf_buf_printf(line, "\\x%02x", (unsigned char)*name);
	if (*word == 'l')
		dbf_buf_printf(line, " %s", rest);
	else if (dbf_find_header(rest, rest + strlen(rest), DBF_NO_AREA,
				 header) &&
		 header->start == rest)
		dbf_buf_printf(line,
			       " %u %" PRId64 ".%09" PRId64
			       " %u%s cpu%u %s: %s",
			       entry->area, entry->time / DBF_SECOND,
			       entry->time % DBF_SECOND, entry->level,
			       entry->exception ? "*" : "", entry->cpu,
			       header->symbol_size ? header->symbol : "?",
			       header->data);
	else
		return false;
	return true;
}

/* A pager puts ">" in the last column of a line that it cuts. */
static bool is_paged(const struct dbf_old_excerpts *old,
		     const struct dbf_lines *lines, const struct dbf_buf *line)
{
	return lines->size == old->widest &&
	       lines->size >= NARROWEST_TERMINAL &&
	       line->data[line->size - 1] == '>' && !strchr(line->data, '<');
}

static int take_line(struct dbf_old_excerpts *old, struct dbf_console *console,
		     char *name, char *word, struct dbf_error *err)
{
	struct dbf_parser *parser = console->parser;
	bool is_entry = *word == 't' || *word == 'd', goes_on, paged;

	word[-2] = '\0';
	goes_on = old->has_entry && console->log &&
		  !strcmp(console->log->name, name);
	if (is_piece(word) && !goes_on)
		return lose(
			console,
			"the start of this entry is missing, so it was skipped",
			err);
	if (goes_on && old->ends > old->begins && !strncmp(word, "log", 3))
		return dbf_fail(
			err,
			"%s: the newest line comes first, as from journalctl -r (pipe it through tac)",
			parser->lines.in->name);
	old->has_entry = is_entry || is_piece(word);
	/* /dev/kmsg escapes each backslash once more. */
	if (name - strlen(MARKER) > parser->lines.text &&
	    name[-1 - (int)strlen(MARKER)] == ';')
		dbf_unescape(word, strlen(word));
	if (!rewrite(&old->line, name, word, &parser->header))
		return lose(console, "a damaged entry was skipped", err);
	if (old->line.failed)
		return dbf_fail_memory(err);
	paged = is_paged(old, &parser->lines, &old->line);
	if (paged)
		old->line.data[--old->line.size] = '\0';
	console->no_contexts = !console->printk.offset;
	dbf_console_notice(console, old->line.data);
	if (dbf_console_take(console, old->line.data, err))
		return -1;
	if (paged)
		dbf_parser_damage(
			parser,
			"a pager cut it at column %zu (use journalctl --no-pager)",
			old->widest);
	return paged && dbf_console_cut(console, err) ? -1 : 1;
}

int dbf_old_excerpts_line(struct dbf_old_excerpts *old,
			  struct dbf_console *console, const char *limit,
			  struct dbf_error *err)
{
	struct dbf_lines *lines = &console->parser->lines;
	char *marker = find_marker(lines->text, limit);
	char *text = marker ? marker + strlen(MARKER) : NULL;
	char *word = text ? find_word(text) : NULL;
	const char *stars = strstr(lines->text, "** ");
	bool begins = text && !strncmp(text, BEGIN, strlen(BEGIN));
	bool ends = text && !strncmp(text, END, strlen(END));
	bool is_open = old->begins > old->ends;

	if (lines->size > old->widest)
		old->widest = lines->size;
	if (is_open && stars && strstr(stars, " printk messages dropped **")) {
		dbf_parser_damage(
			console->parser,
			"the kernel dropped %lu of its messages inside the excerpt",
			strtoul(stars + 3, NULL, 10));
		if (dbf_console_lose(console, err))
			return -1;
	}
	/* dbf's own "dbf: FILE: line 3: ..." may have been pasted too. */
	if (!begins && !ends &&
	    (!word || word > limit || (is_piece(word) && !console->log)))
		return is_open ? check_other(old, console, text, *limit, err) :
				 0;
	if (dbf_console_found(console, marker, err))
		return -1;
	if (begins && strstr(text, MARKER END))
		return dbf_fail(
			err,
			"%s: the log's lines ran together (ask for it as an attached file)",
			lines->in->name);
	old->last_at = lines->number;
	if (is_copy(old, console, marker, begins))
		return 1;
	old->line.size = 0;
	if (!begins && !ends)
		return take_line(old, console, text, word, err);
	console->overlap |= begins && is_open;
	console->excerpts = old->begins += begins;
	old->ends += ends;
	old->has_entry = false;
	dbf_buf_printf(&old->line, "%s ", text);
	if (old->line.failed || old->last.failed)
		return dbf_fail_memory(err);
	dbf_console_notice(console, old->line.data);
	return dbf_console_take(console, old->line.data, err) ? -1 : 1;
}

void dbf_old_excerpts_end(const struct dbf_old_excerpts *old,
			  struct dbf_console *console)
{
	const struct dbf_names *logs = &console->parser->logs;
	struct dbf_source *source = console->parser->source;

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
