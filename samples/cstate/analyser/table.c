// SPDX-License-Identifier: GPL-2.0
/* Reads the table of runs, as dbf-cstate wrote it or a spreadsheet saved it. */
#define _GNU_SOURCE
#include <ctype.h>
#include <err.h>
#include <string.h>

#include "cli/number.h"
#include "cli/csv.h"
#include "util/lines.h"
#include "cli/alloc.h"
#include "cli/program.h"
#include "run.h"

#define FLAG_INVALID (-2)

/* In the order of a table that has no header. */
enum column {
	COLUMN_TIME,
	COLUMN_GOVERNOR,
	COLUMN_METRIC,
	COLUMN_FLAG,
	COLUMN_RESIDENCIES,
	COLUMN_ID,
	COLUMN_EXCLUDED,
	NR_COLUMNS
};

static const char *const column_names[NR_COLUMNS][7] = {
	{ "timestamp", "time", "date" },
	{ "governor" },
	{ "metric_value", "metric", "seconds" },
	{ "outlier_flag", "outlier", "flag" },
	{ "cstate_residencies", "c_state_residencies", "residencies" },
	{ "benchmark_id", "benchmark", "id" },
	{ "excluded", "exclusion", "reason", "exclusion_reason",
	  "exclude_reason", "excluded_reason" },
};

struct parser {
	const char *path;
	unsigned long line;
	bool has_header;
	long columns[NR_COLUMNS]; /* -1 for one that is absent */
	/* For the point and the comma: a line that has it in a metric, ... */
	unsigned long mark_line[2];
	/* ... and one where it might as well set off thousands. */
	unsigned long doubtful_line[2];
};

static _Noreturn void bad_cell(const struct parser *parser, const char *what,
			       const char *cell, const char *cause)
{
	cli_warn("%s: line %lu: %s '%s' %s", parser->path, parser->line, what,
		 cell, cause);
	exit(EXIT_FAILURE);
}

static long find_column(const struct table_row *header, enum column column)
{
	long index = -1;

	for (const char *const *name = column_names[column]; *name && index < 0;
	     name++)
		index = table_column(header, *name);
	return index;
}

static bool is_header(const struct table_row *row, void *context)
{
	(void)context;
	return find_column(row, COLUMN_GOVERNOR) >= 0 &&
	       find_column(row, COLUMN_METRIC) >= 0;
}

static bool has_own_layout(const struct parser *parser, int nr_columns)
{
	for (int column = 0; column < nr_columns; column++)
		if (parser->columns[column] != column)
			return false;
	return true;
}

static void use_header(struct parser *parser, const struct table_row *header)
{
	parser->has_header = true;
	for (int column = 0; column < NR_COLUMNS; column++) {
		parser->columns[column] = find_column(header, column);
		/* The optional columns need no heading. */
		if (column >= COLUMN_ID && parser->columns[column] < 0 &&
		    !*table_cell(header, column) &&
		    has_own_layout(parser, column))
			parser->columns[column] = column;
	}
	for (long i = 0; i < (long)header->count; i++) {
		int column = 0;

		while (column < NR_COLUMNS && parser->columns[column] != i)
			column++;
		if (column == NR_COLUMNS && *header->cells[i])
			warnx("%s: line %lu: column %ld has an unknown heading and is ignored",
			      parser->path, header->line, i + 1);
	}
}

static bool is_one_of(const char *cell, const char *const *words)
{
	while (*words && strcasecmp(cell, *words) != 0)
		words++;
	return *words;
}

static bool is_blank(const char *cell)
{
	static const char *const words[] = { "",     "-",    "na", "n/a",
					     "none", "null", NULL };

	return is_one_of(cell, words);
}

static char *parse_name(const struct parser *parser, const char *what,
			const char *cell)
{
	for (const char *c = cell; *c; c++)
		if (iscntrl((unsigned char)*c))
			bad_cell(parser, what, cell, "has a control character");
	return is_blank(cell) ? NULL : xstrdup(cell);
}

