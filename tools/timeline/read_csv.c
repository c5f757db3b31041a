// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * A logic analyzer's table.
 *
 * The header is the last row above the data that names a column of time;
 * without one, time is the first column. A tag stands in any cell. Where none
 * does, it is the bare number in a column that has the tag's name.
 */
#include "cli/csv.h"
#include "timeline/input.h"
#include "timeline/words.h"

#include <strings.h>

struct layout {
	const char *text; /* of the whole table */
	size_t width; /* of the header; 0 without one */
	long time, tags[NR_TAGS];
	double unit;
	char delimiter;
	char decimal_mark; /* the first seen */
	bool by_character; /* a cell has the "=" of a tag, and nothing else */
};

static bool starts_number(const char *cell)
{
	struct number number;

	return number_scan(cell, true, &number);
}

static bool is_integer(const char *cell)
{
	cell += *cell == '-';
	return *cell && !cell[strspn(cell, "0123456789")];
}

static long time_column(const struct source *source,
			const struct table_row *row)
{
	static const char *const names[] = { "time", "timestamp", "start time",
					     "t", "ticks" };

	/* "Time,12:30" above the table is the time of the export. */
	if (row->count == 2 && starts_number(row->cells[1]) &&
	    !is_integer(row->cells[1]))
		return -1;
	if (source->field)
		return table_column(row, source->field);
	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		if (table_column(row, names[i]) >= 0)
			return table_column(row, names[i]);
	for (size_t i = 0; i < row->count && row->count > 1; i++)
		if (!starts_number(row->cells[i]) &&
		    unit_in_name(row->cells[i]))
			return (long)i;
	return -1;
}

static bool is_header(const struct table_row *row, void *source)
{
	return row->count > 1 && time_column(source, row) >= 0;
}

/* A number and a delimiter: this much can be seen without libcsv. */
static bool starts_like_row(const char *line)
{
	struct number number;

	line = number_scan(line + strspn(line, " \""), true, &number);
	if (!line)
		return false;
	line += strspn(line, " \"");
	return *line && strchr(",;\t", *line);
}

bool looks_like_csv(const struct source *source, const char *head)
{
	struct table *table = table_open(head, 0);
	bool found = table_find_header(table, is_header, (void *)source);

	table_close(table);
	for (; head && !found; head = strchr(head + 1, '\n'))
		found = starts_like_row(head + (*head == '\n'));
	return found;
}

/* Analyzers number their rows in a column "Id". */
static long tag_column(const struct source *source, const struct table_row *row,
		       const char *text, const char *tag)
{
	long column = table_column(row, tag);

	for (unsigned long line = 0; line < row->line && *text; line++)
		text = strchr(text, '\n') + 1;
	if (column < 0 || !find_value(text, tag))
		return column;
	source_warn(source, "ignored the column %s, as cells have %s= tags",
		    row->cells[column], tag);
	return -1;
}

/* A row above the data: the header, its units, or a title. */
static void read_heading(const struct source *source,
			 const struct table_row *row, struct layout *layout)
{
	const char *below = table_cell(row, layout->time);
	long time = time_column(source, row);
	double unit = unit_in_name(below);

	if (layout->width && unit && strlen(below) <= strlen("microseconds") &&
	    !strpbrk(below + 1, "_[(")) {
		layout->unit = unit;
	} else if (time >= 0) {
		unit = unit_in_name(row->cells[time]);
		layout->width = row->count;
		layout->time = time;
		layout->unit = unit ? unit : 1;
		for (int tag = 0; tag < NR_TAGS; tag++)
			layout->tags[tag] = tag_column(source, row,
						       layout->text,
						       source->tag_names[tag]);
	}
}

static bool find_tags(struct source *source, const struct table_row *row,
		      const struct layout *layout, struct tags *tags)
{
	bool tagged = false;

	for (int tag = 0; tag < NR_TAGS; tag++) {
		const char *cell = table_cell(row, layout->tags[tag]);
		char text[256];

		if (!starts_number(cell))
			continue;
		snprintf(text, sizeof(text), "%s=%s", source->tag_names[tag],
			 cell);
		tagged = source_find_tags(source, text, row->line, tags);
	}
	for (size_t i = 0; i < row->count; i++)
		tagged = source_find_tags(
			source, source_words(source, row->cells[i], row->line),
			row->line, tags);
	return tagged;
}

