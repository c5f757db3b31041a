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

#define HEX "0123456789abcdef"
#define ID_SIZE 4
#define CHECK_SIZE 6
/* Each break doubles the ways to join a line, and so the odds of a false match. */
#define MAX_BREAKS 9
#define MAX_LINE 1024

struct held_line {
	unsigned long at; /* in the file */
	char text[]; /* empty if its check failed */
};

/* Versions and prose have a "~1234.5" too, but neither "dbf: " nor these words. */
static const char *find_start(const char *text)
{
	const char *at = text, *word;

	for (; (at = strchr(at, '~')); at++) {
		if (strspn(at + 1, HEX) != ID_SIZE || at[ID_SIZE + 1] != '.')
			continue;
		word = at + ID_SIZE + 2;
		word = dbf_skip_blanks(word + strspn(word, "0123456789"));
		if ((at - text >= 5 && !strncmp(at - 5, "dbf: ", 5)) ||
		    dbf_console_knows(word))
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

/* @text is what follows the open line's number, or is empty. */
static int hold(struct dbf_excerpts *all, struct dbf_console *console,
		const char *start, const char *text)
{
	long id = dbf_names_add(&all->ids, 0, start + 1, ID_SIZE), index;
	uint32_t number = (uint32_t)strtoul(start + ID_SIZE + 2, NULL, 10);
	uint64_t *excerpt = id < 0 ? NULL : &all->ids.items[id].count;
	struct held_line *line;
	uint64_t key;

	all->open.size = 0;
	if (!excerpt)
		return -1;
	if (!*excerpt)
		*excerpt = ++all->count;
	key = *excerpt << 32 | number;
	index = dbf_names_add(&all->lines, key, NULL, 0);
	if (index < 0)
		return -1;
	line = all->lines.items[index].value;
	if (line && (!*text || !strcmp(line->text, text)))
		return 0;
	/* Two whole lines of one number: another excerpt has drawn the same id. */
	if (line && *line->text) {
		*excerpt = 0;
		return hold(all, console, start, text);
	}
	line = realloc(all->lines.items[index].value,
		       sizeof(*line) + strlen(text) + 1);
	if (!line)
		return -1;
	all->lines.items[index].value = line;
	line->at = all->open_at;
	memcpy(line->text, text, strlen(text) + 1);
	if (!*text)
		return 0;
	dbf_console_notice(console, text);
	if (key >> 32 == all->last >> 32)
		all->ascents += key > all->last ? 1 : -1;
	console->overlap |= *excerpt < all->current;
	all->current = (uint32_t)*excerpt;
	all->last = key;
	return 0;
}

/* Returns 1 if the open line is whole. With @is_over, no more of it can come. */
static int settle(struct dbf_excerpts *all, struct dbf_console *console,
		  bool is_over, struct dbf_error *err)
{
	unsigned int breaks = 0;
	char line[MAX_LINE];
	bool whole = false;

	if (all->open.failed)
		return dbf_fail_memory(err);
	for (const char *at = all->open.data; (at = strchr(at, '\n')); at++)
		breaks++;
	if (!join(all->open.data, 0, line) && !is_over && breaks < MAX_BREAKS)
		return 0;
	for (unsigned int blanks = 0; !whole && blanks < 1U << breaks;
	     blanks++) {
		if (!join(all->open.data, blanks, line))
			break;
		whole = is_whole(line);
		/* /dev/kmsg and netconsole escape each backslash once more. */
		if (!whole && strstr(line, "\\x5c")) {
			dbf_unescape(line, strlen(line));
			whole = is_whole(line);
		}
	}
	if (hold(all, console, whole ? line : all->open.data,
		 whole ? line + strcspn(line, " ") +
				 (strchr(line, ' ') != NULL) :
			 ""))
		return dbf_fail_memory(err);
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
static int add_part(struct dbf_excerpts *all, struct dbf_console *console,
		    const char *text, const char *end, struct dbf_error *err)
{
	dbf_buf_add(&all->open, text,
		    end ? (size_t)(end - text) : strlen(text));
	return settle(all, console, end != NULL, err);
}

int dbf_excerpts_line(struct dbf_excerpts *all, struct dbf_console *console,
		      const char *limit, struct dbf_error *err)
{
	struct dbf_parser *parser = console->parser;
	const char *text = parser->lines.text, *start = find_start(text), *next;
	int taken = 0;

	if (start && start >= limit)
		start = NULL;
	if (all->open.size && *text) {
		skip_quotes(&text, all->quotes);
		dbf_buf_add(&all->open, "\n", 1);
		taken = add_part(all, console, text, start, err);
	}
	if (taken < 0 || !start)
		return taken;
	text = parser->lines.text;
	all->quotes = skip_quotes(&text, SIZE_MAX);
	all->open_at = parser->lines.number;
	if (dbf_console_found(console, start, err))
		return -1;
	for (; start; start = next) {
		next = find_start(start + 1);
		console->printk.unparted |= next != NULL;
		if (add_part(all, console, start, next, err) < 0)
			return -1;
	}
	return 1;
}

static int compare_keys(const void *left, const void *right)
{
	const struct dbf_name *a = left, *b = right;

	return (a->number > b->number) - (a->number < b->number);
}

/* The lines of one excerpt. The number of a damaged one may be wrong too. */
static int take_lines(const struct dbf_name *item, const struct dbf_name *end,
		      struct dbf_console *console, struct dbf_error *err)
{
	struct dbf_parser *parser = console->parser;
	bool has_whole = false, has_ended = false;
	uint32_t next = 1;

	for (const struct dbf_name *at = item; at < end; at++)
		has_whole |= *((struct held_line *)at->value)->text;
	for (; item < end; item++) {
		struct held_line *line = item->value;
		uint32_t number = (uint32_t)item->number;
		bool is_after_loss = has_whole && !has_ended && number > next;

		parser->lines.number = line->at;
		if (is_after_loss)
			dbf_parser_damage(
				parser,
				"the excerpt lacks %" PRIu32
				" of its lines before it, from number %" PRIu32,
				number - next, next);
		if (!*line->text)
			dbf_parser_damage(
				parser,
				"skipped, as it is cut, changed or mixed with other output");
		has_ended |= !strncmp(line->text, "end ", 4);
		if (((is_after_loss || !*line->text) &&
		     dbf_console_lose(console, err)) ||
		    (*line->text && dbf_console_take(console, line->text, err)))
			return -1;
		next = number + 1;
	}
	if (has_whole && !has_ended)
		dbf_parser_damage(parser,
				  "the end of the excerpt is missing after it");
	return has_ended ? 0 : dbf_console_lose(console, err);
}

int dbf_excerpts_end(struct dbf_excerpts *all, struct dbf_console *console,
		     struct dbf_error *err)
{
	struct dbf_name *items;

	if (all->open.size && settle(all, console, true, err) < 0)
		return -1;
	items = all->lines.items;
	if (!items)
		return 0;
	/* In the output of `journalctl -r`, the newest excerpt comes first. */
	console->printk.reversed = all->ascents < 0;
	for (size_t i = 0; all->ascents < 0 && i < all->lines.count; i++)
		items[i].number ^= (uint64_t)UINT32_MAX << 32;
	qsort(items, all->lines.count, sizeof(*items), compare_keys);
	for (size_t first = 0, end = 0; first < all->lines.count; first = end) {
		while (end < all->lines.count &&
		       items[end].number >> 32 == items[first].number >> 32)
			end++;
		console->excerpts++;
		console->log = NULL;
		console->no_contexts = false;
		if (take_lines(items + first, items + end, console, err))
			return -1;
	}
	return 0;
}

void dbf_excerpts_free(struct dbf_excerpts *all, struct dbf_old_excerpts *old)
{
	for (size_t i = 0; i < all->lines.count; i++)
		free(all->lines.items[i].value);
	dbf_names_free(&all->lines);
	dbf_names_free(&all->ids);
	dbf_buf_free(&all->open);
	dbf_buf_free(&old->line);
	dbf_buf_free(&old->last);
}