static char *lower_case(char *text)
{
	for (char *c = text; c && *c; c++)
		*c = (char)tolower((unsigned char)*c);
	return text;
}

static int flag_of(const char *cell)
{
	static const char *const yes[] = { "true", "yes", NULL };
	static const char *const no[] = { "false", "no", NULL };
	struct number number;

	if (is_blank(cell))
		return FLAG_NONE;
	if (is_one_of(cell, yes) || is_one_of(cell, no))
		return is_one_of(cell, yes);
	if (number_parse(cell, true, &number) && !number.negative &&
	    number.whole <= 1 && number.fraction == 0)
		return (int)number.whole;
	return FLAG_INVALID;
}

/* People write these, over several lines too. A 0 or FALSE is no reason. */
static char *parse_reason(const char *cell)
{
	char *reason;

	if (is_blank(cell) || flag_of(cell) == 0)
		return NULL;
	reason = lower_case(xstrdup(cell));
	for (char *c = reason; *c; c++)
		if (iscntrl((unsigned char)*c))
			*c = ' ';
	return reason;
}

static void parse_governor(const struct parser *parser, const char *cell,
			   struct run *run)
{
	run->governor = lower_case(parse_name(parser, "the governor", cell));
	if (run->governor && strcmp(run->governor, "unknown") != 0)
		return;
	free(run->governor);
	run->governor = xstrdup(NO_GOVERNOR);
	run_exclude(run, EXCLUDED_NO_GOVERNOR);
}

/* Beside 987.5, the value 1,234 is probably not one and a bit. */
static void check_decimal_mark(struct parser *parser, const char *cell,
			       const struct number *number)
{
	bool comma = strchr(cell, ',');

	if (!comma && !strchr(cell, '.'))
		return;
	parser->mark_line[comma] = parser->line;
	if (number->decimals == 3 && number->whole && number->whole < 1000)
		parser->doubtful_line[comma] = parser->line;
	for (int mark = 0; mark < 2; mark++)
		if (parser->doubtful_line[mark] && parser->mark_line[!mark])
			errx(EXIT_FAILURE,
			     "%s: line %lu: the metric's '%c' may set off thousands, as line %lu has a '%c' (save the numbers without grouping)",
			     parser->path, parser->doubtful_line[mark],
			     ".,"[mark], parser -> mark_line[!mark],
			     ".,"[!mark]);
}

static double parse_metric(struct parser *parser, const char *cell)
{
	struct number number;

	if (!number_parse(cell, true, &number))
		bad_cell(parser, "the metric", cell,
			 "is not a plain number of seconds");
	if (number.negative)
		bad_cell(parser, "the metric", cell, "is negative");
	check_decimal_mark(parser, cell, &number);
	return number_value(&number);
}

static const char *skip_blanks(const char *text)
{
	return text + strspn(text, " \t\n");
}

/* Reads NAME=12.5% and what parts it from the next; NULL if it is not that. */
static const char *parse_residency(const char *text, struct run *run)
{
	size_t length = strcspn(text, "=,;| \t\n{}");
	const char *rest = skip_blanks(text + length);
	struct residency *residency;
	struct number number;

	if (*rest != '=')
		return NULL;
	rest = number_scan(skip_blanks(rest + 1), true, &number);
	if (!rest || number.negative || number_value(&number) > 100)
		return NULL;
	residency = APPEND(run->residencies, run->nr_residencies);
	residency->state = xstrndup(text, length);
	residency->percent = number_value(&number);
	if (!run_name_is_valid(residency->state))
		return NULL;
	rest = skip_blanks(rest);
	rest += *rest == '%';
	return rest + strspn(rest, ",;| \t\n");
}

static void parse_residencies(const struct parser *parser, const char *cell,
			      struct run *run)
{
	const char *rest = *cell == '{' ? skip_blanks(cell + 1) : NULL;

	if (is_blank(cell))
		return;
	while (rest && *rest != '}')
		rest = parse_residency(rest, run);
	if (!rest || rest[1])
		bad_cell(parser, "the residencies", cell,
			 "are not of the form {C1=23%,C2=77%}");
}

