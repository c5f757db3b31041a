// SPDX-License-Identifier: GPL-2.0-or-later
/* CSV as people save it. */
#include "cli/csv.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "util/buf.h"

#ifdef HAVE_LIBCSV
#include <csv.h>
#endif

/* How far down the delimiter and the header are looked for. */
#define TOP_LINES 200

struct row_buffer {
	struct table_row row;
	size_t max_cells;
	struct dbf_buf text; /* the cells, one string after another */
	size_t last; /* where the last cell starts */
};

struct table {
	const char *text, *next;
	unsigned long line;
	unsigned int flags;
	char delimiter;
	bool row_done;
	struct row_buffer current, header;
	char error[160];
#ifdef HAVE_LIBCSV
	struct csv_parser parser;
#endif
};

static void fail(struct table *table, const char *cause)
{
	if (!table->error[0])
		(void)snprintf(table->error, sizeof(table->error),
			       "line %lu: %s", table->current.row.line, cause);
}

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
static bool brace_is_open(const struct table *table)
{
	const struct row_buffer *buffer = &table->current;

	return (table->flags & TABLE_JOIN_BRACES) && buffer->row.count &&
	       buffer->text.data[buffer->last] == '{' &&
	       !strchr(buffer->text.data + buffer->last, '}');
}

static void add_cell(void *data, size_t length, void *context)
{
	struct table *table = context;
	struct row_buffer *buffer = &table->current;
	const char *cell = data;
	char **cells;

	for (; length && isspace((unsigned char)*cell); length--)
		cell++;
	while (length && isspace((unsigned char)cell[length - 1]))
		length--;
	cells = dbf_array_grow(buffer->row.cells, &buffer->max_cells,
			       buffer->row.count, sizeof(*cells));
	if (cells)
		buffer->row.cells = cells;
	if (!cells || !dbf_buf_reserve(&buffer->text, length + 1)) {
		fail(table, "out of memory");
		return;
	}
	if (brace_is_open(table)) {
		buffer->text.data[buffer->text.size - 1] = table->delimiter;
	} else {
		buffer->last = buffer->text.size;
		buffer->row.count++;
	}
	dbf_buf_add(&buffer->text, cell, length);
	buffer->text.size++;
}

static void end_row(int terminator, void *context)
{
	struct table *table = context;
	struct table_row *row = &table->current.row;
	char *cell = table->current.text.data;

	(void)terminator;
	for (size_t i = 0; i < row->count; i++) {
		row->cells[i] = cell;
		cell += strlen(cell) + 1;
	}
	while (row->count && !row->cells[row->count - 1][0])
		row->count--;
	table->row_done = true;
}

/* libcsv would trim a tab that follows a quoted cell. */
static int is_blank(unsigned char c)
{
	return c == ' ';
}

static void start_parser(struct table *table)
{
	csv_init(&table->parser, 0);
	csv_set_delim(&table->parser, table->delimiter);
	if (table->delimiter == '\t')
		csv_set_space_func(&table->parser, is_blank);
}

static void stop_parser(struct table *table)
{
	csv_free(&table->parser);
}

static bool parse_line(struct table *table)
{
	const char *line = table->next;
	size_t length;

	if (!*line)
		return !csv_fini(&table->parser, add_cell, end_row, table);
	table->next = after_line(line);
	table->line++;
	length = table->next - line;
	return csv_parse(&table->parser, line, length, add_cell, end_row,
			 table) == length;
}

/*
 * A stray quote within a line does no harm. One that swallows the rows below
 * would lose them silently, so a row is parsed strictly past its first line.
 */
static void parse_row(struct table *table)
{
	bool ok, more;

	table->row_done = false;
	csv_set_opts(&table->parser, 0);
	do {
		more = *table->next;
		ok = parse_line(table);
		csv_set_opts(&table->parser, CSV_STRICT | CSV_STRICT_FINI);
	} while (ok && more && !table->row_done);
	if (!ok)
		fail(table, csv_error(&table->parser) == CSV_EPARSE ?
				    "a quote is never closed" :
				    "out of memory");
}
#else
static void start_parser(struct table *table)
{
	(void)snprintf(table->error, sizeof(table->error),
		       "this build cannot read CSV (rebuild with libcsv-dev)");
}

static void stop_parser(struct table *table)
{
	(void)table;
}

static void parse_row(struct table *table)
{
	fail(table, "no CSV parser");
}
#endif

struct table *table_open(const char *text, unsigned int flags)
{
	struct table *table = calloc(1, sizeof(*table));

	if (!table)
		return NULL;
	table->text = text;
	table->next = text;
	table->flags = flags;
	table->delimiter = detect_delimiter(text);
	start_parser(table);
	return table;
}

static void free_row(struct row_buffer *buffer)
{
	free(buffer->row.cells);
	dbf_buf_free(&buffer->text);
}

void table_close(struct table *table)
{
	if (!table)
		return;
	stop_parser(table);
	free_row(&table->current);
	free_row(&table->header);
	free(table);
}

const struct table_row *table_next(struct table *table)
{
	struct table_row *row = &table->current.row;

	while (*table->next && !table->error[0]) {
		if (is_decoration(table->next)) {
			table->next = after_line(table->next);
			table->line++;
			continue;
		}
		row->line = table->line + 1;
		row->count = 0;
		table->current.text.size = 0;
		parse_row(table);
		if (row->count && !table->error[0])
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
			struct row_buffer spare = table->header;

			table->header = table->current;
			table->current = spare;
			return &table->header.row;
		}
	}
	table->next = table->text;
	table->line = 0;
	return NULL;
}

const char *table_error(const struct table *table)
{
	return table->error[0] ? table->error : NULL;
}

char table_delimiter(const struct table *table)
{
	return table->delimiter;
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
