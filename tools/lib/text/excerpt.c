// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The lines of an excerpt are "~ID.NUMBER TEXT ~CHECK". Each is checked as it is
 * found, and held to the end of the file. Their numbers then give the order, and
 * show what is doubled or missing.
 */
#include "lib/text/excerpt.h"

#include <inttypes.h>
#include <stdlib.h>

#include "codec/crc.h"
#include "util/times.h"

#define HEX "0123456789abcdef"
#define ID_SIZE 4
#define CHECK_SIZE 6
/* Each break doubles the ways to join a line, and so the odds of a false match. */
#define MAX_BREAKS 9
#define MAX_LINE 1024

#define REVERSED \
	"the newest line comes first, which spoils the kernel's lines (pipe it through tac)"
#define UNPARTED "left out the kernel's lines that ran together"

/* Versions and prose have a "~1234.5" too, but neither "dbf: " nor these words. */
static const char *find_start(const char *text)
{
	static const char *const words[] = { "begin ", "log ",	"text",
					     "data",   "more ", "incident ",
					     "end " };
	const char *at = text, *word;

	for (; (at = strchr(at, '~')); at++) {
		if (strspn(at + 1, HEX) != ID_SIZE || at[ID_SIZE + 1] != '.')
			continue;
		if (at - text >= 5 && dbf_starts(at - 5, "dbf: "))
			return at;
		word = at + ID_SIZE + 2;
		word = dbf_skip_blanks(word + strspn(word, "0123456789"));
		for (size_t i = 0; i < ARRAY_SIZE(words); i++)
			if (dbf_starts(word, words[i]))
				return at;
	}
	return NULL;
}

/*
 * One guess at the line that was printed, up to its check. Each bit of @blanks
 * says whether a break took the place of one. Returns false if the check has not
 * come yet.
 */
static bool join(const char *text, unsigned int blanks, char line[MAX_LINE])
{
	size_t size = 0, end = MAX_LINE - 1;

	for (; *text && size < end; text++) {
		bool is_break = *text == '\n',
		     is_blank = *text == ' ' || *text == '\t';

		if (is_break)
			is_blank = blanks & 1;
		blanks >>= is_break;
		if (*text == '~' && size && size + CHECK_SIZE < end)
			end = size + 1 + CHECK_SIZE;
		if (is_blank ? size && line[size - 1] != ' ' : !is_break)
			line[size++] = (char)(is_blank ? ' ' : *text);
	}
	line[size] = '\0';
	return size == end;
}

/* If so, cuts the check off. */
static bool is_whole(char *line)
{
	char *mark = strrchr(line, '~'), check[CHECK_SIZE + 1];

	snprintf(check, sizeof(check), "%06" PRIx32,
		 dbf_crc32(line, (size_t)(mark + 1 - line)) & 0xffffff);
	if (mark == line || strcmp(mark + 1, check) != 0)
		return false;
	*mark = '\0';
	return true;
}

/* The kernel's lines are placed boot by boot, so they cannot wait for the end. */
static void notice_times(struct dbf_console *console, const char *text)
{
	char word[32];
	int64_t time;

	if (dbf_starts(text, "begin "))
		dbf_console_begin(console, text);
	if ((dbf_starts(text, "text") || dbf_starts(text, "data")) &&
	    sscanf(text, "%*s %*s %*s %31s", word) == 1 &&
	    dbf_parse_time(word, &time) && time > console->printk.newest_entry)
		console->printk.newest_entry = time;
}

/* @text is what follows the number of the line at @start, or "" if it is damaged. */
static void hold(struct dbf_excerpts *all, const char *start, const char *text)
{
	struct dbf_source *source = all->console->parser->source;
	struct dbf_name *id =
		dbf_intern(source, &all->ids, strtoul(start + 1, NULL, 16), "");
	uint32_t number = (uint32_t)strtoul(start + ID_SIZE + 2, NULL, 10);
	uint64_t key = id->count << 32 | number;

	if (dbf_lookup(&all->lines, key, text))
		return;
	/* Two whole lines of one number: another excerpt has drawn the same id. */
	if (!id->count || (*text && dbf_lookup(&all->keys, key, "")))
		id->count = ++all->count;
	key = id->count << 32 | number;
	dbf_intern(source, &all->lines, key, text)->count = all->open_at;
	if (!*text)
		return;
	dbf_intern(source, &all->keys, key, "");
	notice_times(all->console, text);
	if (key >> 32 == all->last >> 32)
		all->ascents += key > all->last ? 1 : -1;
	all->console->overlap |= key >> 32 < all->last >> 32;
	all->last = key;
}