static void parse_row(struct parser *parser, const struct table_row *row,
		      struct run *run)
{
	const char *cells[NR_COLUMNS];

	for (int column = 0; column < NR_COLUMNS; column++)
		cells[column] = table_cell(row, parser->columns[column]);
	run->line = parser->line = row->line;
	if ((long)row->count <= parser->columns[COLUMN_METRIC] ||
	    ((long)row->count <= parser->columns[COLUMN_FLAG] &&
	     (long)row->count <= parser->columns[COLUMN_RESIDENCIES]))
		bad_cell(parser, "the row that starts", row->cells[0],
			 "has too few cells");

	run->id = parse_name(parser, "the id", cells[COLUMN_ID]);
	run->excluded = parse_reason(cells[COLUMN_EXCLUDED]);
	parse_governor(parser, cells[COLUMN_GOVERNOR], run);
	if (!run->excluded || !is_blank(cells[COLUMN_METRIC]))
		run->metric = parse_metric(parser, cells[COLUMN_METRIC]);
	run->flag = flag_of(cells[COLUMN_FLAG]);
	if (run->flag == FLAG_INVALID)
		bad_cell(
			parser, "the outlier flag", cells[COLUMN_FLAG],
			"is not 0 or 1 (between commas, a decimal comma needs quotes)");
	parse_residencies(parser, cells[COLUMN_RESIDENCIES], run);
}

/* Or a row of units: a run has several cells, and a number among them. */
static bool is_title(const struct table_row *row)
{
	if (row->count <= COLUMN_METRIC)
		return true;
	for (size_t i = 0; i < row->count; i++)
		if (strpbrk(row->cells[i], "0123456789"))
			return false;
	return true;
}

static void parse_table(struct parser *parser, struct table *table,
			struct runs *runs)
{
	const struct table_row *row = table_find_header(table, is_header, NULL);

	for (int column = 0; column < NR_COLUMNS; column++)
		parser->columns[column] = column;
	if (row)
		use_header(parser, row);
	while ((row = table_next(table))) {
		if (is_header(row, NULL)) /* of a table appended to this */
			use_header(parser, row);
		else if (!runs->count && is_title(row))
			warnx("%s: line %lu: skipped as a title", parser->path,
			      row->line);
		else
			parse_row(parser, row, APPEND(runs->runs, runs->count));
	}
	if (table->error)
		errx(EXIT_FAILURE, "%s: %s", parser->path, table->error);
}

/* Returns whether rows can be added to the file as plain bytes. */
static bool load_text(const char *path, struct dbf_buf *text)
{
	struct dbf_error error;
	struct dbf_lines lines = { dbf_input_open(path, &error),
				   .clean = true };
	bool compressed;

	if (!lines.in || dbf_lines_join(&lines, text, &error))
		exit(cli_error(&error));
	if (lines.in->damage)
		errx(EXIT_DAMAGED, "%s: %s", path, lines.in->damage);
	if (!strncmp(text->data, "PK\3\4", 4))
		errx(EXIT_FAILURE,
		     "%s: a workbook or an archive (save it as CSV)", path);
	compressed = lines.in->compressed;
	dbf_lines_free(&lines);
	dbf_input_close(lines.in);
	return !compressed;
}

void runs_load(struct runs *runs, const char *path)
{
	struct parser parser = { .path = path };
	struct dbf_buf text = { 0 };
	bool plain = load_text(path, &text);
	struct table *table = table_open(text.data, TABLE_JOIN_BRACES);

	*runs = (struct runs){ 0 };
	parse_table(&parser, table, runs);
	runs->appendable = plain && table->delimiter == ',' &&
			   has_own_layout(&parser, NR_COLUMNS) &&
			   (parser.has_header || runs->count || !text.size);
	table_close(table);
	dbf_buf_free(&text);
}

void runs_free(struct runs *runs)
{
	for (size_t i = 0; i < runs->count; i++)
		run_free(&runs->runs[i]);
	free(runs->runs);
}