static bool parse_time(const struct source *source, const struct layout *layout,
		       const char *cell, struct entry *entry)
{
	const char *rest = number_scan(cell, true, &entry->time);

	if (!rest)
		return false;
	rest += strspn(rest, " ");
	if (*rest == '-' && scan_date(cell, &entry->time))
		entry->unit = 1;
	else if (*rest == ':')
		entry->unit = entry->of_day =
			scan_time_of_day(cell, &entry->time);
	else if (*rest)
		entry->unit = unit_named(rest, strlen(rest));
	else
		entry->unit = source->hz ? 1 / source->hz : layout->unit;
	return entry->unit;
}

/* Refuse what would otherwise be read as another time than was meant. */
static void check_commas(const struct source *source,
			 const struct table_row *row, struct layout *layout)
{
	const char *cell = table_cell(row, layout->time);
	const char *next = table_cell(row, layout->time + 1);
	const char *mark = strpbrk(cell, ".,");

	if (layout->delimiter == ',' && row->count > layout->width &&
	    is_integer(cell) && is_integer(next) && !source->hz)
		source_fail_at(
			source, row->line,
			"\"%s,%s\" may be two cells or a decimal comma (quote it, or save with semicolons)",
			cell, next);
	if (mark && layout->decimal_mark && *mark != layout->decimal_mark)
		source_fail_at(
			source, row->line,
			"the time \"%s\" has '%c' where those above have '%c' (save without thousands separators)",
			cell, *mark, layout->decimal_mark);
	if (mark)
		layout->decimal_mark = *mark;
}

static bool has_lone_equals(const struct table_row *row)
{
	for (size_t i = 0; i < row->count; i++)
		if (!strcmp(row->cells[i], "=") ||
		    !strcasecmp(row->cells[i], "0x3d") ||
		    !strcasecmp(row->cells[i], "3d"))
			return true;
	return false;
}

static void read_row(struct source *source, const struct table_row *row,
		     struct layout *layout)
{
	struct entry entry = { .line = row->line, .cpu = -1 };
	const char *cell = table_cell(row, layout->time);
	bool timed = parse_time(source, layout, cell, &entry);
	struct tags tags = { 0 };

	/* A title may mention a tag. */
	if (row->count == 1 && !timed && !layout->width && !source->started)
		return;
	if (!find_tags(source, row, layout, &tags)) {
		layout->by_character |= has_lone_equals(row);
		if (!timed && !source->stamps.count)
			read_heading(source, row, layout);
		if (!timed || !source->bits)
			return;
	}
	if (source->field && !layout->width)
		source_fail_at(source, row->line,
			       "no header above it has a column \"%s\"",
			       source->field);
	if (!timed)
		source_fail_at(
			source, row->line,
			"the time \"%.40s\" in column %ld is not a number%s",
			cell, layout->time + 1,
			source->stamps.count ?
				"" :
				" (name another column with field=)");
	check_commas(source, row, layout);
	source_add(source, &entry, &tags);
}

void read_csv(struct source *source, struct dbf_lines *lines)
{
	struct layout layout = { .tags = { -1, -1 }, .unit = 1 };
	struct dbf_buf text = { 0 };
	const struct table_row *row;
	struct table *table;

	if (dbf_lines_join(lines, &text, &cli_err))
		source_fail(source, "%s", cli_err.text);
	source_note_damage(source, lines->in);
	table = table_open(text.data, 0);
	layout.text = text.data;
	layout.delimiter = table->delimiter;
	while ((row = table_next(table)))
		read_row(source, row, &layout);
	if (table->error)
		source_fail(source, "%s", table->error);
	if (!source->stamps.count && layout.by_character)
		source_fail(
			source,
			"its rows hold one character each (export one row per message, with the time of its first character)");
	table_close(table);
	dbf_buf_free(&text);
}