/* Returns whether the open line is whole. With @is_over, no more of it can come. */
static bool settle(struct dbf_excerpts *all, bool is_over)
{
	unsigned int breaks = 0;
	char line[MAX_LINE];
	bool whole = false;

	if (!dbf_allocated(all->console->parser->source, !all->open.failed))
		return false;
	for (const char *at = all->open.data; (at = strchr(at, '\n')); at++)
		breaks++;
	if (!join(all->open.data, 0, line) && !is_over && breaks < MAX_BREAKS)
		return false;
	for (unsigned int blanks = 0; !whole && blanks < 1U << breaks &&
				      join(all->open.data, blanks, line);
	     blanks++) {
		whole = is_whole(line);
		/* /dev/kmsg and netconsole escape each backslash once more. */
		if (!whole && strstr(line, "\\x5c")) {
			dbf_unescape(line, strlen(line));
			whole = is_whole(line);
		}
	}
	if (whole)
		hold(all, line, dbf_skip_blanks(line + strcspn(line, " ")));
	else
		hold(all, all->open.data, "");
	all->open.size = 0;
	return whole;
}

/* Mail quotes each part of a line that it wraps. */
static size_t skip_quotes(const char **text, size_t most)
{
	size_t count = 0;

	for (*text = dbf_skip_blanks(*text); **text == '>' && count < most;
	     count++)
		*text = dbf_skip_blanks(*text + 1);
	return count;
}

/* Adds the text before @end, or all of it, to the open line. */
static bool add_part(struct dbf_excerpts *all, const char *text,
		     const char *end)
{
	dbf_buf_add(&all->open, text,
		    end ? (size_t)(end - text) : strlen(text));
	return settle(all, end != NULL);
}

bool dbf_excerpts_line(struct dbf_excerpts *all, const char *limit)
{
	const struct dbf_lines *lines = &all->console->parser->lines;
	const char *text = lines->text, *start = find_start(text), *next;
	bool taken = false;

	if (start && start >= limit)
		start = NULL;
	if (all->open.size && *text) {
		skip_quotes(&text, all->quotes);
		dbf_buf_add(&all->open, "\n", 1);
		taken = add_part(all, text, start);
	}
	if (!start)
		return taken;
	text = lines->text;
	all->quotes = skip_quotes(&text, SIZE_MAX);
	all->open_at = lines->number;
	dbf_console_found(all->console, start);
	for (; start; start = next) {
		next = find_start(start + 1);
		if (next)
			all->console->printk.spoilt = UNPARTED;
		add_part(all, start, next);
	}
	return true;
}

/* "AREA SECONDS.MICROSECONDS LEVEL[*] cpuN CALLER: TEXT" */
static void take_entry(struct dbf_console *console, const char *word,
		       char *text)
{
	const char *area = dbf_take_word(&text, " "),
		   *time = dbf_take_word(&text, " ");
	const char *level = dbf_take_word(&text, " "),
		   *cpu = dbf_take_word(&text, " ");
	struct dbf_record record = { .context = DBF_CONTEXT_TASK };
	char *end = strstr(text, ": ");
	uint64_t numbers[2];

	if (!end || !dbf_parse_count(area, DBF_MAX_AREAS - 1, &numbers[0]) ||
	    !dbf_parse_time(time, &record.time) || *level < '0' ||
	    *level > '7' || !dbf_starts(cpu, "cpu") ||
	    !dbf_parse_count(cpu + 3, UINT16_MAX, &numbers[1])) {
		dbf_parser_damage(console->parser,
				  "a damaged entry was skipped");
		dbf_console_lose(console);
		return;
	}
	*end = '\0';
	record.area = (unsigned int)numbers[0];
	record.cpu = (unsigned int)numbers[1];
	record.level = (unsigned int)(*level - '0');
	record.exception = level[1] == '*';
	record.symbol = strcmp(text, "?") != 0 ? text : "";
	dbf_console_entry(console, word, &record, end + 2);
}

