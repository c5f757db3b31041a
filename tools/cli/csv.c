// SPDX-License-Identifier: GPL-2.0-or-later
/* CSV as people save it. */
#include "cli/csv.h"

#include <ctype.h>
#include <strings.h>

#include "cli/alloc.h"

#ifdef HAVE_LIBCSV
#include <csv.h>
#endif

/* How far down the delimiter and the header are looked for. */
#define TOP_LINES 200

static const char *after_line(const char *line)
{
	line += strcspn(line, "\n");
	return *line ? line + 1 : line;
}

/* The delimiter that Excel's "sep=;" line names, or 0. */
static char declared_delimiter(const char *line)
{
	if (*line == '"')
		line++;
	if (strncasecmp(line, "sep=", 4) != 0 || !strchr(",;\t|", line[4]))
		return 0;
	return line[4];
}

static bool is_decoration(const char *line)
{
	line += strspn(line, " \t");
	return *line == '\n' || !strncmp(line, "```", 3) ||
	       (line[0] == '#' && strchr(" #\n", line[1])) ||
	       declared_delimiter(line);
}

/* Whether the row at *@text has @delimiter outside quotes and braces. */
static bool row_has(const char **text, char delimiter)
{
	bool quoted = false, braced = false, found = false, starts_cell = true;
	const char *at = *text;

	for (; *at && (quoted || *at != '\n'); at++) {
		if (*at == '"' && (quoted || starts_cell))
			quoted = !quoted;
		else if (!quoted && (*at == '{' || *at == '}'))
			braced = *at == '{';
		else if (!quoted && !braced && *at == delimiter)
			found = true;
		starts_cell = strchr(",;\t| \"", *at);
	}
	*text = after_line(at);
	return found;
}

static int longest_run_of_rows(const char *text, char delimiter)
{
	int run = 0, longest = 0;

	for (int i = 0; i < TOP_LINES && *text; i++) {
		if (is_decoration(text))
			text = after_line(text);
		else
			run = row_has(&text, delimiter) ? run + 1 : 0;
		if (run > longest)
			longest = run;
	}
	return longest;
}

/*
 * The delimiter runs through the header and every row, which decimal commas
 * and the punctuation of a title do not. The comma loses a tie.
 */
static char detect_delimiter(const char *text)
{
	char best = declared_delimiter(text);
	int longest = 0;

	if (best)
		return best;
	best = ',';
	for (const char *candidate = "\t;,|"; *candidate; candidate++) {
		int run = longest_run_of_rows(text, *candidate);

		if (run > longest) {
			longest = run;
			best = *candidate;
		}
	}
	return best;
}

#ifdef HAVE_LIBCSV
static void add_cell(void *data, size_t length, void *context)
{
	struct table *table = context;
	struct table_row *row = &table->row;
	const char *last = table_cell(row, (long)row->count - 1);
	const char *cell = length ? data : "";

	for (; length && isspace((unsigned char)*cell); length--)
		cell++;
	while (length && isspace((unsigned char)cell[length - 1]))
		length--;
	if ((table->flags & TABLE_JOIN_BRACES) && *last == '{' &&
	    !strchr(last, '}'))
		xappend(&row->cells[row->count - 1], "%c%.*s", table->delimiter,
			(int)length, cell);
	else
		*APPEND(row->cells, row->count) = xstrndup(cell, length);
}

static void end_row(int terminator, void *context)
{
	struct table *table = context;
	struct table_row *row = &table->row;

	(void)terminator;
	while (row->count && !row->cells[row->count - 1][0])
		free(row->cells[--row->count]);
	table->row_done = true;
}

/* libcsv would trim a tab that follows a quoted cell. */
static int is_blank(unsigned char c)
{
	return c == ' ';
}

static bool parse_line(struct table *table, struct csv_parser *parser)
{
	const char *line = table->next;
	size_t length;

	if (!*line)
		return !csv_fini(parser, add_cell, end_row, table);
	table->next = after_line(line);
	table->line++;
	length = table->next - line;
	return csv_parse(parser, line, length, add_cell, end_row, table) ==
	       length;
}

/*
 * A stray quote within a line does no harm. One that swallows the rows below
 * would lose them silently, so a row is parsed strictly past its first line.
 */
static void parse_row(struct table *table)
{
	struct csv_parser parser;
	bool ok, more;

	table->row_done = false;
	csv_init(&parser, 0);
	csv_set_delim(&parser, table->delimiter);
	if (table->delimiter == '\t')
		csv_set_space_func(&parser, is_blank);
	do {
		more = *table->next;
		ok = parse_line(table, &parser);
		csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
	} while (ok && more && !table->row_done);
	if (!ok)
		table->error = xasprintf("line %lu: %s", table->row.line,
					 csv_error(&parser) == CSV_EPARSE ?
						 "a quote is never closed" :
						 "out of memory");
	csv_free(&parser);
}
#else
static void parse_row(struct table *table)
{
	table->error =
		xstrdup("this build cannot read CSV (rebuild with libcsv-dev)");
}
#endif

struct table *table_open(const char *text, unsigned int flags)
{
	struct table *table = xcalloc(1, sizeof(*table));

	table->text = text;
	table->next = text;
	table->flags = flags;
	table->delimiter = detect_delimiter(text);
	return table;
}

static void free_row(struct table_row *row)
{
	while (row->count)
		free(row->cells[--row->count]);
	free(row->cells);
}

void table_close(struct table *table)
{
	free_row(&table->row);
	free_row(&table->header);
	free(table->error);
	free(table);
}

const struct table_row *table_next(struct table *table)
{
	struct table_row *row = &table->row;

	while (*table->next && !table->error) {
		if (is_decoration(table->next)) {
			table->next = after_line(table->next);
			table->line++;
			continue;
		}
		free_row(row);
		*row = (struct table_row){ .line = table->line + 1 };
		parse_row(table);
		if (row->count && !table->error)
			return row;
	}
	return NULL;
}

const struct table_row *
table_find_header(struct table *table,
		  bool (*is_header)(const struct table_row *row, void *context),
		  void *context)
{
	const struct table_row *row;

	while (table->line < TOP_LINES && (row = table_next(table))) {
		if (is_header(row, context)) {
			table->header = *row;
			table->row = (struct table_row){ 0 };
			return &table->header;
		}
	}
	table->next = table->text;
	table->line = 0;
	return NULL;
}

const char *table_cell(const struct table_row *row, long column)
{
	return column >= 0 && (size_t)column < row->count ? row->cells[column] :
							    "";
}

static int fold(char c)
{
	return c == '_' || c == '-' ? ' ' : tolower((unsigned char)c);
}

static bool is_called(const char *cell, const char *name)
{
	for (; *name; cell++, name++)
		if (fold(*cell) != fold(*name))
			return false;
	cell += strspn(cell, " ");
	return !*cell || *cell == '[' || *cell == '(';
}

long table_column(const struct table_row *header, const char *name)
{
	for (size_t i = 0; i < header->count; i++)
		if (is_called(header->cells[i], name))
			return (long)i;
	return -1;
}