static bool choose_log(struct dbf_console *console, char **text)
{
	char *name = dbf_take_word(text, " ");

	dbf_unescape(name, strlen(name));
	return dbf_console_choose(console, DBF_FORM_EXCERPT, name);
}

static void take_line(struct dbf_console *console, char *text)
{
	const char *word = dbf_take_word(&text, " ");
	struct dbf_record incident = { .symbol = "" };

	console->in_entry &= !strcmp(word, "more");
	if (!strcmp(word, "more")) {
		dbf_console_more(console, text);
	} else if (!strcmp(word, "end")) {
		dbf_console_end(console, text);
	} else if (!strcmp(word, "log") && choose_log(console, &text)) {
		dbf_console_describe(console, text);
	} else if (!strcmp(word, "incident") &&
		   dbf_console_choose(console, DBF_FORM_INCIDENTS,
				      "incidents")) {
		dbf_parse_time(dbf_take_word(&text, " "), &incident.time);
		dbf_console_entry(console, word, &incident, text);
	} else if ((dbf_starts(word, "text") || dbf_starts(word, "data")) &&
		   choose_log(console, &text)) {
		take_entry(console, word, text);
	}
}

/* The lines of one excerpt. The number of a damaged one may be wrong too. */
static void take_lines(struct dbf_console *console, const struct dbf_name *line,
		       const struct dbf_name *end)
{
	struct dbf_parser *parser = console->parser;
	bool has_whole = false, has_ended = false;
	uint32_t next = 1;

	for (const struct dbf_name *at = line; at < end; at++)
		has_whole |= *at->text;
	for (; line < end; line++) {
		uint32_t number = (uint32_t)line->number;

		/* A whole copy makes up for a damaged one. */
		if (line + 1 < end && line[1].number == line->number)
			continue;
		parser->lines.number = line->count;
		if (has_whole && !has_ended && number > next) {
			dbf_parser_damage(
				parser,
				"the excerpt lacks %" PRIu32
				" of its lines before it, from number %" PRIu32,
				number - next, next);
			dbf_console_lose(console);
		}
		if (!*line->text) {
			dbf_parser_damage(
				parser,
				"skipped, as it is cut, changed or mixed with other output");
			dbf_console_lose(console);
		}
		has_ended |= dbf_starts(line->text, "end ");
		take_line(console, line->text);
		next = number + 1;
	}
	if (has_whole && !has_ended)
		dbf_parser_damage(parser,
				  "the end of the excerpt is missing after it");
	if (!has_ended)
		dbf_console_lose(console);
}

static int compare_lines(const void *left, const void *right)
{
	const struct dbf_name *a = left, *b = right;

	if (a->number != b->number)
		return a->number < b->number ? -1 : 1;
	return strcmp(a->text, b->text);
}

void dbf_excerpts_end(struct dbf_excerpts *all)
{
	struct dbf_name *lines;

	if (all->open.size)
		settle(all, true);
	lines = all->lines.items;
	if (!lines)
		return;
	/* In the output of `journalctl -r`, the newest excerpt comes first. */
	if (all->ascents < 0) {
		all->console->printk.spoilt = REVERSED;
		for (size_t i = 0; i < all->lines.count; i++)
			lines[i].number ^= (uint64_t)UINT32_MAX << 32;
	}
	qsort(lines, all->lines.count, sizeof(*lines), compare_lines);
	for (size_t first = 0, end = 0; first < all->lines.count; first = end) {
		while (end < all->lines.count &&
		       lines[end].number >> 32 == lines[first].number >> 32)
			end++;
		all->console->excerpts++;
		all->console->log = NULL;
		all->console->in_entry = false;
		take_lines(all->console, lines + first, lines + end);
	}
}
